"""From a finished model to one for a user's data, or with a heavy encoder."""
