"""What a previous contractor left."""
