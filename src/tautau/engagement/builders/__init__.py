"""Those who turn a kit into a submission."""
