"""How alike two words of a name are: slips, transliterations, initials and familiar forms."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

from tfwin_kb.resources import data_lines

# Scores run from 0 for two different words to 1 for the same.
CLOSE = 0.75  # another spelling of the same word
LOOSE = 0.55  # could be, if all else agrees
_UNLIKE = 0.35  # as written; no transcription explains as little
_MOST_SLIPS = 3

# Spellings of one sound in English, French and German transcriptions.
_SOUNDS = {
    "s": ("tsch", "sch", "tch", "ch", "sh"),
    "k": ("kh", "ck", "c", "q"),
    "f": ("ph",),
    "ks": ("x",),
    "j": ("dzh", "dj", "zh"),
    "d": ("dh",),
    "g": ("gh",),
    "u": ("ou", "oo"),
    "i": ("y", "ee"),
    "v": ("w",),
}
_SOUND_OF = {spelling: plain for plain, spellings in _SOUNDS.items() for spelling in spellings}
_SPELLED = re.compile("|".join(_SOUND_OF))
# Scripts that write few vowels are transcribed with either of these: Mohamed, Muhammad.
_NEAR_VOWELS = {frozenset(pair) for pair in ("ou", "ei", "ae")}
_CONSONANTS = str.maketrans("cqgxzwj", "kkkssvs", "aeiouyh")
_REPEATED = re.compile(r"(.)(?=\1)")
_FEMININE_ENDINGS = ("a", "le", "ne", "ine", "ette")


@lru_cache(maxsize=2**16)
def sound(word: str) -> str:
    """A key on which the transcriptions of a word tend to agree."""
    return _REPEATED.sub("", _SPELLED.sub(lambda found: _SOUND_OF[found[0]], word))


@lru_cache(maxsize=2**18)
def skeleton(word: str) -> str:
    """A cruder key than the sound: the consonants, with like ones as one."""
    consonants = word.replace("ph", "f").replace("dj", "j").replace("ch", "s").translate(_CONSONANTS)
    return _REPEATED.sub("", consonants) or word


@lru_cache(maxsize=2**16)
def word_likeness(one: str, other: str) -> float:
    short, long = (one, other) if len(one) <= len(other) else (other, one)
    if short == long:
        return 1
    if len(short) == 1:
        return LOOSE if long.startswith(short) else 0
    written = similarity(one, other)
    if (written < _UNLIKE and len(short) > 3) or differ_in_gender(short, long):
        return 0
    heard, other_heard = sound(one), sound(other)
    if len(short) < 4:
        return LOOSE if heard == other_heard or (len(short) == 3 and long[:-1] == short) else 0
    score = max(written, 0.95 * similarity(heard, other_heard))
    if len(short) == 4 and heard != other_heard:  # Bush and Rush, Joan and John
        return LOOSE if score >= CLOSE else 0
    if _differ_in_vowels(heard, other_heard):
        return max(score, CLOSE)
    # Long names share their endings: Kavelashvili and Saakashvili.
    few_slips = score >= CLOSE or distance(heard, other_heard) <= _MOST_SLIPS
    return score if score >= LOOSE and few_slips else 0


def distance(one: str, other: str) -> int:
    """The slips between two words: a letter added, dropped, changed, or exchanged with the next."""
    return _measure()(one, other)


def similarity(one: str, other: str) -> float:
    return 1 - distance(one, other) / max(len(one), len(other), 1)


@cache
def _measure() -> Callable[[str, str], int]:
    from rapidfuzz.distance import OSA  # a look-up that needs no slip need not wait for this import

    return OSA.distance


@lru_cache(maxsize=2**14)
def given_name_likeness(one: str, other: str) -> float:
    """The same for words that may be given names, which have familiar forms too."""
    score = word_likeness(one, other)
    if score < CLOSE and are_familiar_forms(one, other):
        return CLOSE
    short, long = (one, other) if len(one) <= len(other) else (other, one)
    if score or len(short) < 3 or differ_in_gender(short, long):
        return score
    return LOOSE if long.startswith(short) else 0


def are_familiar_forms(one: str, other: str) -> bool:
    """Bob and Robert."""
    lines = _familiar_forms()
    return one in lines and other in lines and not lines[one].isdisjoint(lines[other])


def full_forms(word: str) -> list[str]:
    """A given name, then those that it is a familiar form of."""
    return [word, *sorted(_familiar_forms().get(word, ()))]


def is_rare_nickname(one: str, other: str) -> bool:
    """By a generous list, which makes Jane of Virginia. It proves nothing without further evidence."""
    nicknames = _nicknames()
    return other in nicknames.get(one, ()) or one in nicknames.get(other, ())


def differ_in_gender(one: str, other: str) -> bool:
    """Maria and Mario, Ivanova and Ivanov, Michelle and Michel."""
    short, long = (one, other) if len(one) <= len(other) else (other, one)
    if len(short) == len(long):
        endings = {short[-1:], long[-1:]}
        return short[:-1] == long[:-1] and (
            endings == {"a", "o"} or (endings == {"a", "i"} and "sk" in short)
        )
    return long.startswith(short) and long[len(short) :] in _FEMININE_ENDINGS


def _differ_in_vowels(one: str, other: str) -> bool:
    return len(one) == len(other) > 4 and all(
        a == b or {a, b} in _NEAR_VOWELS for a, b in zip(one, other, strict=True)
    )


@cache
def _familiar_forms() -> dict[str, set[str]]:
    """Each name with the first names of the lines that it stands in."""
    lines: dict[str, set[str]] = {}
    for line in data_lines(Path(__file__).with_name("given_names.txt")):
        for name in line.split():
            lines.setdefault(name, set()).add(line.split()[0])
    return lines


@cache
def _nicknames() -> dict[str, set[str]]:
    from nicknames import NickNamer

    return dict(NickNamer().nickname_lookup)
