"""The bank's facts and rules. Standard library only."""
