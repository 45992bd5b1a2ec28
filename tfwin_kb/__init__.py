"""Dated text in, a temporal knowledge graph out."""
