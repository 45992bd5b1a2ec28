"""The rules of the default tagger, one module for each kind of name."""
