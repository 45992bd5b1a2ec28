"""What a document also calls a body: its full name, its ticker and its acronym."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tfwin_kb import names
from tfwin_kb.arrays import to_numpy
from tfwin_kb.sorting import distinct
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.asides import ASIDE
from tfwin_kb.text.passage import Passage


class _FullName(NamedTuple):
    """A body that is written with a legal form or an aside."""

    name: str
    core: tuple[str, ...]
    codes: frozenset[str]


def aliases(passage: Passage, mentions: np.ndarray) -> np.ndarray:
    """Those of each mention, joined by "|"."""
    found = np.full(len(mentions), "", object)
    asked = np.flatnonzero(_are_unlisted_bodies(passage, mentions))
    documents = passage.document[mentions[asked]]
    full_names = _full_names(passage, distinct(documents))
    named = list(zip(documents.tolist(), passage.names(mentions[asked]).tolist(), strict=True))
    joined = {
        (document, name): _aliases(name, full_names[document])
        for document, name in set(named)
        if document in full_names
    }
    found[asked] = [joined.get(each, "") for each in named]
    return found


def _are_unlisted_bodies(passage: Passage, chosen: np.ndarray) -> np.ndarray:
    mentions = passage.mentions
    return np.asarray(
        passage.naming.gazetteer.is_body[mentions.type[chosen]] & (mentions.spelling[chosen] < 0)
    )


def _full_names(passage: Passage, documents: np.ndarray) -> dict[int, set[_FullName]]:
    tokens, bounds = passage.tokens, passage.tokens.text_starts
    chosen = passage.mentions.within(bounds[documents], bounds[documents + 1])
    chosen = chosen[_are_unlisted_bodies(passage, chosen)]
    start, end, *_ = passage.mentions.where(chosen)
    beyond = end + tokens.among("'s", "'", at=end)
    is_marked, has_aside = tokens.has(lx.LEGAL | lx.TICKER, at=end - 1), tokens.has_aside(start, beyond)
    is_full = ((end - start > 1) | tokens.has(lx.TICKER, at=end - 1)) & (is_marked | has_aside)
    written, quoted = np.full(len(chosen), "", object), is_full & has_aside
    written[quoted] = to_numpy(tokens.quote(start[quoted], beyond[quoted]))
    rows = zip(
        passage.document[chosen[is_full]].tolist(),
        map(_full_name, passage.names(chosen[is_full]), written[is_full]),
        is_marked[is_full].tolist(),
        strict=True,
    )
    found: dict[int, set[_FullName]] = defaultdict(set)
    for document, full_name, has_mark in rows:
        if has_mark or full_name.codes:
            found[document].add(full_name)
    return found


@lru_cache(maxsize=1 << 15)
def _full_name(name: str, written: str) -> _FullName:
    """Its codes are the tickers after it, and an acronym if that starts as the name does."""
    asides = list(ASIDE.finditer(written))
    tickers = {each["ticker"] or each["symbol"] or each["bare"] for each in asides}
    acronyms = {each["acronym"] for each in asides if (each["acronym"] or " ")[0] == name[:1].upper()}
    return _FullName(name, names.core(name), frozenset(filter(None, tickers | acronyms)))


def _aliases(name: str, full_names: set[_FullName]) -> str:
    """The other names and codes of the one body in a document that a name is, or is short for."""
    core = names.core(name)
    meant = [each for each in full_names if each.core == core] or [
        each for each in full_names if _is_short_for(name, core, each)
    ]
    if not meant or any(each.core != meant[0].core for each in meant):
        return ""
    spelled = {each.name for each in meant}
    return "|".join(
        sorted(spelled.union(*(each.codes for each in full_names if each.name in spelled)) - {name})
    )


def _is_short_for(name: str, core: tuple[str, ...], full: _FullName) -> bool:
    whole = full.core
    if name in full.codes or core in (whole[: len(core)], whole[-len(core) :]):
        return True
    if name.isupper() and "".join(core) in names.acronyms(full.name):
        return True
    # "Glaxo" is the first part of "GlaxoSmithKline".
    is_start = len(core) == 1 and len(whole) > 0 and whole[0].startswith(core[0])
    return is_start and full.name[len(core[0]) :][:2].istitle()
