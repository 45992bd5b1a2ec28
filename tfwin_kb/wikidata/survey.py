"""All that is asked of Wikidata about one entity of one attribute, step by step."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tfwin_kb.english.grammar import with_article
from tfwin_kb.mapping import POSITION_HELD, Attribute
from tfwin_kb.names import countries
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata import linking, mandates, offices, queries, records
from tfwin_kb.wikidata.client import Inquiry
from tfwin_kb.wikidata.items import DISSOLVED, Catalogue, Item, qid_of
from tfwin_kb.wikidata.linking import Choice
from tfwin_kb.wikidata.mandates import Mandate
from tfwin_kb.wikidata.offices import Fit
from tfwin_kb.wikidata.records import ACTING, LONG_LISTS, SHORT_LISTS, Record, Route
from tfwin_kb.wikidata.similarity import Likeness
from tfwin_kb.wikidata.spans import Span

OFFICEHOLDER = "P1308"
_ANY_TYPE = ""
_WITHOUT_ENTITY = Choice(None, "its entity is not linked")


class Term(NamedTuple):
    id: str
    value: str
    span: Span
    edited: str | None  # the qid that a person gave its value: empty for "do not link", None for no edit


@dataclass
class Survey:
    attribute: Attribute
    name: str
    terms: Sequence[Term]
    edits: Mapping[str, str]  # the qids that a person gave the entity and the office, by role
    catalogue: Catalogue
    today: Date
    # The findings.
    items: dict[str, Item] = field(default_factory=dict)
    suggested: dict[str, Choice] = field(default_factory=dict)  # for the entity and the office
    suggested_values: dict[str, Choice] = field(default_factory=dict)  # by term id
    offices: dict[str, Fit] = field(default_factory=dict)
    mandates: list[Mandate] = field(default_factory=list)
    set_aside: list[Record] = field(default_factory=list)  # deprecated, or about another office

    @cached_property
    def terms_by_value(self) -> dict[str, list[Term]]:
        grouped = defaultdict(list)
        for term in self.terms:
            grouped[term.value].append(term)
        return grouped

    def linked(self, role: str) -> Item | None:
        """The entity or the office: a person's choice, or else the linker's."""
        if role in self.edits:
            return self.current(self.edits[role])
        return self.suggested[role].item if role in self.suggested else None

    def value(self, term: Term) -> Item | None:
        return self.suggested_values[term.id].item if term.edited is None else self.current(term.edited)

    def current(self, qid: str) -> Item | None:
        """An item, or the one into which it has been merged."""
        return self.items[min(self.items[qid]["merged"], default=qid)] if qid else None

    def run(self) -> Inquiry[None]:
        """Link the entity, its office and its values, and read Wikidata's terms on the way."""
        namesakes = yield from self._link_entity()
        entity = self.linked("entity")
        if entity and self.attribute.is_office:
            yield from self._link_office(entity, namesakes)
        elif self.attribute.is_office:
            self.suggested["office"] = _WITHOUT_ENTITY
        # Every survey takes the same steps, also with nothing to ask, so that they keep sharing requests.
        found = yield from self._read_records(entity) if entity else records.read({})
        if self.suggested["entity"].by_name_alone and not found and "entity" not in self.edits:
            reason = (
                f"the only item of this name is not known to be {with_article(self.attribute.entity.lower())}"
            )
            self.suggested["entity"] = replace(self.suggested["entity"], item=None, reason=reason)
            entity = None
        near = yield from self._describe_holders(found, namesakes)
        if entity:
            self._assemble_mandates(entity, found)
            self._link_values(entity, near, namesakes)
        else:
            self.suggested_values = {term.id: _WITHOUT_ENTITY for term in self.terms}

    def describe(self, qids: Iterable[str]) -> Inquiry[list[Item]]:
        described = yield from self.catalogue.describe(qids)
        self.items |= described
        return list(described.values())

    def _link_entity(self) -> Inquiry[dict[str, list[Item]]]:
        """Returns the items that bear each value's name, which help to tell the entity from its namesakes."""
        attribute = self.attribute
        names = {(self.name, attribute.entity), *((term.value, attribute.value) for term in self.terms)}
        spelled = {name: [(label, name[1]) for label in linking.spellings(*name)] for name in names}
        hits = yield from self.catalogue.search([each for labels in spelled.values() for each in labels])
        edited = {*self.edits.values(), *(term.edited or "" for term in self.terms)} - {""}
        yield from self.describe(edited.union(*hits.values()))
        named = {
            name: [self.items[qid] for qid in sorted(set().union(*(hits[each] for each in labels)))]
            for name, labels in spelled.items()
        }
        namesakes = {term.value: named[term.value, attribute.value] for term in self.terms}
        candidates = {each.qid: each for each in named[self.name, attribute.entity]}
        # "yankees" is nobody's label, but is part of that of the team for which its players played.
        shape = attribute.wikidata
        outgoing = shape.inverse if shape.subject == "entity" else (shape.property,)
        neighbours = {
            qid for items in namesakes.values() for item in items for name in outgoing for qid in item[name]
        }
        if attribute.is_office or neighbours & candidates.keys():
            neighbours = set()
        yield from self.describe(neighbours.union(*(self.items[qid]["merged"] for qid in edited)))
        least = Likeness.STRONG if attribute.entity == "PERSON" else Likeness.WEAK
        for qid in neighbours:
            if linking.likeness(self.name, self.items[qid], attribute.entity) >= least:
                candidates[qid] = self.items[qid]
        spans = [term.span for term in self.terms]
        self.suggested["entity"] = linking.choose_entity(
            self.name, attribute, candidates.values(), list(namesakes.values()), spans
        )
        return namesakes

    def _link_office(self, entity: Item, namesakes: Mapping[str, list[Item]]) -> Inquiry[None]:
        country = countries.canonical(entity.label)
        twins = [
            each.qid
            for each in self.suggested["entity"].candidates
            if country
            and each.is_a("COUNTRY")
            and not each[DISSOLVED]
            and countries.canonical(each.label) == country
        ]
        shape, titles = self.attribute.wikidata, offices.Titles(self.attribute, entity, twins)
        nouns = [] if shape.office_from else [(noun, _ANY_TYPE) for noun in self.attribute.wording.nouns]
        labels = [(label, _ANY_TYPE) for label in titles.labels()]
        hits = yield from self.catalogue.search(labels + nouns)
        kinds = set().union(*(hits[noun] for noun in nouns))
        answers = yield {queries.KINDS: kinds}
        rows = (row for kind in kinds for row in answers[queries.KINDS][kind])
        of_kind = {qid_of(row.get("item", "")) for row in rows if qid_of(row.get("place", "")) == entity.qid}
        people = [
            *(item for items in namesakes.values() for item in items),
            *(self.current(t.edited or "") for t in self.terms),
        ]
        candidates = yield from self.describe(
            of_kind.union(
                *(hits[label] for label in labels),
                *(entity[name] for name in shape.office_from),
                *(person[POSITION_HELD] for person in people if person),
            )
        )
        fits = {each.qid: titles.fit(each, each.qid in of_kind) for each in candidates}
        ranked = sorted(
            (each for each in candidates if fits[each.qid]),
            key=lambda each: titles.precedence(each, fits[each.qid]),
            reverse=True,
        )
        self.offices = offices.choose(fits)
        if self.offices:
            office = next(each for each in ranked if each.qid in self.offices)
            reason = (
                f"an office of {entity.label}, known by its {fits[office.qid].name.lower().replace('_', ' ')}"
            )
            self.suggested["office"] = Choice(office, reason, ranked)
        else:
            reason = "ambiguous" if ranked else f"{entity.label or entity.qid} has no such office"
            self.suggested["office"] = Choice(None, reason, ranked)
        if "office" in self.edits:
            chosen = self.linked("office")
            self.offices = {chosen.qid: Fit.TITLE} if chosen else {}

    def _read_records(self, entity: Item) -> Inquiry[list[Record]]:
        """The mapping's own property comes first."""
        shape = self.attribute.wikidata
        has_few_holders = self.attribute.is_exclusive or (self.attribute.is_office and shape.holder_from)
        batch = SHORT_LISTS if has_few_holders else LONG_LISTS
        if not self.attribute.is_office:
            incoming = shape.subject == "value"
            routes = [Route(shape.property, incoming, batch)]
            routes += [Route(name, not incoming, batch) for name in shape.inverse]
            return (yield from records.read({route: [entity.qid] for route in routes}))
        wanted = {
            Route(POSITION_HELD, True, batch): list(self.offices),
            Route(OFFICEHOLDER, False): list(self.offices),
        }
        for name in offices.holder_properties(self.attribute, entity, self.offices):
            wanted[Route(name, False)] = [entity.qid]
        found = yield from records.read(wanted)
        return [
            replace(each, roles=each.roles | {ACTING}) if self.offices.get(each.about) == Fit.ACTING else each
            for each in found
        ]

    def _describe_holders(
        self, found: Sequence[Record], namesakes: Mapping[str, list[Item]]
    ) -> Inquiry[dict[str, set[str]]]:
        """Returns, for each value, the items whose names are like its own."""
        valid = [each for each in found if not each.deprecated]
        labels = {each.holder: each.labels for each in valid}
        roster = linking.Roster(labels)
        near = {name: roster.near(name) | {each.qid for each in items} for name, items in namesakes.items()}
        # Only some holders are worth reading in full: a like name, a doubtful office, a term without an end.
        heads = self._heads(found)
        endless = {
            each.holder for each in valid if self.attribute.is_exclusive and each.start and not each.end
        }
        yield from self.describe(endless.union((each.holder for each in heads), *near.values()))
        yield from self.describe(
            qid
            for each in heads
            if each.route.property == offices.HEAD_OF_STATE
            for qid in each.roles | self.items[each.holder][POSITION_HELD]
        )
        for qid, names in labels.items():
            self.items.setdefault(qid, Item(qid, list(names)))
        return near

    def _heads(self, found: Sequence[Record]) -> list[Record]:
        """The statements that name a head of state or government, whose office they may not say."""
        holder_from = self.attribute.wikidata.holder_from
        return [each for each in found if not each.deprecated and each.route.property in holder_from]

    def _assemble_mandates(self, entity: Item, found: Sequence[Record]) -> None:
        foreign = {
            each
            for each in self._heads(found)
            if not offices.held_this_office(each, self.attribute, entity, set(self.offices), self.items)
        }
        self.set_aside = [each for each in found if each.deprecated or each in foreign]
        evidence = [each for each in found if not each.deprecated and each not in foreign]
        self.mandates = mandates.assemble(evidence, self.items, self.attribute.is_exclusive, self.today)

    def _link_values(
        self, entity: Item, near: Mapping[str, set[str]], namesakes: Mapping[str, list[Item]]
    ) -> None:
        held = defaultdict(list)
        for mandate in self.mandates:
            held[mandate.holder].append(mandate.span)
        for name, terms in self.terms_by_value.items():
            holders = [(self.items[qid], held[qid]) for qid in sorted(near[name] & held.keys())]
            spans = [term.span for term in terms]
            choices = linking.choose_value(name, spans, self.attribute, entity, holders, namesakes[name])
            self.suggested_values |= zip((term.id for term in terms), choices, strict=True)
