"""Wikidata as an independent check: linking, a verdict for each term, edit formats and publishing."""
