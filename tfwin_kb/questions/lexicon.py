"""The phrases that a question may hold: general English, and each attribute's own wording."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from tfwin_kb.english.grammar import plural
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import fold
from tfwin_kb.resources import data_lines

NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_UNITS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_TEENS = [f"{stem}teenth" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")]
ORDINALS = [
    *_UNITS,
    *("tenth", "eleventh", "twelfth", *_TEENS, "twentieth"),
    *(f"twenty {unit}" for unit in _UNITS),
    *("thirtieth", "thirty first"),
]

_IRREGULAR = {
    "be": "is was are were been",
    "become": "became",
    "begin": "began begun",
    "break": "broke broken",
    "come": "came",
    "get": "got gotten",
    "give": "gave given",
    "go": "goes went gone",
    "have": "has had",
    "hold": "held",
    "lead": "led",
    "leave": "left",
    "lose": "lost",
    "make": "made",
    "rise": "rose risen",
    "run": "ran",
    "sit": "sat",
    "spend": "spent",
    "split": "split",
    "stand": "stood",
    "take": "took taken",
    "teach": "taught",
    "write": "wrote written",
}
_PREPOSITIONS = frozenset({"for", "with", "at", "to", "in", "of", "on", "over", "by"})
# An attribute with one of these nouns says who "led", or was "in charge of", its entity.
_LEADERS = re.compile(
    r"president|prime minister|premier|chancellor|king|queen|monarch|emperor|leader|ruler|head|ceo"
    r"|chief( executive)?|coach|manager|mayor|governor|chair(man|woman|person)?|director( general)?|rector"
    r"|secretary general"
)
_LEADING = {"lead_verb": ("verb",), "lead_state": ("state",), "lead_noun": ("noun",), "power": ("state",)}
# Verbs that name the start or the end of a term rather than its course.
_EDGE_VERBS = {"marry": "start", "wed": "start", "join": "start", "divorce": "end"}


class Entry(NamedTuple):
    """What a phrase means. Only a role, which is a word for some attributes, has the last four fields."""

    kind: str
    is_plural: bool = False  # for a verb, the present tense
    attributes: frozenset[str] = frozenset()
    forms: frozenset[str] = frozenset()  # noun, verb, state ("in charge") or tenure ("presidency")
    edge: str = ""
    is_general: bool = False


def phrases(attributes: Mapping[str, Attribute]) -> dict[str, Entry]:
    """Every phrase, folded as names are."""
    leaders = frozenset(
        name
        for name, each in attributes.items()
        if any(_LEADERS.fullmatch(fold(n)) for n in each.wording.nouns)
    )
    found = dict(_general())
    for phrase, entry in _general().items():
        if entry.kind in _LEADING:
            found[phrase] = Entry("role", entry.is_plural, leaders, frozenset(_LEADING[entry.kind]), "", True)
    for attribute in attributes.values():
        for kind in (attribute.entity, attribute.value):
            noun = fold(kind)
            found.setdefault(noun, Entry(kind))
            found.setdefault(plural(noun), Entry(kind, True))
    own: dict[str, Entry] = {}
    for name, attribute in attributes.items():
        for phrase, form, is_plural, edge in _wording(attribute):
            earlier = own.get(phrase) or found.get(phrase)
            if earlier and form == "verb" and earlier.kind in ("hold", "start", "end"):
                continue  # "serve" or "join" means the same for every attribute
            if not earlier or earlier.kind != "role" or (earlier.is_general and form == "noun"):
                earlier = Entry("role", is_plural, edge=edge)
            own[phrase] = earlier._replace(
                attributes=earlier.attributes | {name}, forms=earlier.forms | {form}
            )
    return found | own


def kinds() -> list[str]:
    return sorted({entry.kind for entry in _general().values()})


def _wording(attribute: Attribute) -> Iterator[tuple[str, str, bool, str]]:
    nouns = [*filter(None, map(fold, (*attribute.wording.nouns, attribute.name)))]
    for noun in nouns:
        form = "tenure" if noun != nouns[0] and noun.endswith(("cy", "ship", "age")) else "noun"
        yield from ((noun, form, False, ""), (plural(noun), form, True, ""))
        yield from ((f"{noun}ship", "tenure", False, ""), (f"{noun}ial", "tenure", False, ""))
        if len(noun) <= 3:
            yield " ".join(noun), "noun", False, ""  # C.E.O.
        if ministry := re.fullmatch(r"(\w+) minister", noun):
            for other in (f"minister of {ministry[1]}", f"minister for {ministry[1]}"):
                yield from ((other, "noun", False, ""), (plural(other), "noun", True, ""))
    for verb in filter(None, map(fold, attribute.wording.verbs or _guessed_verbs(nouns[0]))):
        head, *rest = verb.removeprefix("be ").split()
        # A preposition may stand far from its verb: "for which team did she play".
        tails = [rest, rest[:-1]] if rest and rest[-1] in _PREPOSITIONS else [rest]
        if head.endswith("ed") and rest:
            yield from ((" ".join([head, *tail]), "state", False, "") for tail in tails)
            continue
        for form, tail in product(_inflected(head), tails):
            yield " ".join([form, *tail]), "verb", form == plural(head), _EDGE_VERBS.get(head, "")


def _guessed_verbs(noun: str) -> list[str]:
    """What a "captain", an "editor" or an "owner" does, where the mapping does not say."""
    agent = re.fullmatch(r"(\w{4,}|own)[eo]r", noun)
    return [agent[1]] if agent else [noun] if noun in ("captain", "chair", "host", "coach") else []


def _inflected(verb: str) -> list[str]:
    stems = [verb.removesuffix("e")]
    if re.search("[^aeiou][aeiou][bdglmnprt]$", verb):
        stems.append(verb + verb[-1])
    pasts = _IRREGULAR.get(verb, "").split() or [re.sub("(?<![aeiou])y$", "i", stem) + "ed" for stem in stems]
    return [verb, plural(verb), *pasts, *(f"{stem}ing" for stem in stems)]


@cache
def _general() -> dict[str, Entry]:
    found = {}
    for line in data_lines(Path(__file__).with_suffix(".txt")):
        kind, _, listed = line.partition(": ")
        for pattern in listed.split(", "):
            for phrase, is_plural in _spelled_out(pattern):
                # A phrase that is listed as it stands wins over the same one made by a rule.
                if phrase == pattern or phrase not in found:
                    found[phrase] = Entry(kind, is_plural or phrase == "people")
    return found


def _spelled_out(pattern: str) -> Iterable[tuple[str, bool]]:
    for parts in product(*(part.split("|") for part in re.split(r"[()]", pattern))):
        for words in product(*map(_forms, "".join(parts).split())):
            yield " ".join(word for word, _ in words), any(is_plural for _, is_plural in words)


def _forms(word: str) -> list[tuple[str, bool]]:
    stem = word.rstrip("*+")
    if word.endswith("*"):
        return [(form, form == plural(stem)) for form in _inflected(stem)]
    return [(stem, False), (plural(stem), True)] if word.endswith("+") else [(word, False)]
