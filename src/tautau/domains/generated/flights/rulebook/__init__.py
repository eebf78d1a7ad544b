"""The airline's facts and rules. Standard library only."""
