"""What every business shares. `desk` and `details` use the standard library alone."""
