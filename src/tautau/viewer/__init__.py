"""`tautau view`, and the pages that are shared: reports and leaderboards."""
