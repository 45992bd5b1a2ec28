"""What a pattern's own words say of its value, before anything is learned."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from tfwin_kb import english, patterns, tables


class Says(IntEnum):
    """What an observation says of its value at its time."""

    HOLDS = 0
    HELD = 1  # "former"
    WILL_HOLD = 2  # "elect"
    SEEKS = 3  # "candidate", or only supposed
    BEGINS = 4
    ENDS = 5
    RECALLED = 6  # held the office, but the sentence does not say whether that is over
    OTHER = 7  # has another role, or none that the words show


class Wording(NamedTuple):
    says: Says
    event: str  # one of `tables.EVENTS` if a word hints at it, or one of those below; else empty


# Titles that put a boundary near their time without reporting it.
NEW, COMING, OUTGOING = "new", "coming", "outgoing"
LASTING = "lasting"  # "has ruled": the date beside it is a start, and the term ran when that was written
EVENTS = ("", *tables.EVENTS, NEW, COMING, OUTGOING, LASTING)

_MARK = re.compile(r"\[\w+\]")
_TOKEN = re.compile(rf"\$\w+|-[lr]rb-|{_MARK.pattern}|'s\b|\w+|[^\w\s-]")
_CUES = ("seeking", "past", "coming", "then", "ordinal", "beginning", "chosen", "ending")
_TITLE_WORDS = ("title", "title_part", "portfolio", "qualifier", "body", "other_role")
# What may stand between an entity, a title and a value, and leave the title theirs.
_LINKS = frozenset({"'s", "'", ",", "of", "the", "a", "as", "is", "was", "has", "been", "who", "in", "-lrb-"})


@lru_cache(maxsize=1 << 16)
def tokens_of(pattern: str) -> tuple[str, ...]:
    # The TFWIN authors write an ordinal as a number.
    return tuple(_TOKEN.findall(pattern.replace("$digit", "$ordinal")))


def is_placed(pattern: str) -> bool:
    """Whether the entity comes from beyond the sentence, which the pattern marks as in `[document]`."""
    return _MARK.search(pattern) is not None


@lru_cache(maxsize=1 << 16)
def read_wording(pattern: str, role: str, is_read: bool) -> Wording:
    """The words of the role are no cues. Verbs count only if no reader has judged them in their sentence."""
    tokens = tokens_of(pattern)
    cues = english.words(*_CUES).intersection([*tokens, *map(" ".join, pairwise(tokens))])
    cues = cues.difference(role.split())
    return _read_cues(cues, None if is_read else _read_verbs(tokens, role, cues))


@lru_cache(maxsize=1 << 12)
def _read_cues(cues: frozenset[str], by_verbs: Wording | None) -> Wording:
    """Most patterns have the same few cues, or none."""
    for name, reading in (
        ("seeking", Wording(Says.SEEKS, "")),
        ("past", Wording(Says.HELD, "")),
        ("coming", Wording(Says.WILL_HOLD, COMING)),
        ("then", Wording(Says.RECALLED, "")),
    ):
        if cues & english.words(name):
            return reading
    if by_verbs:
        return by_verbs
    if cues & english.words("ordinal"):
        return Wording(Says.RECALLED, "")
    qualifiers = cues & english.words("qualifier")
    if qualifiers & english.words("beginning"):
        return Wording(Says.HOLDS, NEW)
    return Wording(Says.HOLDS, OUTGOING if qualifiers & english.words("ending") else "")


def _read_verbs(tokens: tuple[str, ...], role: str, cues: frozenset[str]) -> Wording | None:
    if any(word == "has" and _is_participle(following) for word, following in pairwise(tokens)):
        return Wording(Says.BEGINS, LASTING)
    before_title = {word for word, following in pairwise(tokens) if following in role}
    verbs = cues - english.words("qualifier") | cues & {"elected", "appointed"} - before_title
    for name, event in (("ending", "leaves"), ("chosen", "elected"), ("beginning", "takes_office")):
        if verbs & english.words(name):
            return Wording(Says.ENDS if name == "ending" else Says.BEGINS, event)
    return None


def _is_participle(word: str) -> bool:
    return word.endswith("ed") or word in english.spellings("irregular")


def role_in(pattern: str) -> str:
    """The title that a pattern plainly gives its value at its entity, for observations without a role."""
    tokens = tokens_of(pattern)
    slots = [place for place, token in enumerate(tokens) if patterns.is_mention(token) and token.isupper()]
    if len(slots) != 2 or english.words("title").isdisjoint(tokens):
        return ""
    left, right = slots
    for start, end in _titles(tokens):
        # A title stands between the two, or just outside them: "president X of Y", "X, Y's president".
        rest = tokens[min(end, left + 1) : max(start, right)] if start > right or end <= left else None
        if rest is None:
            rest = tokens[left + 1 : start] + tokens[end:right]
        else:
            rest = tuple(token for place, token in enumerate(rest, min(end, left + 1)) if place not in slots)
            if tokens[end : end + 1] and start > right and patterns.is_mention(tokens[end]):
                continue  # the title of the next name
            if end <= left and tokens[start - 1 : start] and patterns.is_mention(tokens[start - 1]):
                continue  # "$organization president X of Y"
        if _plain_words().issuperset(rest):
            return english.role(" ".join(tokens[start:end]))
    return ""


def _titles(tokens: tuple[str, ...]) -> list[tuple[int, int]]:
    """The stretches of words that make up a title, as in "former minister of finance"."""
    parts = [token in english.words(*_TITLE_WORDS) or token == "$ordinal" for token in tokens]
    for place in range(1, len(tokens) - 1):
        if tokens[place] in ("of", "for") and tokens[place + 1] in english.words("portfolio", "body"):
            parts[place] = parts[place - 1]
    stretches = [list(places) for inside, places in groupby(range(len(tokens)), parts.__getitem__) if inside]
    return [
        (places[0], places[-1] + 1)
        for places in stretches
        if any(tokens[place] in english.words("title") for place in places)
    ]


@cache
def _plain_words() -> frozenset[str]:
    return _LINKS | english.words("ending", "chosen", "beginning")
