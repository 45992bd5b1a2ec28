"""One holder under several spellings: `woodrow_t._wilson` and `thomas_woodrow_wilson`.

Names are compared only within one entity. Relatives must stay apart, so a spelling joins another only if
one name could be a short form or a slip of the other, the two are mentioned in the same years, and it
could not as well be a third person's.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

from tfwin_kb import names
from tfwin_kb.inference.groups import starts_run

_GENERATIONS = frozenset({"jr", "junior", "sr", "senior", "ii", "iii", "iv", "v", "vi", "vii", "viii"})
_DESCENT = frozenset({"bin", "bint", "binti", "ibn", "ould"})
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_NEAR_YEARS = 4
_LEAST_NEAR_SHARE = 0.5
_LARGEST_BLOCK = 40  # names that share a key; beyond it the key says nothing

Name = tuple[str, ...]


def merge_spellings(observations: pd.DataFrame) -> np.ndarray:
    """For each of a problem's observations, the code of the commonest spelling of its value."""
    entity, value = (observations[name].cat.codes.to_numpy() for name in ("entity", "value"))
    year, count = observations["year"].to_numpy(), observations["count"].to_numpy()
    firsts = np.flatnonzero(starts_run(entity, value))
    limits = np.append(firsts, len(value))
    mentions = np.add.reduceat(count, firsts)
    spelled = [names.words(name) for name in observations["value"].cat.categories.tolist()]
    split = [_undoubled(name) for name in spelled]
    words = [split[code] for code in value[firsts].tolist()]

    def contemporaries(rarer: int, commoner: int) -> bool:
        mine, theirs = (slice(limits[pair], limits[pair + 1]) for pair in (rarer, commoner))
        return _are_contemporaries(year[mine], count[mine], year[theirs], count[theirs])

    alike = defaultdict(set)
    for one, other in _blocked(entity[firsts], value[firsts], split):
        if could_be_one(words[one], words[other]):
            rarer, commoner = sorted((one, other), key=lambda pair: (mentions[pair], -pair))
            if words[one] == words[other] or contemporaries(rarer, commoner):
                alike[one].add(other)
                alike[other].add(one)

    holder = _clustered(alike, words, mentions)

    # Spellings that differ only in case, accents or punctuation are one value under every entity.
    plain = pd.factorize(np.array([" ".join(name) or code for code, name in enumerate(spelled)], object))[0]
    ranked = np.lexsort((-np.bincount(value[firsts], mentions), plain))
    commonest = ranked[starts_run(plain[ranked])][plain]
    return np.repeat(commonest[value[firsts][holder]], np.diff(limits))


def _undoubled(words: Sequence[str]) -> Name:
    """Transliterations double letters freely: Mohamed is Mohammed."""
    return tuple(word if word in _GENERATIONS else _DOUBLED.sub("", word) for word in words)


def _clustered(alike: dict[int, set[int]], words: list[Name], mentions: np.ndarray) -> np.ndarray:
    """For each pair, the commonest of its cluster. A name joins a cluster only if it fits every member."""
    # A short form that fits two people belongs to neither.
    ambiguous = {
        pair
        for pair, others in alike.items()
        for one, other in combinations(others, 2)
        if min(len(words[one]), len(words[other])) > len(words[pair])
        and not could_be_one(words[one], words[other])
    }
    holder = np.arange(len(words))
    members: dict[int, list[int]] = {}
    for pair in sorted(alike, key=lambda pair: (-mentions[pair], pair)):
        fitting = [
            head
            for head in {int(holder[other]) for other in alike[pair]} & members.keys()
            if words[pair] == words[head]
            or (
                ambiguous.isdisjoint((pair, head))
                and all(could_be_one(words[pair], words[other]) for other in members[head])
            )
        ]
        if len(fitting) == 1:
            holder[pair] = fitting[0]
        members.setdefault(int(holder[pair]), []).append(pair)
    return holder


def could_be_one(one: Name, other: Name) -> bool:
    """Whether two names, as words, could be the same person's."""
    if "".join(one) == "".join(other):
        return bool(one)
    if _GENERATIONS.intersection(one[1:]) != _GENERATIONS.intersection(other[1:]) or ("mrs" in one) != (
        "mrs" in other
    ):
        return False
    short, long = sorted((one, other), key=lambda name: (len(name), len("".join(name))))
    if not short or _names_the_father(short, long):
        return False
    # Whoever writes middle initials writes them all: George W. Bush is not George H. W. Bush.
    if (
        2 < len(short) < len(long)
        and short[0] == long[0]
        and short[-1] == long[-1]
        and min(map(len, short + long)) == 1
    ):
        return False
    unused, whole, slips = list(long), 0, 0
    for word in sorted(short, key=len, reverse=True):
        match = next(
            (each for fits in (str.__eq__, _is_slip, _is_initial) for each in unused if fits(word, each)),
            None,
        )
        if match is None:
            return False
        unused.remove(match)
        whole += min(len(word), len(match)) > 1 and word not in _GENERATIONS
        slips += word != match and min(len(word), len(match)) > 1
    return whole >= 2 and slips < whole


def _names_the_father(short: Name, long: Name) -> bool:
    """`Hamad bin Khalifa` is all in `Tamim bin Hamad bin Khalifa`, but does not start with his own name."""
    own = next((long[:place] for place, word in enumerate(long) if place and word in _DESCENT), None)
    if own is None or short[0] in _DESCENT:
        return False
    return not any(short[0] == word or _is_slip(short[0], word) for word in own)


def _is_slip(word: str, other: str) -> bool:
    """A typing slip or another transliteration. The last letter must agree: it tells wife from husband."""
    if {word, other} == {"al", "el"}:
        return True
    length = min(len(word), len(other))
    same_ending = word[-1] == other[-1] or {word[-1], other[-1]} == {"i", "y"}
    return length >= 5 and same_ending and OSA.distance(word, other) <= 1 + (length >= 8)


def _is_initial(word: str, other: str) -> bool:
    return word == other[0] or other == word[0]


def _are_contemporaries(
    years: np.ndarray, counts: np.ndarray, other_years: np.ndarray, other_counts: np.ndarray
) -> bool:
    """Whether most mentions of one name are near the bulk of the other's. Years are sorted; 0 is none."""
    counts, other_counts = counts * (years != 0), other_counts * (other_years != 0)
    if not counts.any() or not other_counts.any():
        return True
    so_far = np.cumsum(other_counts)
    first, last = other_years[np.searchsorted(so_far, [0.1 * so_far[-1], 0.9 * so_far[-1]])]
    near = (years >= first - _NEAR_YEARS) & (years <= last + _NEAR_YEARS)
    return bool(counts[near].sum() >= _LEAST_NEAR_SHARE * counts.sum())


def _blocked(entity: np.ndarray, value: np.ndarray, split: list[Name]) -> Iterator[tuple[int, int]]:
    """The pairs of one entity that are worth comparing: their names share a key."""
    numbers: dict[str, int] = {}
    keys = np.array([[numbers.setdefault(key, len(numbers)) for key in _keys(name)] for name in split])
    blocks = (entity.astype("int64")[:, None] * len(numbers) + keys[value]).ravel()
    order = np.argsort(blocks, kind="stable")
    pairs, firsts = order // keys.shape[1], np.flatnonzero(starts_run(blocks[order]))
    sizes = np.diff(firsts, append=len(order))
    shared = (sizes > 1) & (sizes <= _LARGEST_BLOCK)
    found: set[tuple[int, int]] = set()
    for first, size in zip(firsts[shared].tolist(), sizes[shared].tolist(), strict=True):
        found.update(combinations(pairs[first : first + size].tolist(), 2))
    yield from (both for both in found if both[0] != both[1])


def _keys(name: Name) -> tuple[str, str, str]:
    """The last word, the start of the name, and the first word with the last one's initial."""
    first, *rest = [word for word in name if word not in _GENERATIONS] or [""]
    last = rest[-1] if rest else first
    return last, f"{first} {rest[0][:1] if rest else ''}", f"{first} {last[:1]}"
