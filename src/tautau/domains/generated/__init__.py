"""Businesses: each is a program that a seed turns into a domain."""
