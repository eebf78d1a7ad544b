"""The starting agent that a contractor left."""
