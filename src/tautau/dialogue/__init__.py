"""The conversation loop and those who speak in it."""
