"""Full-duplex voice: a call in ticks, on which both sides may speak at once."""
