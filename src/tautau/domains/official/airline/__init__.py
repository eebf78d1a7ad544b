"""The official airline: bookings, changes and cancellations."""
