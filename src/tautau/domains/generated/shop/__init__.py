"""An online retailer."""
