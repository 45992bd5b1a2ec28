"""Whether typed words are a way to shorten a name. All words are folded."""

import re
from collections.abc import Sequence

from tfwin_kb.names import countries
from tfwin_kb.names.degrees import BODIES, PEOPLE, Style
from tfwin_kb.names.spelling import are_familiar_forms
from tfwin_kb.names.vocabulary import CONNECTIVES, GENERATIONS, GROUP_WORDS, LEGAL_FORMS, PARTICLES

_LONGEST_ACRONYM = 6
_SAYS_NOTHING = PARTICLES | GENERATIONS | CONNECTIVES | LEGAL_FORMS | GROUP_WORDS


def says_nothing(word: str) -> bool:
    """Whether a word alone is too little to name anything by."""
    return len(word) < 2 or word.isdigit() or word in _SAYS_NOTHING


def shortens(typed: Sequence[str], name: Sequence[str], style: Style) -> bool:
    """Africa is not South Africa, York is not New York, and France is not Air France."""
    is_country = bool(countries.meanings(" ".join(typed)))
    if style == PEOPLE:
        return _shortens_person(typed, name) and (not is_country or name[-1] == typed[-1])
    if style == BODIES:
        return list(typed) in _runs(name, len(typed)) and (not is_country or "national" in name)
    rest = name[len(typed) :]
    is_start = list(typed) == list(name[: len(typed)])
    return is_start and not is_country and all(len(word) < 3 or word == "city" for word in rest)


def initials_pattern(word: str) -> str | None:
    """A regular expression for the words, each with a space after it, of which `word` is the initials."""
    if not (word.isascii() and word.isalpha() and 1 < len(word) <= _LONGEST_ACRONYM):
        return None
    skipped = f"(?:(?:{'|'.join(sorted(CONNECTIVES))}) )*"
    ending = f"(?:(?:{'|'.join(sorted(LEGAL_FORMS | GROUP_WORDS | GENERATIONS))}) )*"
    return skipped.join(rf"{re.escape(letter)}\w* " for letter in word) + ending


def _runs(name: Sequence[str], length: int) -> list[list[str]]:
    return [list(name[start : start + length]) for start in range(len(name) - length + 1)]


def _shortens_person(typed: Sequence[str], name: Sequence[str]) -> bool:
    runs = _runs(name, len(typed))
    if list(typed) in runs:
        return True
    if len(typed) == 1:
        return False
    if runs and typed[-1] == runs[0][-1] and all(map(_same_word, typed, runs[0])):
        return True
    if len(name) == 2 and list(typed) == [name[1], name[0]]:  # the family name may stand first
        return True
    # Middle names may be left out, but not some of them: George W. Bush is not George H. W. Bush.
    later = [run[1:] for run in runs[1:]]
    return min(map(len, typed[1:])) > 1 and _same_word(typed[0], name[0]) and list(typed[1:]) in later


def _same_word(typed: str, stored: str) -> bool:
    is_initial = typed[0] == stored[0] and 1 in (len(typed), len(stored))
    return typed == stored or is_initial or are_familiar_forms(typed, stored)
