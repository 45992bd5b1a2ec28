"""Whether two spellings can name one company, team, agency or place."""

import re
from functools import lru_cache

from tfwin_kb.names import countries
from tfwin_kb.names.degrees import Likeness
from tfwin_kb.names.folding import fold, words
from tfwin_kb.names.spelling import CLOSE, distance, sound, word_likeness
from tfwin_kb.names.vocabulary import CONNECTIVES, GROUP_WORDS, LEGAL_FORMS

Words = tuple[str, ...]

_LAST_WORD = re.compile(r"(?:,|[ _]&|[ _]and|[ _]of)?[ _]([^\s_]+)$")
_DOTTED = re.compile(r"(?<![^\W_])(?:[^\W\d_]\. ?)+[^\W\d_](?![^\W_])")
_POSSESSIVE = re.compile(r"['’](?=s\b)")
_CLUB_FORMS = ("fc", "afc")  # these stand in front too
_SURELY_A_SLIP = 8  # letters; shorter names one letter apart are often two bodies
_LONGEST_ABBREVIATION = 9  # letters


@lru_cache(maxsize=2**16)
def without_legal_form(name: str) -> str:
    """`Acme & Co., Ltd.` gives `Acme`."""
    while (last := _LAST_WORD.search(name)) and last.start() and "".join(words(last[1])) in LEGAL_FORMS:
        name = name[: last.start()]
    return name


@lru_cache(maxsize=2**16)
def core(name: str) -> Words:
    """The words of a body's name that it cannot lack. `J.P. Morgan & Co.` gives `jp morgan`."""
    plain = _POSSESSIVE.sub("", name)
    if "." in plain:  # the search is slow, and few names have one
        plain = _DOTTED.sub(lambda letters: "".join(words(letters[0])), plain)
    every = words(plain)
    kept = [word for word in every if word not in ("the", "and")] or every
    while len(kept) > 1 and (kept[-1] in LEGAL_FORMS or kept[-1] in GROUP_WORDS):
        kept.pop()
    return tuple(kept[1:] if len(kept) > 1 and kept[0] in _CLUB_FORMS else kept)


@lru_cache(maxsize=2**16)
def acronyms(name: str) -> frozenset[str]:
    """The folded initials under which a name of several words may go: `fbi` and `fboi`."""
    every, kept = words(name), core(name)
    forms = (kept, every, words(without_legal_form(name)))
    spelled = [form for each in forms for form in (each, [word for word in each if word not in CONNECTIVES])]
    return frozenset("".join(word[0] for word in each) for each in spelled if len(each) > 1)


def of_bodies(ours: str, theirs: str) -> Likeness:
    if "".join(words(ours)) == "".join(words(theirs)) != "":
        return Likeness.EXACT
    one, other = core(ours), core(theirs)
    if not one or not other:
        return Likeness.NONE
    if spelled := _of_spellings(one, other):
        return spelled
    is_short_form = set(one) < set(other) or set(other) < set(one)
    is_acronym = "".join(one) in acronyms(theirs) or "".join(other) in acronyms(ours)
    return Likeness.WEAK if is_short_form or is_acronym else Likeness.NONE


def of_places(ours: str, theirs: str) -> Likeness:
    one, other = countries.meanings(ours), countries.meanings(theirs)
    if fold(ours) == fold(theirs) or not (one or other):
        return of_bodies(ours, theirs)
    if not one or not other:  # Mexico is not New Mexico
        return _of_spellings(core(ours), core(theirs))
    if set(one).isdisjoint(other):
        return Likeness.NONE
    return Likeness.STRONG if len(one) == len(other) == 1 else Likeness.WEAK


def _of_spellings(one: Words, other: Words) -> Likeness:
    if "".join(one) == "".join(other):
        return Likeness.STRONG
    if len(one) != len(other):
        return Likeness.NONE
    differing = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    if any(word_likeness(*pair) < CLOSE or not "".join(pair).isalpha() for pair in differing):
        return Likeness.NONE
    sure = all(sound(a) == sound(b) or _is_one_slip(a, b) for a, b in differing)
    return Likeness.STRONG if sure else Likeness.WEAK


def _is_one_slip(one: str, other: str) -> bool:
    return min(len(one), len(other)) >= _SURELY_A_SLIP and distance(one, other) == 1


def spells_out(full: str, short: str) -> bool:
    """Whether one name is the other with more words, or its acronym or abbreviation written out."""
    long, brief = core(full), core(short)
    letters = "".join(brief)
    if not brief or len("".join(long)) <= len(letters):
        return False
    if set(brief) < set(long) or "".join(long).startswith(letters):
        return True
    return len(letters) <= _LONGEST_ABBREVIATION and len(brief) <= 2 and _abbreviates(letters, words(full))


def may_shorten_body(one: str, other: str) -> bool:
    """Whether two names have enough in common for a shared holder to make them one body's."""
    return spells_out(one, other) or spells_out(other, one) or bool(_of_spellings(core(one), core(other)))


def _abbreviates(letters: str, full: list[str]) -> bool:
    """BofA, VW, SocGen: the letters stand in this order in the name, which they start."""
    rest = iter("".join(full[1:] if full[0] == "the" else full))
    return len(letters) > 1 and letters[0] == next(rest, "") and all(letter in rest for letter in letters[1:])
