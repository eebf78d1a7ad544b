"""The shop's facts and rules. Standard library only: the reference carries a copy."""
