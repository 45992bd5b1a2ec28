"""Names as inputs spell them: how they are compared, and how they are shown."""

import re
import unicodedata
from functools import lru_cache

from tfwin_kb.names.vocabulary import LOWER_CASE_WORDS

_WORD = re.compile(r"[^\W_]+")
# Letters that Unicode does not decompose into a base letter and a mark.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "æ": "ae", "œ": "oe"}
)
_NUMERAL = re.compile(r"x{0,2}(?:i[vx]|v?i{0,3})")
_INITIAL_LETTER = re.compile(r"(?:^|(?<=[-.(\"])|(?<=^[od]')|(?<=^mc))[^\W\d_]")


def words(name: str) -> list[str]:
    """The words of a name, without case, accents or punctuation."""
    return fold(name).split()


@lru_cache(maxsize=1 << 16)
def fold(name: str) -> str:
    """A key on which `Vicente Fox` and `vicente_fox` agree."""
    plain = name.casefold()
    if not plain.isascii():
        decomposed = unicodedata.normalize("NFKD", plain.translate(_PLAIN_LETTERS))
        plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return " ".join(_WORD.findall(plain))


def readable(name: str) -> str:
    """A label for a name: `charles_de_gaulle` gives `Charles de Gaulle`. A name with capitals is kept."""
    if not name.islower():
        return name if " " in name else name.replace("_", " ")
    first, *rest = name.replace("_", " ").split()
    return " ".join([_capitalised(first), *map(_as_later_word, rest)])


@lru_cache(maxsize=1 << 16)
def _as_later_word(word: str) -> str:
    if word in LOWER_CASE_WORDS:
        return word
    return word.upper() if word != "xi" and _NUMERAL.fullmatch(word) else _capitalised(word)


@lru_cache(maxsize=1 << 16)
def _capitalised(word: str) -> str:
    return _INITIAL_LETTER.sub(lambda letter: letter[0].upper(), word)
