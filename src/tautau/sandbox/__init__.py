"""Isolation for code that is not ours."""
