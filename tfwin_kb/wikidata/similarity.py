"""Whether two spellings can name one person, or one thing."""

import re
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

from rapidfuzz.distance import OSA

from tfwin_kb.names import words


class Likeness(IntEnum):
    NONE = 0
    WEAK = 1  # a relative's name could be as close, so something else has to decide
    STRONG = 2  # the same given name and surname, give or take slips, initials and further names
    EXACT = 3


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TITLES = _set(
    "president vice minister prime premier king queen prince princess emperor sheikh sheik sir dame dr mr mrs ms"
    " gen general col colonel lt lieutenant maj major capt captain marshal rev archbishop ayatollah sen senator"
)
_WEEKDAYS = _set("monday tuesday wednesday thursday friday saturday sunday")
_PARTICLES = _set("al el de del della da das do dos di du la le van von der den bin ben ibn ould the of")
_GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr"} | {
    numeral: numeral for numeral in ("ii", "iii", "iv", "vi", "vii", "viii")
}
_LEGAL_FORMS = _set("the inc corp corporation co company ltd plc llc ag sa se nv group fc cf afc club")
# Spellings of one sound in English, French and German transcriptions.
_SOUNDS = [
    (re.compile(spellings), sound)
    for spellings, sound in (
        ("t?sch|t?ch|sh", "s"),
        ("kh|ck|c|q", "k"),
        ("ph", "f"),
        ("dj|zh|dzh", "j"),
        ("ou|oo", "u"),
        ("y|ee", "i"),
        ("w", "v"),
        (r"(.)\1", r"\1"),
    )
]
_CLOSE, _LOOSE = 0.75, 0.55


def without_strays(name: str) -> str:
    """A name as a tagger cut it out, less the titles before it and the weekday after it."""
    parts = name.replace("_", " ").split()
    while len(parts) > 2 and parts[0].lower().rstrip(".") in _TITLES:
        del parts[0]
    if len(parts) > 2 and parts[-1].lower() in _WEEKDAYS:
        del parts[-1]
    return " ".join(parts)


@lru_cache(maxsize=2**16)
def significant_words(name: str) -> tuple[str, ...]:
    """The words that tell people apart, with initials and without a generation."""
    kept = [word for word in words(without_strays(name)) if word not in _GENERATIONS]
    return tuple([word for word in kept if word not in _PARTICLES] or kept)


@lru_cache(maxsize=2**16)
def sound(word: str) -> str:
    for spellings, plain in _SOUNDS:
        word = spellings.sub(plain, word)
    return word


def of_people(ours: str, theirs: str) -> Likeness:
    if _joined(ours) == _joined(theirs) != "":
        return Likeness.EXACT
    generations = [
        {_GENERATIONS[word] for word in words(name)[1:] if word in _GENERATIONS} for name in (ours, theirs)
    ]
    one, other = significant_words(ours), significant_words(theirs)
    if not one or not other or (all(generations) and generations[0] != generations[1]):
        return Likeness.NONE
    likeness = _of_words(one, other)
    if (
        not likeness and len(one) == len(other) > 1
    ):  # the family name stands first in one and last in the other
        turned = (other[1:] + other[:1], other[-1:] + other[:-1])
        likeness = min(Likeness.WEAK, max(_of_words(one, each) for each in turned))
    return min(likeness, Likeness.WEAK) if generations[0] != generations[1] else likeness


def of_things(ours: str, theirs: str) -> Likeness:
    """For teams, companies and places, whose names are shortened: `yankees`, `Apple Inc.`."""
    if _joined(ours) == _joined(theirs) != "":
        return Likeness.EXACT
    one, other = ([word for word in words(name) if word not in _LEGAL_FORMS] for name in (ours, theirs))
    if (
        one
        and len(one) == len(other)
        and all(_likeness(*pair) >= _CLOSE for pair in zip(one, other, strict=True))
    ):
        return Likeness.STRONG
    return Likeness.WEAK if one and set(one) < set(other) else Likeness.NONE


@lru_cache(maxsize=2**16)
def _joined(name: str) -> str:
    return "".join(words(without_strays(name)))


def _of_words(one: tuple[str, ...], other: tuple[str, ...]) -> Likeness:
    if "".join(one) == "".join(other):
        return Likeness.STRONG
    if len(one) == 1 or len(other) == 1:
        (single,), full = sorted((one, other), key=len)
        return Likeness.WEAK if len(single) > 2 and _likeness(single, full[-1]) >= _CLOSE else Likeness.NONE
    pairs = _aligned(one, other)
    named = [score for mine, theirs, score in pairs if len(one[mine]) > 1 and len(other[theirs]) > 1]
    if len(pairs) < 2 or max(named, default=0) < _CLOSE or sum(score < _CLOSE for score in named) > 1:
        return Likeness.NONE
    # Words that the two names have at the same place, and that differ, mark two people.
    edges = [(-1, -1), *((mine, theirs) for mine, theirs, _ in pairs), (len(one), len(other))]
    gaps = [(b[0] - a[0] - 1, b[1] - a[1] - 1) for a, b in zip(edges, edges[1:], strict=False)]
    if any(all(gap) for gap in gaps):
        return Likeness.NONE
    mine, theirs, _ = pairs[-1]
    if min(len(one[mine]), len(other[theirs])) == 1:
        return Likeness.NONE  # "George Walker" is not "George W. Bush"
    sure = len(named) > 1 and min(named) >= _CLOSE and not any(gaps[0])
    # "George W. Bush" is not surely "George H. W. Bush", but "George H. Bush" is.
    sure &= len(pairs) < 3 or not any(gaps[1])
    sure &= len(pairs) == min(len(one), len(other))
    return Likeness.STRONG if sure else Likeness.WEAK


def _aligned(one: tuple[str, ...], other: tuple[str, ...]) -> list[tuple[int, int, float]]:
    """The pairs of like words, in order, whose likeness adds up to most."""
    best: list[tuple[float, list[tuple[int, int, float]]]] = [(0, [])] * (len(other) + 1)
    for mine, word in enumerate(one):
        above, best = best, best[:1]
        for theirs, other_word in enumerate(other):
            options = [above[theirs + 1], best[theirs]]
            if score := _likeness(word, other_word):
                total, pairs = above[theirs]
                options.append((total + score, [*pairs, (mine, theirs, score)]))
            best.append(max(options, key=lambda option: option[0]))
    return best[-1][1]


@lru_cache(maxsize=2**16)
def _likeness(one: str, other: str) -> float:
    """From 0 for two different words to 1 for the same."""
    short, long = sorted((one, other), key=len)
    if short == long:
        return 1
    if len(short) == 1:
        return _LOOSE if long.startswith(short) else 0
    if short.rstrip("aeo") == long.rstrip("aeo") and short.endswith("a") != long.endswith("a"):
        return 0  # Maria and Mario, Ivanova and Ivanov
    if _familiar_forms().get(one, frozenset()) & _familiar_forms().get(other, frozenset()):
        return _CLOSE
    if len(short) < 4:
        return _LOOSE if sound(one) == sound(other) or (len(short) == 3 and long[:-1] == short) else 0
    score = max(
        OSA.normalized_similarity(one, other), 0.95 * OSA.normalized_similarity(sound(one), sound(other))
    )
    if len(short) == 4 and sound(one) != sound(other):  # Bush and Rush, Joan and John
        score = min(score, _LOOSE) if score >= _CLOSE else 0
    return score if score >= _LOOSE else 0


@lru_cache(maxsize=1)
def _familiar_forms() -> dict[str, frozenset[int]]:
    lines = Path(__file__).with_name("given_names.txt").read_text("utf-8").splitlines()
    groups: dict[str, frozenset[int]] = {}
    for number, line in enumerate(lines[1:]):
        for name in line.split():
            groups[name] = groups.get(name, frozenset()) | {number}
    return groups
