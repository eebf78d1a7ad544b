"""Retrieval: how an agent gets at the documents of a domain, and how well that goes."""
