"""Sealed scoring of a submission."""
