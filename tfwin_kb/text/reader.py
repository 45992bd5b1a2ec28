"""From one batch of documents to its observations."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import names
from tfwin_kb.dates import Date
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import look_up, reduce_spans, spread, to_numpy
from tfwin_kb.text.columns import FROM_DATELINE, FROM_DOCUMENT, Trait
from tfwin_kb.text.edges import timings
from tfwin_kb.text.gazetteer import Entry, Gazetteer, Phrases, country_of_city
from tfwin_kb.text.mentions import PERSON, Mentions, Tagger, is_short, resolve_surnames
from tfwin_kb.text.pairs import Pairs, Tie, Units, find_pairs, spell
from tfwin_kb.text.relations import Relation
from tfwin_kb.text.rule_tagger import RuleTagger
from tfwin_kb.text.tokens import Tokens, tokenise

_TAG_WINDOW = 20  # words on either side of a pair in which its time tag is sought, as in the paper
_QUOTE_WINDOW = 60  # a longer sentence is quoted in part
_REPRINT_WORDS = 40  # a shorter text may well be written again in another year
_LEGAL_FORM = re.compile(r"(?<=\w)(?: &)? (?:inc|corp|corporation|co|ltd|plc|llc|gmbh)\.?$", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    """What to read for. It is all that a worker needs beside a batch."""

    relations: tuple[Relation, ...]
    entries: tuple[Entry, ...]
    tagger: str


def read_batch(task: Task, documents: pa.Table) -> list[pa.Table]:
    return reader_for(task).read(documents)


@lru_cache(maxsize=4)
def reader_for(task: Task) -> "Reader":
    return Reader(task)


class Reader:
    def __init__(self, task: Task) -> None:
        self.relations, self.gazetteer = task.relations, Gazetteer(task.entries)
        self._roles = [Phrases(each.roles) for each in self.relations]
        self._tagger: Tagger
        if task.tagger == "spacy":
            from tfwin_kb.text.spacy_tagger import SpacyTagger

            self._tagger = SpacyTagger()
        else:
            self._tagger = RuleTagger(self.relations, self.gazetteer)

    def read(self, documents: pa.Table) -> list[pa.Table]:
        texts = pc.binary_join_element_wise(documents["title"], documents["text"], "\n\n")
        tokens = tokenise(texts.combine_chunks())
        roles = [self._mark_roles(tokens, *each) for each in zip(self.relations, self._roles, strict=True)]
        known = self.gazetteer.find(tokens)
        mentions, named_by = resolve_surnames(tokens, self._tagger(tokens, known))
        batch = _Batch(documents, tokens, self.gazetteer, known, mentions, named_by)
        found = (batch.observe(*each) for each in zip(self.relations, roles, strict=True))
        return [table for table in found if table is not None]

    @staticmethod
    def _mark_roles(tokens: Tokens, relation: Relation, phrases: Phrases) -> np.ndarray:
        """Which tokens end one of the relation's roles. A person's roles become titles, if they were none."""
        start, end, _ = phrases.find(tokens, np.arange(len(tokens.word)))
        if relation.holder == "PERSON":
            inner = spread(start, end - 1)
            tokens.flags[inner] = tokens.flags[inner] & ~np.uint32(lx.HEAD) | lx.QUALIFIER
            tokens.flags[end - 1] |= lx.TITLE | lx.TITLE_OF.get(relation.owner, 0)
        marked = np.zeros(len(tokens.word), bool)
        marked[end - 1] = True
        return marked


@dataclass(frozen=True)
class _Batch:
    documents: pa.Table
    tokens: Tokens
    gazetteer: Gazetteer
    known: Mentions
    mentions: Mentions
    named_by: np.ndarray

    def observe(self, relation: Relation, role: np.ndarray) -> pa.Table | None:
        tokens, mentions = self.tokens, self.mentions
        holder, owner = (self._of_type(mentions, kind) for kind in (relation.holder, relation.owner))
        holder &= tokens.flags[mentions.start] & lx.DATELINE == 0
        if not holder.any():
            return None
        units = Units(tokens, mentions, holder, self.gazetteer.types)
        adjective = (mentions.spelling >= 0) & self.gazetteer.is_adjective[mentions.spelling]
        title = role | tokens.has(lx.TITLE) if relation.holder == "PERSON" else role
        pairs = find_pairs(units, units.letters(title, holder, owner, adjective), relation)
        on_topic = reduce_spans(np.logical_or, role[units.token], pairs.start, pairs.end)
        kept = (pairs.owner >= 0) | (on_topic & (not relation.entity_holds))
        if not kept.any():
            return None
        pairs, on_topic = Pairs(*(column[kept] for column in pairs)), on_topic[kept]

        place = units.token[pairs.holder]
        document = tokens.text_of(place)
        holders = self.named_by[units.mention[pairs.holder]]
        holder_names = self._names(holders, relation.holder)
        owner_names, wording = self._owners(units, pairs, relation, document)
        start, end = mentions.start[holders], mentions.end[holders]
        person = (mentions.type[holders] == PERSON) & (mentions.spelling[holders] < 0)
        traits = (
            Trait.SEED * (pairs.tie == Tie.SEED)
            + Trait.ON_TOPIC * on_topic
            + Trait.TIED * (pairs.tie <= Tie.CLAUSE)
            + Trait.UNPLACED * (pairs.owner < 0)
            + Trait.SHORT_NAME * (person & is_short(tokens, start, end))
            + Trait.HEADLINE * (person & (tokens.flags[start] & lx.HEADLINE != 0))
        )
        first, last = tokens.sentence_around(place)
        sentences = tokens.quote(
            np.maximum(first, place - _QUOTE_WINDOW), np.minimum(last, place + _QUOTE_WINDOW)
        )
        sources = self.documents.select(["id", "date", "title", "url"]).take(document)
        entity, value = (holder_names, owner_names) if relation.entity_holds else (owner_names, holder_names)
        columns = {
            "read_types": [f"{relation.entity} {relation.value}"] * len(place),
            "read_pattern": wording,
            "read_entity": entity,
            "read_value": value,
            "sentence": sentences,
            **dict(zip(("document", "published", "title", "url"), sources.columns, strict=True)),
        }
        table = pa.table(
            {name: _encoded(column) for name, column in columns.items()}
            | {
                "fingerprint": self._fingerprints(document),
                "position": (place - tokens.text_starts[document]).astype(np.int32),
                "traits": traits.astype(np.int8),
            }
        )
        return self._timed(table, units, pairs, wording, document)

    def _of_type(self, mentions: Mentions, kind: str) -> np.ndarray:
        listed = np.not_equal(self.gazetteer.names(kind), None)  # type: ignore[call-overload]
        return (mentions.type == self.gazetteer.types.index(kind)) | listed[mentions.spelling]

    def _names(self, chosen: np.ndarray, kind: str) -> np.ndarray:
        """The gazetteer's name for each mention, or else its own words."""
        mentions = self.mentions.where(chosen)
        found = self.gazetteer.names(kind)[mentions.spelling]
        unlisted = np.flatnonzero(np.equal(found, None))  # type: ignore[call-overload]
        start, end = mentions.start[unlisted], mentions.end[unlisted]
        shouted = (self.tokens.flags[start] & lx.HEADLINE != 0).tolist()
        found[unlisted] = [
            _tidy_name(*each, kind) for each in zip(self.tokens.quote(start, end), shouted, strict=True)
        ]
        return found

    def _owners(
        self, units: Units, pairs: Pairs, relation: Relation, document: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's owner and pattern. Where its sentence names no owner, its document may."""
        seeds = {" ".join(words): seed for seed, words in relation.seeds}
        spelled = spell(units, pairs, relation).dictionary_encode()
        distinct = [(each + " ").replace(" ' ", " 's ")[:-1] for each in spelled.dictionary.to_pylist()]
        wording = np.array([seeds.get(each, each) for each in distinct], object)[to_numpy(spelled.indices)]
        owners, placed = np.full(len(document), "", object), pairs.owner >= 0
        owners[placed] = self._names(self.named_by[units.mention[pairs.owner[placed]]], relation.owner)
        guessed = pairs.tie == Tie.UNPLACED
        source = np.full(len(document), f"${relation.owner} {FROM_DOCUMENT} ", object)
        owners[guessed] = self._subjects(relation.owner, document[guessed])
        if relation.owner == "COUNTRY":
            datelined = self._dateline_countries(document)
            guessed &= datelined != ""
            owners[guessed], source[guessed] = datelined[guessed], f"$COUNTRY {FROM_DATELINE} "
        wording[~placed] = source[~placed] + wording[~placed]
        return owners, wording

    def _subjects(self, kind: str, documents: np.ndarray) -> np.ndarray:
        """The name of that type which has most of the mentions of each document, or ""."""
        listed = self.known.where(self._of_type(self.known, kind))
        listed = listed.where(np.isin(self.tokens.text_of(listed.start), documents))
        found, starts = self.gazetteer.names(kind)[listed.spelling], listed.start
        unlisted = np.flatnonzero(self._of_type(self.mentions, kind) & (self.mentions.spelling < 0))
        unlisted = unlisted[np.isin(self.tokens.text_of(self.mentions.start[unlisted]), documents)]
        found = np.concatenate([found, self._names(unlisted, kind)])
        document = self.tokens.text_of(np.concatenate([starts, self.mentions.start[unlisted]]))
        encoded = pa.array(found, pa.string()).dictionary_encode()
        keys, counts = np.unique(document << 32 | to_numpy(encoded.indices), return_counts=True)
        keys = keys[2 * counts > np.bincount(document)[keys >> 32]]
        return np.array([*encoded.dictionary.to_pylist(), ""], object)[
            look_up(keys >> 32, keys & 0xFFFFFFFF, documents)
        ]

    def _dateline_countries(self, documents: np.ndarray) -> np.ndarray:
        """The country of each document's dateline, or "". "PARIS, Texas" has none."""
        known = self.known.where(self.tokens.flags[self.known.start] & lx.DATELINE != 0)
        countries, cities, regions = (self.gazetteer.names(kind) for kind in ("COUNTRY", "CITY", "REGION"))
        found = np.full(len(self.documents), "", object)
        for document, spelling in zip(self.tokens.text_of(known.start), known.spelling, strict=True):
            if countries[spelling] or cities[spelling] or regions[spelling]:
                found[document] = countries[spelling] or country_of_city().get(cities[spelling], "")
        return found[documents]

    def _fingerprints(self, documents: np.ndarray) -> np.ndarray:
        distinct, each = np.unique(documents, return_inverse=True)
        chosen = self.documents.select(["title", "text", "date"]).take(distinct)
        columns = (chosen["title"].cast(pa.binary()), chosen["text"].cast(pa.binary()), chosen["date"])
        digests = []
        for title, text, date in zip(*(column.to_pylist() for column in columns), strict=True):
            words = (text.strip() or title).lower().split()
            year = date[:4].encode() if len(words) < _REPRINT_WORDS else b""
            digests.append(hashlib.blake2b(b"".join(words) + year, digest_size=8).digest())
        return (np.frombuffer(b"".join(digests), np.int64) | 1)[each]

    def _timed(
        self, table: pa.Table, units: Units, pairs: Pairs, wording: np.ndarray, document: np.ndarray
    ) -> pa.Table:
        """One row for each pair's `post` signal, and one for each date that its sentence gives it."""
        dates = table["published"].combine_chunks()
        published = [Date.from_iso(each) if each else None for each in dates.dictionary.to_pylist()]
        which = to_numpy(dates.indices)
        first, last = units.sentence_around(pairs.start)
        first, last = np.maximum(first, pairs.start - _TAG_WINDOW), np.minimum(last, pairs.end + _TAG_WINDOW)
        timely = reduce_spans(np.bitwise_or, units.flags, first, last) & lx.TIME != 0
        near = np.maximum(first, pairs.start - 3), np.minimum(last, pairs.end + 6)
        timely |= reduce_spans(np.bitwise_or, units.flags, *near) & lx.CUE != 0
        rows = np.flatnonzero(timely)
        start, end = pairs.start[rows], pairs.end[rows]
        lead = units.token[first[rows]] - self.tokens.text_starts[document[rows]] < 2 * _TAG_WINDOW
        contexts = zip(
            rows.tolist(),
            units.words(first[rows], start),
            units.words(start, end),
            units.words(end, last[rows]),
            wording[rows],
            [published[each] for each in which[rows].tolist()],
            lead.tolist(),
            strict=True,
        )
        read = [
            (row, signal == "tag", _EDGES.index(edge), *(date or Date(0)))
            for row, *context in contexts
            for signal, date, edge in timings(*context)
        ]
        plain = np.flatnonzero(~timely)
        posted = np.array([each or Date(0) for each in published])[which[plain]]
        unread = np.column_stack([plain, np.zeros((len(plain), 2), int), posted])
        row, tagged, edge, year, month, day = np.concatenate([unread, np.array(read, int).reshape(-1, 6)]).T
        timed = table.take(row)
        for name, column in {
            "signal": pa.DictionaryArray.from_arrays(tagged.astype(np.int32), ["post", "tag"]),
            "edge": pa.DictionaryArray.from_arrays(edge.astype(np.int32), list(_EDGES)),
            "year": pa.array(year.astype(np.int16)),
            "month": pa.array(month.astype(np.int8)),
            "day": pa.array(day.astype(np.int8)),
        }.items():
            timed = timed.append_column(name, column)
        return timed


_EDGES = ("", "start", "end")


def _encoded(column: Sequence[str] | np.ndarray | pa.ChunkedArray) -> pa.Array:
    strings = (
        column.combine_chunks() if isinstance(column, pa.ChunkedArray) else pa.array(column, pa.string())
    )
    return strings.dictionary_encode()


@lru_cache(maxsize=1 << 16)
def _tidy_name(written: str, in_headline: bool, kind: str) -> str:
    name = re.sub(r"(?<=\w-) ", "", written)  # a line broken at a hyphen
    if kind != "PERSON":
        name = _LEGAL_FORM.sub("", name)
    elif name.endswith(".") and not re.search(r"\b(?:[JS]r|\w)\.$", name):
        name = name[:-1]
    shouted = in_headline and name.isupper() and (kind == "PERSON" or len(name) > 4)
    return names.readable(name.lower()) if shouted else name
