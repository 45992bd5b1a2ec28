"""Terms as Wikidata-style RDF: writing, checking and querying it."""
