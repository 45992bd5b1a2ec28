"""From the terms that fit to the answers, their text and their SPARQL. `replies` is the way in."""
