"""Engagements as Harbor tasks."""
