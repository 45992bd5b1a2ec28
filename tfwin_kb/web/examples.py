"""Queries for the editor, written around the terms at hand so that each gives rows."""

from tfwin_kb.analysis.rows import records
from tfwin_kb.analysis.wording import held
from tfwin_kb.rdf.vocabulary import literal
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span

_VERDICTS = """\
SELECT ?verdict (COUNT(*) AS ?terms) WHERE {
  ?term tfwin:verdict ?verdict
}
GROUP BY ?verdict
ORDER BY DESC(?terms)"""


def example_queries(snapshot: Snapshot) -> dict[str, str]:
    """Queries by title, about the entity that has the most terms."""
    terms = snapshot.table("terms")
    if not len(terms):
        return {"Every triple": "SELECT * WHERE { ?subject ?predicate ?object }"}
    name, label = terms[["attribute", "entity_label"]].value_counts().index[0]
    own = terms[(terms["attribute"] == name) & (terms["entity_label"] == label)]
    attribute, claim = snapshot.attributes[name], snapshot.attributes[name].wikidata.property

    side = "office" if attribute.is_office else "entity"
    subject, object_ = ("holder", side) if attribute.wikidata.subject == "value" else (side, "holder")
    lines = [
        f"?{side} rdfs:label {literal(own[f'{side}_label'].iloc[0], 'en')} .",
        f"?{subject} p:{claim} ?term .",
        f"?term ps:{claim} ?{object_} .",
        "?holder rdfs:label ?name .",
    ]

    def query(head: str, *more: str, tail: str = "") -> str:
        return "\n".join([f"{head} WHERE {{", *(f"  {line}" for line in [*lines, *more]), "}", tail]).strip()

    examples = {
        f"Each {attribute.noun} of {label}": query(
            "SELECT ?name ?start ?end ?heldFrom ?heldUntil ?term",
            "OPTIONAL { ?term pq:P580 ?start }",
            "OPTIONAL { ?term pq:P582 ?end FILTER(isLiteral(?end)) }",
            "OPTIONAL { ?term tfwin:heldFrom ?heldFrom ; tfwin:heldUntil ?heldUntil }",
            tail="ORDER BY ?heldFrom",
        )
    }
    if sure := [Span.between(*held(term)) for term in records(own) if held(term)[0]]:
        day = Date.from_day(max(sure, key=lambda span: span.length).middle)
        examples[f"Who on {day.in_words()}?"] = query(
            "SELECT ?name ?term",
            "?term tfwin:heldFrom ?from ; tfwin:heldUntil ?until .",
            f'BIND("{day.timestamp}"^^xsd:dateTime AS ?day)',
            "FILTER(?from <= ?day && ?day <= ?until)",
        )
    if own["confidence"].notna().any():
        examples["Least certain first"] = query(
            "SELECT ?name ?confidence ?term",
            "?term tfwin:confidence ?confidence .",
            tail="ORDER BY ?confidence",
        )
    references = snapshot.table("references")
    if (references["sentence"][references["term"].isin(own["term"])] != "").any():
        examples["Quoted sources"] = query(
            "SELECT ?name ?published ?sentence",
            "?term prov:wasDerivedFrom ?reference .",
            "?reference pr:P1683 ?sentence .",
            "OPTIONAL { ?reference pr:P577 ?published }",
            tail="ORDER BY ?published",
        )
    return examples | {"Terms by verdict": _VERDICTS, "Statements as triples": query("DESCRIBE ?term")}
