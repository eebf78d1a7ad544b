"""A retail and business bank."""
