"""All that is asked of Wikidata about one entity of one attribute, and what is found."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tfwin_kb.mapping import Attribute
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata.boundaries import Boundaries
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.items import Catalogue, Item
from tfwin_kb.wikidata.linking import Choice
from tfwin_kb.wikidata.mandates import Mandate
from tfwin_kb.wikidata.offices import OfficeFit
from tfwin_kb.wikidata.records import Record


class SurveyedTerm(NamedTuple):
    id: str
    value: str
    dates: Boundaries
    shared: bool  # its value only stood in, or held the office jointly, so another may have held it then too
    edited: str | None  # the qid that a person gave its value: empty for "do not link", None for no edit


@dataclass
class Survey:
    attribute: Attribute
    name: str
    terms: Sequence[SurveyedTerm]
    edits: Mapping[str, str]  # the qids that a person gave the entity and the office, by the link's role
    catalogue: Catalogue
    today: Date
    # The findings.
    items: dict[str, Item] = field(default_factory=dict)
    namesakes: dict[str, list[Item]] = field(default_factory=dict)  # the items with exactly each value's name
    suggested: dict[str, Choice] = field(default_factory=dict)  # for the entity and the office
    suggested_values: dict[str, Choice] = field(default_factory=dict)  # by term id
    offices: dict[str, OfficeFit] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)  # all that were read
    set_aside: list[Record] = field(default_factory=list)  # deprecated, or about another office
    mandates: list[Mandate] = field(default_factory=list)
    broader: list[Mandate] = field(
        default_factory=list
    )  # these may be of a lesser post, so they only confirm

    @cached_property
    def terms_by_value(self) -> dict[str, list[SurveyedTerm]]:
        grouped = defaultdict(list)
        for term in self.terms:
            grouped[term.value].append(term)
        return grouped

    def linked(self, role: str) -> Item | None:
        """The entity or the office: a person's choice, or else the linker's."""
        if role in self.edits:
            return self.current(self.edits[role])
        return self.suggested[role].item if role in self.suggested else None

    def value(self, term: SurveyedTerm) -> Item | None:
        return self.suggested_values[term.id].item if term.edited is None else self.current(term.edited)

    def current(self, qid: str) -> Item | None:
        """An item, or the one into which it has been merged."""
        return self.items[self.items[qid].merged_into or qid] if qid else None

    def describe(self, qids: Iterable[str]) -> Inquiry[list[Item]]:
        described = yield from self.catalogue.describe(qids)
        self.items |= described
        return list(described.values())

    def is_own(self, record: Record) -> bool:
        """Whether a statement has the mapping's own property and direction, as an edit of ours would."""
        route, shape = record.route, self.attribute.wikidata
        return (route.property, route.incoming, route.through) == (
            shape.property,
            shape.subject == "value",
            "",
        )
