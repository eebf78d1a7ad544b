"""`tautau check` on an engagement: that it can be solved, and that its levers bite."""
