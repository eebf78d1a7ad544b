"""One async client for every model."""
