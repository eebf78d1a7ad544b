"""Named sets of engagements. Each TOML file here is one."""
