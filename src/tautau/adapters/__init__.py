"""The other ways in: trainers, servers and harnesses, each on the one conversation loop."""
