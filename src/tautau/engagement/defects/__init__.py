"""Ways in which the client's API departs from its contract."""
