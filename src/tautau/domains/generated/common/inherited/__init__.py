"""Parts for starting agents."""
