"""An airline."""
