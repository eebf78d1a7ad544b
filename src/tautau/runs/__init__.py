"""The run store, statistics, and the scheduling of jobs."""
