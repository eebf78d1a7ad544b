"""τ³-bench's bank, whose rules and most of whose tools must be found in its documents."""
