"""Whether two spellings can name one person, or one thing."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from rapidfuzz.distance import OSA

from tfwin_kb.names import LEGAL_FORMS, words
from tfwin_kb.resources import data_lines
from tfwin_kb.time.dates import WEEKDAY_NAMES


class Likeness(IntEnum):
    NONE = 0
    WEAK = 1  # a relative's name could be as close, so something else has to decide
    STRONG = 2  # the same given name and surname, give or take slips, initials and further names
    EXACT = 3


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TITLES = _set(
    "president vice minister prime premier king queen prince princess emperor sheikh sheik sir dame dr mr mrs"
    " ms gen general col colonel lt lieutenant maj major capt captain marshal rev archbishop ayatollah sen"
    " senator"
)
_PARTICLES = _set("al el de del della da das do dos di du la le van von der den bin ben ibn ould the of")
_GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr"} | {
    numeral: numeral for numeral in ("ii", "iii", "iv", "vi", "vii", "viii")
}
_DISPENSABLE = LEGAL_FORMS | _set("the co company sa se nv group club")  # in the name of a thing
# Spellings of one sound in English, French and German transcriptions.
_SOUNDS = [
    (re.compile(spellings), sound)
    for spellings, sound in (
        ("t?sch|t?ch|sh", "s"),
        ("kh|ck|c|q", "k"),
        ("ph", "f"),
        ("x", "ks"),
        ("dj|zh|dzh", "j"),
        ("ou|oo", "u"),
        ("y|ee", "i"),
        ("w", "v"),
        (r"(.)\1", r"\1"),
    )
]
_CLOSE, _LOOSE, _MOST_SLIPS = 0.75, 0.55, 3


def without_strays(name: str) -> str:
    """A name as a tagger cut it out, less the titles before it and the weekday after it."""
    parts = name.replace("_", " ").split()
    while len(parts) > 2 and parts[0].lower().rstrip(".") in _TITLES:
        del parts[0]
    if len(parts) > 2 and parts[-1].lower() in WEEKDAY_NAMES:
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
    if not likeness and len(one) == len(other) > 1:
        # The family name may stand first in one and last in the other.
        turned = (other[1:] + other[:1], other[-1:] + other[:-1])
        if any(_of_words(one, each) == Likeness.STRONG for each in turned):
            likeness = Likeness.WEAK
    return min(likeness, Likeness.WEAK) if generations[0] != generations[1] else likeness


def of_things(ours: str, theirs: str) -> Likeness:
    """For teams, companies and places, whose names are shortened: `yankees`, `Apple Inc.`."""
    if _joined(ours) == _joined(theirs) != "":
        return Likeness.EXACT
    one, other = ([word for word in words(name) if word not in _DISPENSABLE] for name in (ours, theirs))
    if len(one) == len(other) > 0 and min(map(_likeness, one, other)) >= _CLOSE:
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
    matched = [(one[mine], other[theirs], score) for mine, theirs, score in pairs]
    scores = [score for *both, score in matched if min(map(len, both)) > 1]  # of whole words, not initials
    if len(pairs) < 2 or max(scores, default=0) < _CLOSE or sum(score < _CLOSE for score in scores) > 1:
        return Likeness.NONE
    edges = [(-1, -1), *((mine, theirs) for mine, theirs, _ in pairs), (len(one), len(other))]
    gaps = [(after[0] - before[0] - 1, after[1] - before[1] - 1) for before, after in pairwise(edges)]
    leading, further = any(gaps[0]), [len(name) > len(pairs) for name in (one, other)]
    first_is_initial, last_is_initial = (min(map(len, matched[place][:2])) == 1 for place in (0, -1))
    # Different words at the same place mark two people, and "George Walker" is not "George W. Bush".
    if any(map(all, gaps)) or last_is_initial or (first_is_initial and leading):
        return Likeness.NONE
    if all(further):
        # "Carlos Flores Facussé" may be "Carlos Roberto Flores", but Kim Jong-il is not Kim Il-sung.
        solid = not leading and all(score == 1 and len(word) > 3 for word, _, score in matched)
        return Likeness.WEAK if solid else Likeness.NONE
    if min(scores) < _CLOSE:
        whole_words = {sum(len(word) > 1 for word in name) for name in (one, other)}
        return Likeness.WEAK if len(whole_words) == 1 else Likeness.NONE
    # "George W. Bush" is not surely "George H. W. Bush", but "George H. Bush" is.
    skips_a_middle_name = len(pairs) > 2 and any(gaps[1])
    return Likeness.WEAK if leading or skips_a_middle_name or len(scores) < 2 else Likeness.STRONG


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
    if long == f"{short}a" or (short[:-1] == long[:-1] and {short[-1], long[-1]} == {"a", "o"}):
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
    # Long names share their endings: Kavelashvili and Saakashvili.
    few_slips = score >= _CLOSE or OSA.distance(sound(one), sound(other)) <= _MOST_SLIPS
    return score if score >= _LOOSE and few_slips else 0


@cache
def _familiar_forms() -> dict[str, frozenset[int]]:
    groups: dict[str, frozenset[int]] = {}
    for number, line in enumerate(data_lines(Path(__file__).with_name("given_names.txt"))):
        for name in line.split():
            groups[name] = groups.get(name, frozenset()) | {number}
    return groups
