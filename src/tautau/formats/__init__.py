"""The results files and leaderboard submissions of τ-bench and τ²-bench."""
