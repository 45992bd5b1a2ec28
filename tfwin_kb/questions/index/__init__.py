"""The graph's terms as rows of day numbers, in a SQLite file that questions search instead of the RDF."""
