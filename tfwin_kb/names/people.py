"""Whether two spellings can name one person."""

from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from tfwin_kb import english
from tfwin_kb.names.degrees import Likeness
from tfwin_kb.names.folding import fold, words
from tfwin_kb.names.spelling import (
    CLOSE,
    distance,
    full_forms,
    given_name_likeness,
    is_rare_nickname,
    skeleton,
    word_likeness,
)
from tfwin_kb.names.vocabulary import DESCENT, GENERATION_OF, PARTICLES, STYLES_OF_ADDRESS, TITLES_IN_NAMES
from tfwin_kb.time.dates import WEEKDAY_NAMES

Words = tuple[str, ...]
_Pair = tuple[int, int, float]  # the places of two like words, and their likeness

_LONGEST_NAME = 12  # words; a longer text is like nothing but itself


class PersonName(NamedTuple):
    joined: str  # all its letters
    words: Words  # those that tell people apart, initials included
    generation: str  # "jr", "iii" or empty
    own: Words  # what stands before "bin", if the name gives the father's
    is_wife: bool  # "Mrs. John Smith"


def without_strays(name: str) -> str:
    """A name as a tagger cut it out, less the titles before it and the weekday after it."""
    parts = name.replace("_", " ").split()
    while len(parts) > 2 and is_title(fold(parts[0])):
        del parts[0]
    if len(parts) > 2 and parts[-1].lower() in WEEKDAY_NAMES:
        del parts[-1]
    return " ".join(parts)


def is_title(word: str) -> bool:
    return word in _titles()


@cache
def _titles() -> frozenset[str]:
    listed = english.words("office", "rank", "honorific", "title_part", "past")
    return (listed | STYLES_OF_ADDRESS | {"prof", "rep", "rev"}) - TITLES_IN_NAMES


@cache
def _marks() -> frozenset[str]:
    """The words that most names lack."""
    return _titles().union(PARTICLES, GENERATION_OF, WEEKDAY_NAMES)


def _words(name: str) -> Words:
    return tuple(words(name.replace("'", "").replace("’", "")))  # Yar'Adua and Jun'ichirō are one word each


@lru_cache(maxsize=2**16)
def parse(name: str) -> PersonName:
    if _marks().isdisjoint(every := _words(name)):
        return PersonName("".join(every), every, "", (), False)
    every = _words(without_strays(name))
    generation = " ".join(GENERATION_OF[word] for word in every[1:] if word in GENERATION_OF)
    kept = [*every[:1], *(word for word in every[1:] if word not in GENERATION_OF)]
    # "Al" and "Ben" are given names where they open a name of two words, and "Do" is a surname at the end.
    last = len(kept) - 1
    telling = [
        word
        for place, word in enumerate(kept)
        if word not in PARTICLES or len(word) == 1 or place == last or (place == 0 and word in ("al", "ben"))
    ]
    father = next((place for place, word in enumerate(kept) if place and word in DESCENT), 0)
    is_wife = name[:3].lower() == "mrs" and words(name)[0] == "mrs"
    return PersonName("".join(every), tuple(telling), generation, tuple(kept[:father]), is_wife)


@lru_cache(maxsize=2**18)
def significant_words(name: str) -> Words:
    """The words that tell people apart, with initials and without particles or a generation."""
    return every if _marks().isdisjoint(every := _words(name)) else parse(name).words


@lru_cache(maxsize=2**14)
def of_people(ours: str, theirs: str) -> Likeness:
    one, other = sorted((parse(ours), parse(theirs)))
    if not one.words or not other.words:
        return Likeness.NONE
    most = Likeness.WEAK if one.is_wife != other.is_wife else Likeness.EXACT
    if one.joined == other.joined:
        return most
    if one.generation != other.generation:
        most = Likeness.NONE if one.generation and other.generation else Likeness.WEAK
    if not most or max(len(one.words), len(other.words)) > _LONGEST_NAME:
        return Likeness.NONE
    if (
        _have_little_in_common(one.words, other.words)
        or _names_the_father(one, other)
        or _names_the_father(other, one)
    ):
        return Likeness.NONE
    return min(most, _of_words(one.words, other.words) or _of_rearranged(one.words, other.words))


def _have_little_in_common(one: Words, other: Words) -> bool:
    """A quick answer for the commonest case: two names of two words that share only one."""
    if len(one) != 2 or len(other) != 2:
        return False
    is_turned = word_likeness(one[0], other[1]) and word_likeness(one[1], other[0])
    return not is_turned and not word_likeness(one[1], other[1])


def _names_the_father(short: PersonName, long: PersonName) -> bool:
    """`Hamad bin Khalifa` is all in `Tamim bin Hamad bin Khalifa`, but does not start with his own name."""
    if not long.own or not 1 < len(short.words) < len(long.words):
        return False
    first = short.words[0]
    is_own = any(word_likeness(first, word) for word in long.own) or first == "".join(long.own)
    return not is_own and (bool(short.own) or first in long.words)


def _of_rearranged(one: Words, other: Words) -> Likeness:
    """Names that differ in more than their words' spelling."""
    if min(len(one), len(other)) < 2:
        return Likeness.NONE
    if one[1:] == other[1:] and is_rare_nickname(one[0], other[0]):
        return Likeness.WEAK
    if len(one) == len(other):
        # The family name may stand first in one and last in the other.
        turned = {other[1:] + other[:1], other[-1:] + other[:-1]}
        if any(_of_words(one, each) == Likeness.STRONG for each in turned):
            return Likeness.WEAK
    closed, other_closed = _closed_up(one, other), _closed_up(other, one)
    return _of_words(closed, other_closed) if (closed, other_closed) != (one, other) else Likeness.NONE


def _closed_up(name: Words, other: Words) -> Words:
    """With two words as one where the other name writes them so: Abdel Aziz, Abdulaziz."""
    for place, (first, second) in enumerate(pairwise(name)):
        both = first + second
        margin = min(len(first), len(second))
        for word in other:
            if abs(len(both) - len(word)) < margin and word_likeness(both, word) > CLOSE:
                return (*name[:place], both, *name[place + 2 :])
    return name


def _of_words(one: Words, other: Words) -> Likeness:
    if "".join(one) == "".join(other):
        return Likeness.STRONG
    if len(one) == 1 or len(other) == 1:
        # Any word may be the one that a person goes by: Hu Jintao, Luiz Inácio Lula da Silva.
        (single,), full = sorted((one, other), key=len)
        fits = len(single) > 1 and (single in full or word_likeness(single, full[-1]) >= CLOSE)
        return Likeness.WEAK if fits else Likeness.NONE
    if len(pairs := _aligned(one, other)) < 2:
        return Likeness.NONE
    matched = [(one[mine], other[theirs], score) for mine, theirs, score in pairs]
    scores = [score for *both, score in matched if min(map(len, both)) > 1]  # of whole words, not initials
    if max(scores, default=0) < CLOSE or sum(score < CLOSE for score in scores) > 1:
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
    if min(scores) < CLOSE:
        whole_words = {sum(len(word) > 1 for word in name) for name in (one, other)}
        return Likeness.WEAK if len(whole_words) == 1 else Likeness.NONE
    # "George W. Bush" is not surely "George H. W. Bush", but "George H. Bush" is.
    skips_a_middle_name = len(pairs) > 2 and any(gaps[1])
    return Likeness.WEAK if leading or skips_a_middle_name or len(scores) < 2 else Likeness.STRONG


def _aligned(one: Words, other: Words) -> list[_Pair]:
    """The pairs of like words, in order, whose likeness adds up to most. A lone pair may be missed."""
    best: list[tuple[float, list[_Pair]]] = [(0, [])] * (len(other) + 1)
    last, other_last = len(one) - 1, len(other) - 1
    for mine, word in enumerate(one):
        above, best = best, best[:1]
        for theirs, other_word in enumerate(other):
            option = above[theirs + 1] if above[theirs + 1][0] >= best[theirs][0] else best[theirs]
            is_surname = mine == last or theirs == other_last
            # One name's first word with the other's last leaves no room for a second pair.
            has_room = not is_surname or (mine and theirs)
            if has_room and (
                score := (word_likeness if is_surname else given_name_likeness)(word, other_word)
            ):
                total, pairs = above[theirs]
                if total + score > option[0]:
                    option = total + score, [*pairs, (mine, theirs, score)]
            best.append(option)
    return best[-1][1]


def share_a_surname(ours: str, theirs: str) -> bool:
    """Whether two names could be one person's if a given name were a nickname, or had slipped."""
    one, other = parse(ours), parse(theirs)
    if min(len(one.words), len(other.words)) < 2 or one.generation != other.generation:
        return False
    last, other_last = one.words[-1], other.words[-1]
    is_shared = last in other.words[1:] or other_last in one.words[1:] or has_slipped(ours, theirs)
    return is_shared and not (of_people(ours, theirs) and are_told_apart(ours, theirs))


def has_slipped(ours: str, theirs: str) -> bool:
    """Whether two names have one given name, and surnames that are only a slip or two apart."""
    one, other = significant_words(ours), significant_words(theirs)
    if min(len(one), len(other)) < 2 or not 0 < distance(one[-1], other[-1]) <= min(2, len(one[-1]) // 3):
        return False
    return given_name_likeness(one[0], other[0]) >= CLOSE


def generation(name: str) -> str:
    return parse(name).generation


def are_told_apart(ours: str, theirs: str) -> bool:
    """Whether the names themselves say that they are two people's, so that no shared office can join them."""
    one, other = parse(ours), parse(theirs)
    likeness = of_people(ours, theirs)
    if likeness != Likeness.WEAK:
        return not likeness
    # Whoever writes middle initials writes them all: George W. Bush is not George H. W. Bush.
    short, long = sorted((one.words, other.words), key=len)
    has_initials = min(map(len, short + long)) == 1
    same_ends = (short[0], short[-1]) == (long[0], long[-1])
    return one.is_wife != other.is_wife or (2 < len(short) < len(long) and same_ends and has_initials)


@lru_cache(maxsize=2**16)
def person_key(name: str) -> str:
    """A rough key on which most spellings of one person agree, for counting before names are joined."""
    parts = significant_words(name)
    return f"{_opening(parts[0])} {skeleton(parts[-1])}" if parts else name


@lru_cache(maxsize=2**16)
def _opening(given_name: str) -> str:
    return skeleton(full_forms(given_name)[-1])[:2]
