"""A user's own domains and businesses."""
