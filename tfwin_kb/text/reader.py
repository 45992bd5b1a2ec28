"""From one batch of documents to its observations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import english, memory, patterns
from tfwin_kb.arrays import to_numpy
from tfwin_kb.entity_types import EntityType
from tfwin_kb.mapping import Attribute, all_shipped
from tfwin_kb.sorting import among, distinct
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.aliases import aliases
from tfwin_kb.text.batches import BATCH_BYTES
from tfwin_kb.text.clauses import find_clauses
from tfwin_kb.text.columns import Trait
from tfwin_kb.text.cues import Cues
from tfwin_kb.text.excerpts import excerpts
from tfwin_kb.text.fingerprints import fingerprints
from tfwin_kb.text.gazetteer import Entry
from tfwin_kb.text.handovers import Handovers
from tfwin_kb.text.holdings import find_holders, find_posts, roles_of, with_dates
from tfwin_kb.text.links import find_links
from tfwin_kb.text.mentions import is_short
from tfwin_kb.text.naming import NameFinder
from tfwin_kb.text.passage import ENTITY, VALUE, Passage
from tfwin_kb.text.placing import placed
from tfwin_kb.text.readings import Edge, Readings, Whose
from tfwin_kb.text.relations import Relation, relations_of
from tfwin_kb.text.repair import repair
from tfwin_kb.text.rules import Grammar, Kind, grammar
from tfwin_kb.text.signals import is_incidental, is_narrated, signals
from tfwin_kb.text.tokens import Tokens, tokenise
from tfwin_kb.text.units import Units, units_of

_QUOTE_WINDOW = 60  # tokens on either side of the value; a longer sentence is quoted in part
_SOURCES = {"document": "id", "published": "date", "title": "title", "url": "url"}

Found = tuple[Readings, list[Edge], Units]  # the units are those with only their dates joined


@dataclass(frozen=True)
class Request:
    """What to read for. It is all that a worker needs beside a batch."""

    relations: tuple[Relation, ...]
    entries: tuple[Entry, ...]
    tagger: str
    types: tuple[EntityType, ...]  # the user's own
    every_office: bool  # or else only the relations are sought

    @classmethod
    def of(cls, named: Sequence[Attribute], entries: tuple[Entry, ...] = (), tagger: str = "rules") -> Self:
        """With no attribute named, every office is sought, with the wordings of those that ship."""
        attributes = named or [each for each in all_shipped() if each.has_office_title]
        own_types = tuple(dict.fromkeys(kind for each in attributes for kind in each.types))
        return cls(tuple(relations_of(attributes)), entries, tagger, own_types, every_office=not named)


def read_batch(request: Request, documents: pa.Table) -> list[pa.Table]:
    with memory.without_collecting():
        return reader_for(request).read(documents)


@lru_cache(maxsize=2)
def reader_for(request: Request) -> "Reader":
    return Reader(request)


class Reader:
    """Reads every title, whatever is sought. Each attribute's own words are read apart, and only add rows."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self.finder = NameFinder(request.entries, request.types, request.tagger)
        self._own_finders = {
            each: NameFinder(request.entries, request.types, request.tagger, sorted(each.titles))
            for each in request.relations
            if each.titles
        }
        self._cues = Cues.of(request.relations, request.every_office)
        self._roles = frozenset().union(*(each.roles for each in request.relations))
        self._seeds = {" ".join(words): seed for each in request.relations for seed, words in each.seeds}

    def read(self, documents: pa.Table) -> list[pa.Table]:
        if not len(documents):
            return []
        (batch,) = documents.combine_chunks().to_batches()
        whole = repair(pc.binary_join_element_wise(batch["title"], batch["text"], "\n\n"))
        chosen, texts = excerpts(whole, self._cues)
        if not len(chosen):
            return []
        # A batch has a few times BATCH_BYTES where its long documents are read whole.
        totals = np.cumsum(to_numpy(pc.binary_length(texts)))
        turn = totals * round(totals[-1] / BATCH_BYTES) // (totals[-1] + 1)
        return [
            self._table(batch, chosen[some], *each)
            for some in (turn == number for number in distinct(turn))
            for each in self._found(texts.filter(some), batch["date"].take(chosen[some]))
            if len(each[1][0].value)
        ]

    def _found(self, texts: pa.Array, dates: pa.Array) -> Iterator[tuple[Passage, Found, Relation | None]]:
        passage = Passage(self.finder(tokenise(texts)), dates)
        common, titled = _read_offices(passage, grammar())
        yield passage, common, None
        for relation in self._request.relations:
            here, taken = passage, titled
            if len(documents := _with_own_words(passage, relation)):
                if relation.titles:  # they change where names begin and end
                    here = Passage(self._own_finders[relation](tokenise(texts)), dates)
                own, also = _read_offices(here, grammar(relation.office_words), documents)
                taken = taken | also if here is passage else also
                yield here, _only_new(own, common, relation), relation
            if links := find_links(here, relation, taken):
                yield here, links, relation

    def _table(
        self,
        documents: pa.RecordBatch,
        chosen: np.ndarray,
        passage: Passage,
        found: Found,
        relation: Relation | None,
    ) -> pa.Table:
        """`chosen` has the number of the document of each of the passage's texts."""
        _, edges, units = found
        tokens, mentions = passage.tokens, passage.mentions
        type_names = np.array([each.name for each in passage.types], object)
        readings, kind = placed(passage, found[0])
        if relation:  # a user's own title is of the attribute's entities
            kind[readings.entity < 0] = type_names.tolist().index(relation.entity)
        kept = _are_named(passage, readings, kind >= 0)
        (readings, edges), kind = _kept(readings, edges, kept), kind[kept]
        known, unplaced = readings.entity >= 0, readings.whose != Whose.STATED
        entity, alias = np.full((2, len(known)), "", object)
        entity[known] = passage.names(readings.entity[known])
        bearers, each = np.unique(passage.naming.named_by[readings.entity[known]], return_inverse=True)
        alias[known] = aliases(passage, bearers)[each]
        values = mentions.where(passage.naming.named_by[readings.value])
        unlisted_person = (values.spelling < 0) & (passage.mention_kind[readings.value] == Kind.NAME)
        types, pattern, is_seed = self._spelled(type_names, kind, values.type, readings.pattern, unplaced)
        traits = (
            Trait.SEED * is_seed
            + Trait.ON_TOPIC * (relation is not None or self._is_sought(readings.role))
            + np.where(unplaced, Trait.UNPLACED, Trait.TIED)
            + Trait.GIVEN * (readings.whose == Whose.GIVEN)
            + Trait.RIVALLED * (readings.whose == Whose.RIVALLED)
            + Trait.NARRATED * is_narrated(passage, readings)
            + Trait.INCIDENTAL * is_incidental(passage, readings)
            + Trait.BORROWED_NAME * (values.start != readings.place)
            + Trait.SHORT_NAME * _is_short_name(passage, readings.value)
            + Trait.HEADLINE * (unlisted_person & (tokens.flags[values.start] & lx.HEADLINE != 0))
        )
        text = tokens.text_of(readings.place)
        texts = {
            "read_entity": entity,
            "read_alias": alias,
            "read_value": passage.names(readings.value),
            "role": readings.role,
        }
        cited, document = np.unique(chosen[text], return_inverse=True)
        columns = {
            "read_types": types,
            "read_pattern": pattern,
            **{name: _encoded(column) for name, column in texts.items()},
            "sentence": _sentences(tokens, readings.place),
            **{
                name: documents[column].take(cited).dictionary_encode().take(document)
                for name, column in _SOURCES.items()
            },
            "fingerprint": fingerprints(documents, cited)[document],
            "position": (readings.place - tokens.text_starts[text]).astype(np.int32),
            "traits": traits.astype(np.int16),
        }
        row, is_event, times = signals(passage, readings, edges, units)
        # That a sentence looks back or ahead does not weaken the date which it gives an event.
        context = readings.context[row]
        context[is_event] = [_own_context(readings, each) for each in row[is_event].tolist()]
        return pa.table(
            {name: column.take(row) for name, column in columns.items()}
            | times
            | {"context": _encoded(context)}
        )

    def _is_sought(self, roles: np.ndarray) -> np.ndarray:
        which, spelled = pd.factorize(roles)
        return np.array([english.is_office(each) or each in self._roles for each in spelled], bool)[which]

    def _spelled(
        self,
        names: np.ndarray,
        entity: np.ndarray,
        value: np.ndarray,
        wording: np.ndarray,
        unplaced: np.ndarray,
    ) -> tuple[pa.Array, pa.Array, np.ndarray]:
        """Each reading's two types, its pattern, and whether that is a seed, whose spelling it keeps."""
        keys = ((pd.factorize(wording)[0] * 2 + unplaced) * len(names) + entity) * len(names) + value
        which, distinct_keys = pd.factorize(keys)
        rows = np.empty_like(distinct_keys)  # one of each
        rows[which] = np.arange(len(which))
        kinds = list(zip(names[entity[rows]], names[value[rows]], strict=True))
        spelled = list(map(_pattern, kinds, wording[rows], unplaced[rows].tolist()))
        return (
            _encoded(list(map(" ".join, kinds))).take(which),
            _encoded([self._seeds.get(each, each) for each in spelled]).take(which),
            np.array([each in self._seeds for each in spelled], bool)[which],
        )


def _with_own_words(passage: Passage, relation: Relation) -> np.ndarray:
    """The documents in which an attribute's own titles and verbs may find more."""
    words = {each.split()[0] for _, own in relation.office_words for each in own}
    documents = distinct(passage.tokens.text_of(passage.tokens.places_of(*words)))
    if relation.titles or not words:
        return documents
    kind = [each.name for each in passage.types].index(relation.entity)
    return documents[among(documents, passage.document[passage.mentions.type == kind])]


def _read_offices(
    passage: Passage, rules: Grammar, documents: np.ndarray | None = None
) -> tuple[Found, np.ndarray]:
    """What the rules find, and which mentions have titles that they have read or refused."""
    tokens, starts = passage.tokens, passage.mentions.start
    people = np.sort(
        np.append(starts[passage.mention_kind == Kind.NAME], np.flatnonzero(tokens.among("he", "she")))
    )
    people = people[tokens.flags[people] & lx.DATELINE == 0]
    if documents is not None:
        people = people[among(tokens.text_of(people), documents)]
    cues = np.flatnonzero(tokens.among(*rules.cues))
    dated = with_dates(units_of(passage, rules, people[tokens.in_sentence_with(people, cues)]), rules)
    units, posts = find_posts(dated, rules)
    units, titled, holders = find_holders(units, posts, rules)
    readings, edges = Handovers(units, posts, titled, find_clauses(units, rules)).readings()
    taken = np.zeros(len(starts), bool)
    taken[holders] = taken[readings.value] = True
    return (readings, edges, dated), taken


def _only_new(own: Found, common: Found, relation: Relation) -> Found:
    """What a reading with an attribute's own words finds of its own roles, beyond the common reading."""

    def told(found: Found) -> list[tuple[object, ...]]:
        events: dict[int, set[object]] = {}
        for edge in found[1]:
            events.setdefault(edge.reading, set()).add(edge[1:])
        rows = enumerate(zip(found[0].place.tolist(), found[0].role, strict=True))
        return [(*row, frozenset(events.get(number, ()))) for number, row in rows]

    known = set(told(common))
    is_new = np.array([each not in known and each[1] in relation.roles for each in told(own)], bool)
    return *_kept(own[0], own[1], is_new), own[2]


def _kept(readings: Readings, edges: list[Edge], kept: np.ndarray) -> tuple[Readings, list[Edge]]:
    number = (np.cumsum(kept) - 1).tolist()
    edges = [Edge(number[edge.reading], *edge[1:]) for edge in edges if kept[edge.reading]]
    return readings.where(np.flatnonzero(kept)), edges


def _are_named(passage: Passage, readings: Readings, asked: np.ndarray) -> np.ndarray:
    """Which of some readings have a name for each mention. A pair of people needs their full names."""
    found = asked.copy()
    found[asked] = passage.names(readings.value[asked]) != ""
    known = np.flatnonzero(found & (readings.entity >= 0))
    found[known] = passage.names(readings.entity[known]) != ""
    pairs = known[passage.mention_kind[readings.entity[known]] == Kind.NAME]
    entities = passage.mentions.where(passage.naming.named_by[readings.entity[pairs]])
    found[pairs] &= ~is_short(passage.tokens, entities.start, entities.end)
    found[pairs] &= ~_is_short_name(passage, readings.value[pairs])
    return found


def _is_short_name(passage: Passage, mentions: np.ndarray) -> np.ndarray:
    start, end, _, spelling = passage.mentions.where(passage.naming.named_by[mentions])
    is_unlisted_person = (spelling < 0) & (passage.mention_kind[mentions] == Kind.NAME)
    return is_unlisted_person & is_short(passage.tokens, start, end)


@lru_cache(maxsize=1 << 16)
def _pattern(types: tuple[str, str], wording: str, unplaced: bool) -> str:
    entity, value = patterns.slots(*types)
    spelled = wording.replace(VALUE, value).replace(ENTITY, entity.lower() if unplaced else entity)
    return f"{entity} {patterns.FROM_DOCUMENT} {spelled}" if unplaced else spelled


def _own_context(readings: Readings, number: int) -> str:
    titled = roles_of(readings.title[number], "")
    own = (context for role, _, context in titled if role == readings.role[number])
    return next((each for each in (readings.context[number], *own) if each in ("acting", "joint")), "")


def _sentences(tokens: Tokens, place: np.ndarray) -> pa.Array:
    first, last = tokens.sentence_around(place)
    first, last = np.maximum(first, place - _QUOTE_WINDOW), np.minimum(last, place + _QUOTE_WINDOW)
    _, firsts, which = np.unique(first.astype(np.int64) << 32 | last, return_index=True, return_inverse=True)
    return tokens.quote(first[firsts], last[firsts]).dictionary_encode().take(which)


def _encoded(column: np.ndarray | list[str]) -> pa.Array:
    return pa.array(column, pa.string()).dictionary_encode()
