"""What a run shows: its figures, why it lost points, and how its builder worked."""
