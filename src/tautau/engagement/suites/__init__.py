"""Many builds in one folder: a suite of engagements, or a study of one.

Each TOML file here is a suite.
"""
