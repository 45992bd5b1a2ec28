"""A small stand-in for Wikidata, built up item by item. Its ids are made up."""

import itertools
from types import SimpleNamespace

from tests.support import facts, kb_of
from tfwin_kb import Attribute, tables
from tfwin_kb.rdf.vocabulary import GREGORIAN, PREFIXES, literal
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata.edits import quickstatements
from tfwin_kb.wikidata.statements import annotate
from tfwin_kb.wikidata.tables import LINKS
from tfwin_kb.wikidata.validation import validate

UNKNOWN, NO_VALUE, JULIAN = "unknown", "no value", " Julian"


class Reference:
    def __init__(self, folder):
        self.folder = folder
        self.lines = [f"@prefix {name}: <{iri}> ." for name, iri in PREFIXES.items()]
        self._numbers = itertools.count(9001)

    def item(self, label, kind="Q5", aliases=(), language="en", sitelinks=None, **direct):
        qid = f"Q{next(self._numbers)}"
        self.lines.append(f"wd:{qid} rdfs:label {literal(label, language)} .")
        self.lines += [f"wd:{qid} skos:altLabel {literal(alias, language)} ." for alias in aliases]
        if sitelinks:
            self.lines.append(f"wd:{qid} wikibase:sitelinks {sitelinks} .")
        self.add(qid, **direct, **({"P31": kind} if kind else {}))
        return qid

    def add(self, qid, **direct):
        """Direct triples. A number is a year."""
        for name, value in direct.items():
            node = f'"{Date(value).timestamp}"^^xsd:dateTime' if isinstance(value, int) else f"wd:{value}"
            self.lines.append(f"wd:{qid} wdt:{name} {node} .")

    def republic(self, name, title="President", **details):
        """A country, and the office of its head of state."""
        country = self.item(name, "Q6256", **details)
        office = self.item(f"{title} of {name}", "Q4164871", P1001=country)
        self.add(country, P1906=office)
        return country, office

    def state(self, subject, name, value, start="", end="", rank="Normal", **qualifiers):
        node = f"wds:{subject}-{next(self._numbers)}-ab"
        self.lines.append(f"wd:{subject} p:{name} {node} .")
        target = "<http://www.wikidata.org/.well-known/genid/0>" if value == UNKNOWN else f"wd:{value}"
        parts = [f"ps:{name} {target}", f"wikibase:rank wikibase:{rank}Rank"]
        for qualifier, given in qualifiers.items():
            parts += [f"pq:{qualifier} wd:{given}"] if given[0] == "Q" else self._time(qualifier, given)
        parts += self._time("P580", start) + self._time("P582", end)
        self.lines.append(f"{node} {' ; '.join(parts)} .")
        return node.removeprefix("wds:").replace("-", "$", 1)

    def holder(self, label, office, *terms, **details):
        person = self.item(label, **details)
        for term in terms:
            self.state(person, "P39", office, *term)
        return person

    def _time(self, qualifier, given):
        if given in ("", UNKNOWN, NO_VALUE):
            return {
                "": [],
                UNKNOWN: [f"pq:{qualifier} _:b{next(self._numbers)}"],
                NO_VALUE: [f"a wdno:{qualifier}"],
            }[given]
        date, calendar = Date.from_iso(given.removesuffix("s").removesuffix(JULIAN)), GREGORIAN
        if given.endswith(JULIAN):  # the RDF converts a Julian day
            date, calendar = Date.from_julian(*date), "Q1985786"
        node, time = f"wdv:v{next(self._numbers)}", f'"{date.timestamp}"^^xsd:dateTime'
        precision = 8 if given.endswith("s") else date.precision  # "1990s" is a decade
        self.lines.append(f"{node} wikibase:timeValue {time} ; wikibase:timePrecision {precision} .")
        self.lines.append(f"{node} wikibase:timeCalendarModel wd:{calendar} .")
        return [f"pq:{qualifier} {time}", f"pqv:{qualifier} {node}"]

    def write(self):
        path = self.folder / "reference.ttl"
        path.write_text("\n".join(self.lines) + "\n", "utf-8")
        return path

    def check(self, rows, attribute="president", **options):
        """A knowledge base of these facts, validated against this reference."""
        kb = kb_of(rows, attribute, **options)
        kb.validate(self.write())
        return kb

    def findings(self, rows, attribute="president", **columns):
        """The tables that `check` would store, without a knowledge base. Terms keep their order."""
        attribute = Attribute.load(attribute) if isinstance(attribute, str) else attribute
        terms = facts(rows).assign(attribute=attribute.name, term=list(map(str, range(len(rows)))), **columns)
        statements = tables.conform(terms, tables.STATEMENTS)
        found = validate(statements, [attribute], tables.empty(LINKS), str(self.write()), self.folder, False)
        assert not found.failure
        terms = annotate(statements, found.links, found.verdicts)
        edited = (terms, tables.empty(tables.REFERENCES), found.wikidata_terms, [attribute], found.verdicts)
        return SimpleNamespace(
            terms=terms,
            links=found.links,
            verdicts=found.verdicts,
            requests=found.run["requests"],
            wikidata_terms=found.wikidata_terms,
            commands=lambda: [line.split("\t") for line in quickstatements(*edited).splitlines()],
        )

    def verdicts(self, rows, attribute="president"):
        return self.findings(rows, attribute).terms
