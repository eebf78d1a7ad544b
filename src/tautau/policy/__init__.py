"""Facts, rulebooks, and the tasks that derive from them."""
