"""The review page: doubtful links, for a person to accept or reject."""
