"""The official domains and the generated ones."""
