"""Titles beside names: who has which role, of what."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import english
from tfwin_kb.arrays import spread, to_numpy
from tfwin_kb.sorting import among, stable_order
from tfwin_kb.text.passage import Passage
from tfwin_kb.text.readings import Readings, Whose
from tfwin_kb.text.rules import Grammar, Kind, Matches
from tfwin_kb.text.signals import is_dated_by, other_time_dates
from tfwin_kb.text.units import Units


class Posts(NamedTuple):
    """Roles with their entities, in the order of the text."""

    head: np.ndarray  # as the POST unit's
    entity: np.ndarray  # a mention, or -1
    whose: np.ndarray
    qualifiers: np.ndarray  # the first token of those that stand before the entity, and the entity's own
    role: np.ndarray  # the first token of the role, and the one after it

    def at(self, units: Units, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.head, units.head[places])

    def titles(self, units: Units, chosen: np.ndarray) -> pa.Array:
        """The words of each role, after its qualifiers."""
        parts = (units.passage.texts(*each[chosen].T) for each in (self.qualifiers, self.role))
        return pc.binary_join_element_wise(*parts, " ")


def with_dates(units: Units, grammar: Grammar) -> Units:
    return _joined(units, grammar["dates"].match(units.symbol), Kind.DATE)


def find_posts(units: Units, grammar: Grammar) -> tuple[Units, Posts]:
    for name in ("role_starts", "role_ends"):
        units = _joined(units, grammar[name].match(units.symbol), Kind.ROLE)
    stage = grammar["posts"]
    found = stage.match(units.symbol)
    # Of two roles that reach for the same words, the first has them.
    clashes = found.start < np.maximum.accumulate(np.append(0, found.end))[:-1]
    entity = np.where(clashes, -1, found.parts["entity"])
    whose = np.array([Whose[rule.says.upper() or "STATED"] for rule in stage.rules])[found.rule]
    start, end = np.where(clashes, found.anchor, found.start), found.end
    named = np.flatnonzero(entity >= 0)
    is_cut = np.zeros_like(clashes)
    is_cut[named] = np.where(
        entity[named] < found.anchor[named],
        *(each[units.mention(entity[named])] for each in units.passage.cut_ends),
    )
    qualified = (entity >= 0) & (start < found.anchor)
    after_qualifiers = np.where(entity < found.anchor, entity, np.maximum(start, found.anchor - 1))
    posts = Posts(
        units.head[found.anchor],
        units.mention(entity),
        np.where(clashes | is_cut, Whose.OTHER, whose),
        np.column_stack([units.start[start], units.start[np.where(qualified, after_qualifiers, start)]]),
        np.column_stack([units.start[found.anchor], units.end[found.anchor]]),
    )
    return units.joined(start, end, found.anchor, Kind.POST), posts


def find_holders(units: Units, posts: Posts, grammar: Grammar) -> tuple[Units, Readings, np.ndarray]:
    """The units with each title joined to its name, and a reading for each role, in the order of the text.

    Last come the mentions that have a title, with those whose title is of something that is not named.
    """
    stage = grammar["titles"]
    found = stage.match(units.symbol)
    post, holder, entity_after = posts.at(units, found.anchor), found.parts["holder"], found.parts["entity"]
    entity_after = np.where(posts.whose[post] == Whose.OPEN, entity_after, -1)  # "President X of Mexico"
    entity = np.where(entity_after >= 0, units.mention(entity_after), posts.entity[post])
    whose = np.where(entity_after >= 0, Whose.STATED, posts.whose[post])
    first, last = np.minimum(holder, found.anchor), np.max([holder, found.anchor, entity_after], axis=0)
    value, start, end = units.mention(holder), units.start[first], units.end[last]
    patterns = units.passage.patterns(start, end, entity, value)
    # A title far after its name, past an age or another title, reads as if it stood next to it.
    far = np.flatnonzero((last - holder > 3) & (holder < found.anchor))
    if len(far):
        own = units.passage.patterns(units.start[last[far]], end[far], entity[far], value[far])
        chosen = pa.array(among(np.arange(len(start)), far))
        patterns = pc.replace_with_mask(patterns, chosen, pc.binary_join_element_wise("$VALUE ,", own, " "))

    row, role, title, pattern, context = _by_role(posts.titles(units, post), patterns)
    place, tokens = units.head[holder], units.passage.tokens
    # In "Ana Ruiz and Tom Weller, the president and treasurer", each has only one of the titles.
    is_second = (holder < found.anchor) & (units.kind[np.maximum(holder - 2, 0)] == Kind.NAME)
    is_second &= tokens.among("and", at=units.start[holder] - 1)
    whose[is_second & (np.bincount(row, minlength=len(holder)) > 1)] = Whose.OTHER
    # In '“I like Ruiz,” the president, Tom Weller, said', the quotation ends before the title.
    is_quoted = tokens.among('"', at=units.end[holder] + 1) & tokens.among(",", at=units.end[holder])
    is_next = np.isin(units.kind.take(found.anchor + 2, mode="clip"), [Kind.NAME, Kind.POST])
    whose[is_quoted & is_next & (holder < found.anchor)] = Whose.OTHER
    readings = Readings(
        value[row], entity[row], whose[row], role, title, pattern, context, place[row], start[row], end[row]
    )
    readings = Readings.stacked([readings, _partners(units.passage, readings)])
    kept = np.flatnonzero(readings.whose != Whose.OTHER)
    readings = readings.where(kept[stable_order(readings.place[kept])])
    kind = np.array([Kind[rule.says] for rule in stage.rules])[found.rule]
    units = units.joined(first, last + 1, holder, kind)
    _mark_contexts(units, readings, grammar)
    return units, readings, value


def _partners(passage: Passage, readings: Readings) -> Readings:
    """The second holder in "co-CEOs Ana Ruiz and Tom Weller"."""
    tokens, joint = passage.tokens, readings.where(readings.context == "joint")
    joint = joint.where(
        tokens.among("and", at=joint.end) & np.array([each.endswith("s") for each in joint.title], bool)
    )
    value = passage.mention_at[joint.end + 1]
    second = joint._replace(value=value, place=joint.end + 1)
    return second.where((value >= 0) & (passage.mention_kind[value] == Kind.NAME))


@lru_cache(maxsize=1 << 17)
def roles_of(title: str, pattern: str) -> tuple[tuple[str, str, str], ...]:
    """Each role of a title, with its pattern and its context. "Acme chairman and CEO X" is two patterns."""
    parts, pattern = english.read_title(title).parts, pattern.replace(" ' ", " 's ")
    if len(parts) == 1:
        return ((parts[0].role, pattern, _context(parts[0].qualifiers)),)
    # The qualifiers before the entity are in the title, but apart from it in the pattern.
    words = title.split()
    written = next(filter(pattern.__contains__, (" ".join(words[skip:]) for skip in range(len(words)))), "")
    found = []
    for part in parts:
        if part is not parts[0] and english.kind_of_role(part.role) == "rank":  # "President Gen. X"
            continue
        own = " ".join(word for word in part.wording.split() if word in written.split())
        narrowed = pattern.replace(written, own) if own else pattern
        found.append((part.role, narrowed, _context(part.qualifiers)))
    return tuple(found)


@lru_cache(maxsize=1 << 12)
def _context(qualifiers: frozenset[str]) -> str:
    for context, name in (("past", "then"), ("acting", "acting"), ("joint", "joint")):
        if qualifiers & english.words(name):
            return context
    return ""


@lru_cache(maxsize=1 << 16)
def _looks_back(title: str) -> str:
    """Before or after a name, "the 31st president" is mostly said of one who has left."""
    read = english.read_title(title)
    return "past" if read.is_numbered and not read.has("present", "beginning") else ""


def _by_role(titles: pa.Array, patterns: pa.Array) -> list[np.ndarray]:
    """For each role of each row: the row, the role, the title, the pattern and the context."""
    encoded = pc.binary_join_element_wise(titles, patterns, "\t").dictionary_encode()
    distinct = [each.strip().split("\t") for each in encoded.dictionary.to_pylist()]
    found = [
        [
            (role, title, wording, context or _looks_back(title))
            for role, wording, context in roles_of(title, pattern)
        ]
        for title, pattern in distinct
    ]
    counts, which = np.array(list(map(len, found)), np.intp), to_numpy(encoded.indices)
    ends = np.cumsum(counts)[which]
    table = np.array([part for parts in found for part in parts], object).reshape(-1, 4)
    return [np.repeat(np.arange(len(which)), counts[which]), *table[spread(ends - counts[which], ends)].T]


def _mark_contexts(units: Units, readings: Readings, grammar: Grammar) -> None:
    stage = grammar["contexts"]
    found = stage.match(units.symbol)
    says, date = stage.says(found), found.parts["date"]
    sentence, passage = np.searchsorted(units.breaks, found.anchor), units.passage
    is_brief = passage.is_brief[passage.tokens.text_of(units.start[found.anchor])]
    other_times, is_distant = other_time_dates(
        units, sentence[((says == "undecided") & ~is_brief) | (date >= 0)]
    )
    is_undecided = (says == "undecided") | ((date >= 0) & ~among(date, other_times))
    # An article that names another time is often about it, and keeps the titles of that time.
    is_elsewhen = among(sentence, np.searchsorted(units.breaks, other_times[is_distant]))
    is_elsewhen = (is_elsewhen | is_dated_by(units, found.anchor, other_times)) & ~is_brief
    says[is_undecided] = np.where(is_elsewhen[is_undecided], "past", "now")
    says[(says == "now") & _shares_a_former(units, found.anchor)] = "past"
    is_marked = says != "now"
    place = units.head[found.anchor[is_marked]]
    first, last = (np.searchsorted(readings.place, place, side) for side in ("left", "right"))
    readings.context[spread(first, last)] = np.repeat(says[is_marked], last - first)


def _shares_a_former(units: Units, titled: np.ndarray) -> np.ndarray:
    """As the second title does in "former minister and party leader X"."""
    tokens, earlier = units.passage.tokens, np.maximum(titled - 2, 0)
    shares = (units.kind[earlier] == Kind.POST) & tokens.among("and", at=units.start[titled - 1])
    shares &= tokens.among("former", "ex", at=units.start[earlier])
    return shares & ~tokens.among(*english.words("present", "coming", "beginning"), at=units.start[titled])


def _joined(units: Units, found: Matches, kind: Kind) -> Units:
    return units.joined(found.start, found.end, found.anchor, kind)
