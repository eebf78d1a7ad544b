"""Facts written out as a business's files, and read back."""
