"""The known words that a typed word may be a slip for."""

from collections.abc import Iterator, Sequence
from functools import cache

from tfwin_kb.names import countries
from tfwin_kb.names.folding import words

_MOST_NEAR = 8
_LONG_WORD = 9  # letters, from which two slips are allowed


def allowed_slips(text: str) -> int:
    return 1 + (len(text) >= _LONG_WORD)


def near_words(word: str, known: Sequence[str], limit: int | None = _MOST_NEAR) -> dict[str, int]:
    """The nearest other words, each with its number of slips."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if not word.isalpha():
        return {}
    close = process.extract(word, known, scorer=OSA.distance, score_cutoff=allowed_slips(word), limit=None)
    ranked = sorted({(int(slips), other) for other, slips, _ in close if slips})
    return {other: slips for slips, other in ranked[:limit]}


def is_likely_slip(word: str, other: str, is_alone: bool, is_last: bool) -> bool:
    """Whether an answer may rest on reading `word` as `other`."""
    if len(word) < 3 or word[0] != other[0]:
        return False
    if sorted(word) == sorted(other):
        return True
    if is_alone:  # short names are too like each other: Bush and Busch, Imran and Iran
        is_swap = len(word) == len(other) and other not in country_words()
        return set(word) == set(other) or min(len(word), len(other)) >= 5 + is_swap
    # Maria is not Mario, nor Daniela Daniel.
    is_other_gender = not is_last and word.rstrip("aoe") == other.rstrip("aoe")
    return len(word) >= 4 and not is_other_gender


def respellings(options: Sequence[dict[str, int]], budget: int) -> Iterator[tuple[list[str], int]]:
    """Each choice of one word for every place, with its slips, that stays within the budget."""
    if not options:
        yield [], 0
        return
    for word, slips in options[0].items():
        if slips <= budget:
            for rest, more in respellings(options[1:], budget - slips):
                yield [word, *rest], slips + more


@cache
def country_words() -> frozenset[str]:
    return frozenset(
        words(" ".join(each for name in countries.names() for each in countries.spellings(name)))
    )
