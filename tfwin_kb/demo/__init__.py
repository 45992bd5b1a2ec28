"""A small example that runs offline.

`news.csv` holds 250 dated sentences about real office holders, with noise: former holders, deputies,
candidates and athletes. A language model wrote them for this project. They are not news reports and their
addresses lead nowhere, so cite none of them. `reference.ttl` stands in for Wikidata.
"""

from pathlib import Path

NEWS = Path(__file__).with_name("news.csv")
REFERENCE = Path(__file__).with_name("reference.ttl")
ATTRIBUTES = ("president", "prime_minister")

QUERY = """\
SELECT ?name (YEAR(?start) AS ?from) (YEAR(?end) AS ?until) ?verdict WHERE {
  ?person p:P39 ?term ; rdfs:label ?name .
  ?term ps:P39 wd:Q466956 ;  # President of Chile
        pq:P580 ?start ; tfwin:verdict ?verdict .
  OPTIONAL { ?term pq:P582 ?end }
} ORDER BY ?start"""
QUESTION = "Who was president of Mexico in 2003?"
