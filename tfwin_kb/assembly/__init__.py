"""Putting the stages together: building a knowledge base, revising it and exporting it."""
