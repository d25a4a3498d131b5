"""The matching logic and the views, as templates that both engines run."""
