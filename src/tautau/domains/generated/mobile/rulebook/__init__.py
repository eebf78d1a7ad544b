"""The carrier's facts and rules. Standard library only, since the reference carries a copy."""
