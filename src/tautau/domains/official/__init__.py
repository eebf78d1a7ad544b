"""The τ-bench family's domains, frozen, on their authors' data."""
