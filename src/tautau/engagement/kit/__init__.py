"""The kit: the folder that a builder gets."""
