"""What a contractor left at the airline."""
