"""Look-ups in the graph: what an item is, which terms there are, and all that is known of one."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from tfwin_kb import entity_types
from tfwin_kb.mapping import Attribute
from tfwin_kb.questions.index import database, rows
from tfwin_kb.questions.index.database import DETAILS, EVIDENCE
from tfwin_kb.questions.index.rows import TermRow
from tfwin_kb.questions.meaning import ENTITY, VALUE, Item, side_type
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time.dates import Date
from tfwin_kb.time.spans import Span

# The items that each side may be, by their numbers. A side that is left out may be any. `id` lists terms.
Sides = Mapping[str, Collection[int]]

_HOME_LEAD = 3

_FIELDS = (
    *("attribute", "entity", "value", "entity_iri", "value_iri", "ended", "acting"),
    *(*rows.DATES, *rows.YEARS, *DETAILS, "statement", "evidence"),
)
# A CROSS JOIN keeps the order of the list. What is not known is null.
_LISTED = "json_each(?) AS listed CROSS JOIN terms ON terms.id = listed.value"
_STATED = f"{_LISTED} CROSS JOIN statements ON statements.id = terms.statement"
_DESCRIPTIONS = f"""
SELECT one.label, other.label, one.iri, other.iri, term, dates,
    {", ".join(f"nullif(statements.{name}, '')" for name in DETAILS)}
FROM {_STATED}
CROSS JOIN items AS one ON one.id = terms.entity CROSS JOIN items AS other ON other.id = terms.value
"""
_EVIDENCE = f"""
SELECT DISTINCT terms.id, {", ".join(f"nullif({name}, '')" for name in EVIDENCE)}
FROM {_LISTED} CROSS JOIN evidence ON evidence.statement = terms.statement
"""


class Graph:
    def __init__(self, snapshot: Snapshot) -> None:
        self.attributes, self.base = snapshot.attributes, snapshot.settings.base
        loaded = database.load(snapshot)
        self.names, self.phrases, self._database = loaded.names, loaded.phrases, loaded.database
        self.today = Date.today()
        self.item, self.named = cache(self._item), cache(self._named)

    def rows(self, attributes: Iterable[Attribute], sides: Sides, near: Span | None = None) -> list[TermRow]:
        """Terms in the order in which they began. With `near`, only those that likely meet those days."""
        test = "NOT is_copy"
        if near:
            test += f" AND likely_start_from <= {near.last}"
            test += f" AND max(likely_end_to, presumed_until) >= {near.first}"
        found = self.select("attribute, end_cause, numbers", attributes, sides, f"{test} ORDER BY id")
        return [TermRow._make((name, cause, *rows.NUMBERS.unpack(numbers))) for name, cause, numbers in found]

    def select(self, columns: str, attributes: Iterable[Attribute], sides: Sides, rest: str) -> list[Any]:
        """Columns of the index. `rest` is a further test, and what may follow one in SQL."""
        chosen = {"attribute": [each.name for each in attributes], **sides}
        # A + keeps SQLite from the index of attributes, which is the slower way to one item or to all.
        is_few = not sides and 2 * len(chosen["attribute"]) < len(self.attributes)
        tests = [
            f"{'+' * (part == 'attribute' and not is_few)}{part} IN (SELECT value FROM json_each(?))"
            for part in chosen
        ]
        sql = f"SELECT {columns} FROM terms WHERE {' AND '.join(tests)} AND {rest}"
        return self._database.execute(sql, [json.dumps(list(each)) for each in chosen.values()]).fetchall()

    def entities(self, attribute: Attribute, most: int = -1) -> list[Item]:
        sql = "SELECT DISTINCT entity FROM terms WHERE attribute = ? LIMIT ?"
        return [self.item(number) for (number,) in self._database.execute(sql, (attribute.name, most))]

    @cached_property
    def home(self) -> Item | None:
        """The country that the graph is plainly about, if one has several times the offices of any other."""
        offices = [each for each in self.attributes.values() if each.entity_type == entity_types.country()]
        rest = "1 GROUP BY entity ORDER BY 2 DESC LIMIT 2"
        counts = self.select("entity, count(DISTINCT attribute)", offices, {}, rest)
        is_plain = len(counts) == 2 and counts[0][1] >= _HOME_LEAD * counts[1][1]
        return self.item(counts[0][0]) if is_plain else None

    def share_a_term(self, attribute: Attribute, value: Item, entity: Item) -> bool:
        return bool(
            self.select("1", [attribute], {ENTITY: [entity.number], VALUE: [value.number]}, "1 LIMIT 1")
        )

    def has_title(self, attribute: str, entity: int, role: str) -> bool:
        """Whether the entity's office goes by this title: Germany has a chancellor, and Spain has none."""
        named, label = self.attributes[attribute], self.label(entity)
        return named.claims(role, label) or not named.admits(label)

    def statements(self, ids: Iterable[int]) -> list[str]:
        """The IRIs of these terms' statements."""
        found = self._database.execute(f"SELECT term FROM {_STATED}", (json.dumps(sorted(ids)),))
        return [f"{self.base}statement/{term}" for (term,) in dict.fromkeys(found)]

    def described(self, terms: Sequence[TermRow]) -> Iterator[dict[str, Any]]:
        """Terms as answers give them, with the dates, trust and evidence of their statements."""
        ids = (json.dumps([row.id for row in terms]),)
        evidence = defaultdict(list)
        for id_, *cells in self._database.execute(_EVIDENCE, ids):
            evidence[id_].append(dict(zip(EVIDENCE, cells, strict=True)))
        for row, found in zip(terms, self._database.execute(_DESCRIPTIONS, ids), strict=True):
            entity, value, entity_iri, value_iri, term, written, *details = found
            *dates, first_year, last_year = written.split(",")
            cells = (
                *(row.attribute, entity, value, entity_iri, value_iri),
                *(bool(row.flags & rows.ENDED), bool(row.flags & rows.ACTING)),
                *[date or None for date in dates],
                *(int(first_year) or None, int(last_year) or None, *details),
                *(f"{self.base}statement/{term}", sorted(evidence.get(row.id, ()), key=_by_date)),
            )
            yield dict(zip(_FIELDS, cells, strict=True))

    def label(self, number: int) -> str:
        return self.named(number)[1]

    def _named(self, number: int) -> tuple[str, str]:
        """An item's IRI and label."""
        iri, label = self._database.execute("SELECT iri, label FROM items WHERE id = ?", (number,)).fetchone()
        return iri, label

    def _item(self, number: int) -> Item:
        sides = frozenset(
            (name, side)
            for side in (ENTITY, VALUE)
            for (name,) in self._database.execute(
                f"SELECT DISTINCT attribute FROM terms WHERE {side} = ?", (number,)
            )
        )
        types = {side_type(self.attributes[name], side) for name, side in sides}
        is_person = any(each.is_person for each in types)
        return Item(number, *self.named(number), frozenset(each.name for each in types), sides, is_person)


def _by_date(evidence: Mapping[str, Any]) -> tuple[str, int, str]:
    return evidence["published"] or "", -evidence["count"], str(evidence)
