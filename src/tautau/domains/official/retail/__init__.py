"""The official retail domain."""
