"""The smallest official domain: a to-do list, and its owner's inbox."""
