"""From one batch of documents to its observations."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import spread, to_numpy
from tfwin_kb.text.columns import FROM_DATELINE, FROM_DOCUMENT, Trait
from tfwin_kb.text.gazetteer import Entry, Phrases
from tfwin_kb.text.mentions import is_short
from tfwin_kb.text.naming import NameFinder, Naming
from tfwin_kb.text.pairs import TIED, UNPLACED, Pairs, find_pairs, spell
from tfwin_kb.text.relations import Relation
from tfwin_kb.text.repair import repair
from tfwin_kb.text.signals import signals
from tfwin_kb.text.tokens import Tokens, tokenise
from tfwin_kb.text.units import Units

_QUOTE_WINDOW = 60  # tokens on either side of the holder; a longer sentence is quoted in part
_REPRINT_BYTES = 200  # a shorter text may well be written again in another year
_SOURCES = {"document": "id", "published": "date", "title": "title", "url": "url"}
_SMALL_LETTERS, _BLANKS = bytes(range(256)).lower(), bytes(range(33))


@dataclass(frozen=True)
class Task:
    """What to read for. It is all that a worker needs beside a batch."""

    relations: tuple[Relation, ...]
    entries: tuple[Entry, ...]
    tagger: str
    titles: tuple[str, ...] = ()


def read_batch(task: Task, documents: pa.Table) -> list[pa.Table]:
    return reader_for(task).read(documents)


@lru_cache(maxsize=2)
def reader_for(task: Task) -> "Reader":
    return Reader(task)


class Reader:
    def __init__(self, task: Task) -> None:
        self.finder = NameFinder(task.entries, tagger=task.tagger, titles=task.titles)
        self._roles = {relation: Phrases(relation.roles) for relation in task.relations}

    def read(self, documents: pa.Table) -> list[pa.Table]:
        """A table for each relation that the batch has a pair of."""
        documents = documents.combine_chunks()
        texts = pc.binary_join_element_wise(documents["title"], documents["text"], "\n\n")
        tokens = tokenise(repair(texts.combine_chunks()))
        roles = {
            relation: _mark_roles(tokens, relation, phrases) for relation, phrases in self._roles.items()
        }
        naming = self.finder(tokens)
        named_by = naming.named_by
        found = (_observe(documents, naming, named_by, *each) for each in roles.items())
        return [table for table in found if table is not None]


def _mark_roles(tokens: Tokens, relation: Relation, phrases: Phrases) -> np.ndarray:
    """Which tokens end one of the relation's roles. A person's roles become titles, if they were none."""
    start, end, _ = phrases.find(tokens)
    if relation.holder == "PERSON":
        inner = spread(start, end - 1)
        tokens.flags[inner] = tokens.flags[inner] & ~np.uint32(lx.HEAD) | lx.QUALIFIER
        tokens.flags[end - 1] |= lx.TITLE
    marked = np.zeros(len(tokens.word), bool)
    marked[end - 1] = True
    return marked


def _observe(
    documents: pa.Table, naming: Naming, named_by: np.ndarray, relation: Relation, role: np.ndarray
) -> pa.Table | None:
    tokens, mentions, personal = naming.tokens, naming.mentions, relation.holder == "PERSON"
    holder, owner = (naming.of_type(mentions, kind) for kind in (relation.holder, relation.owner))
    holder &= tokens.flags[mentions.start] & lx.DATELINE == 0
    partner = role | tokens.among(*relation.derived)
    partner[mentions.start[owner]] = True
    holder[holder] = tokens.in_sentence_with(mentions.start[holder], np.flatnonzero(partner))
    if not holder.any():
        return None
    units = Units(tokens, mentions, holder, naming.gazetteer.types)
    adjective = (mentions.spelling >= 0) & naming.gazetteer.is_adjective[mentions.spelling]
    mention_letter = np.select([holder, owner & adjective, owner], list(b"PDO"), ord("m"))
    letters = units.letters(role | tokens.has(lx.TITLE) if personal else role, mention_letter)
    pairs = find_pairs(units, letters, relation)
    wording, on_topic, is_seed = _wording(units, pairs, relation)
    kept = (pairs.owner >= 0) | (on_topic & (not relation.entity_holds))
    if not kept.any():
        return None
    pairs, wording, on_topic, is_seed = pairs.where(kept), wording[kept], on_topic[kept], is_seed[kept]

    place = units.token[pairs.holder]
    document = tokens.text_of(place)
    holders = mentions.where(named_by[units.mention[pairs.holder]])
    owners = np.full(len(document), "", object)
    placed = pairs.owner >= 0
    owners[placed] = naming.names(
        mentions.where(named_by[units.mention[pairs.owner[placed]]]), relation.owner
    )
    owners[~placed], source = _guessed_owners(naming, relation, document[~placed], pairs.tie[~placed])
    wording[~placed] = source + wording[~placed]
    unlisted_person = (holders.spelling < 0) & (relation.value == "PERSON")
    traits = (
        Trait.SEED * is_seed
        + Trait.ON_TOPIC * on_topic
        + Trait.TIED * (pairs.tie == TIED)
        + Trait.BORROWED_NAME * (holders.start != mentions.start[units.mention[pairs.holder]])
        + Trait.UNPLACED * ~placed
        + Trait.SHORT_NAME * (unlisted_person & is_short(tokens, holders.start, holders.end))
        + Trait.HEADLINE * (unlisted_person & (tokens.flags[holders.start] & lx.HEADLINE != 0))
    )
    first, last = tokens.sentence_around(place)
    sides = [owners, naming.names(holders, relation.holder)]
    texts = {
        "read_types": [f"{relation.entity} {relation.value}"] * len(place),
        "read_pattern": wording,
        "read_entity": sides[relation.entity_holds],
        "read_value": sides[not relation.entity_holds],
        "sentence": tokens.quote(
            np.maximum(first, place - _QUOTE_WINDOW), np.minimum(last, place + _QUOTE_WINDOW)
        ),
        **{name: documents[column].take(document) for name, column in _SOURCES.items()},
    }
    position = place - tokens.text_starts[document]
    columns = {name: _encoded(column) for name, column in texts.items()} | {
        "fingerprint": _fingerprints(documents, document),
        "position": position.astype(np.int32),
        "traits": traits.astype(np.int8),
    }
    row, times = signals(units, pairs, wording, columns["published"], position)
    return pa.table({name: column.take(row) for name, column in columns.items()} | times)


def _wording(units: Units, pairs: Pairs, relation: Relation) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's pattern, whether it has one of the relation's roles, and whether it is a seed.

    A seed keeps the spelling of its mapping, such as its hyphens and accents.
    """
    seeds = {" ".join(words): seed for seed, words in relation.seeds}
    spelled = spell(units, pairs, relation).dictionary_encode()
    distinct = [each.replace(" ' ", " 's ") for each in spelled.dictionary.to_pylist()]
    which = to_numpy(spelled.indices)
    return (
        np.array([seeds.get(each, each) for each in distinct], object)[which],
        np.array([relation.has_role(each) for each in distinct], bool)[which],
        np.array([each in seeds for each in distinct], bool)[which],
    )


def _guessed_owners(
    naming: Naming, relation: Relation, document: np.ndarray, tie: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The owner that the document suggests for a role without one, and the words that start its pattern."""
    owners = naming.subjects(relation.owner, document)
    source = np.full(len(document), f"${relation.owner} {FROM_DOCUMENT} ", object)
    if relation.owner == "COUNTRY":
        datelined = naming.dateline_countries(document)
        owners = np.where(datelined != "", datelined, owners)
        source[datelined != ""] = f"$COUNTRY {FROM_DATELINE} "
    return np.where(tie == UNPLACED, owners, ""), source


def _fingerprints(documents: pa.Table, chosen: np.ndarray) -> np.ndarray:
    """A number that copies of a text share, however they are wrapped or capitalised. It is never 0."""
    distinct, each = np.unique(chosen, return_inverse=True)
    columns = (
        documents[name].take(distinct).cast(pa.binary()).to_pylist() for name in ("title", "text", "date")
    )
    digests = []
    for title, text, date in zip(*columns, strict=True):
        letters = (text or title).translate(_SMALL_LETTERS, _BLANKS)
        if len(letters) < _REPRINT_BYTES:
            letters += title.translate(_SMALL_LETTERS, _BLANKS) + date[:4]
        digests.append(hashlib.sha256(letters).digest()[:8])
    return (np.frombuffer(b"".join(digests), np.int64) | 1)[each]


def _encoded(column: Sequence[str] | np.ndarray | pa.ChunkedArray) -> pa.Array:
    strings = (
        column.combine_chunks() if isinstance(column, pa.ChunkedArray) else pa.array(column, pa.string())
    )
    return strings.dictionary_encode()
