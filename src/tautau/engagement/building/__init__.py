"""A build: the builder at work, what it can ask of the host, and the record of it."""
