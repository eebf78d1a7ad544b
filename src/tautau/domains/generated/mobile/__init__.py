"""A mobile carrier, whose customers hold the phone."""
