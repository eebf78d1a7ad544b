"""Verdicts on finished conversations."""
