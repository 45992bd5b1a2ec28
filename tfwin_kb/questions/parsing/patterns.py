"""Regular expressions over tokens.

A word in a pattern matches one token of that kind in lexicon.txt, or of a class below. So
"who be (first) role" matches "who was the first president", whose "the" has been dropped as filler.
"""

import re
from dataclasses import replace
from functools import cache

from tfwin_kb.questions import lexicon
from tfwin_kb.questions.parsing.tokens import Token

_CLASSES = {
    "ASKING": "who whose what where when how_long how_many how_often which_number",
    "AUXILIARY": "be be_now do do_now have",
    "SEQUENCE": "succeed precede successor predecessor after before",
    "OVERLAP": "during under alongside same_year",
    "VERB": "hold start end come change",
    "NOUN": "role type anyone everyone term tenure office it",
    "SMALL": "of to by from with preposition",
}
_KINDS = [*lexicon.kinds(), "name", "period", "as_of", "number", "ordinal", "comma"]
# One character for each kind, so that a place in the text is a place among the tokens.
_LETTERS = {kind: chr(0x80 + number) for number, kind in enumerate(_KINDS)}


def is_a(token: Token, name: str) -> bool:
    return token.kind in _CLASSES[name].split()


def find(pattern: str, tokens: list[Token]) -> list[list[Token]] | None:
    """The tokens before the first match, those of each group, and those after the match."""
    match = _compiled(pattern).search(_spelled(tokens))
    if not match:
        return None
    groups = [tokens[slice(*match.span(number))] for number in range(1, match.re.groups + 1)]
    return [tokens[: match.start()], *groups, tokens[match.end() :]]


def retagged(pattern: str, tokens: list[Token], kind: str, only: str = "") -> list[Token]:
    """Give another kind to what the pattern's group matches, if its text is `only`. No kind drops it."""
    for match in reversed(list(_compiled(pattern).finditer(_spelled(tokens)))):
        start, end = match.span(match.lastindex or 0)
        if only in ("", tokens[start].text):
            tokens = tokens[:start] + ([replace(tokens[start], kind=kind)] if kind else []) + tokens[end:]
    return tokens


def without(pattern: str, tokens: list[Token]) -> list[Token]:
    return retagged(pattern, tokens, "")


def _spelled(tokens: list[Token]) -> str:
    return "".join(_LETTERS[token.kind] for token in tokens)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def letters(word: re.Match[str]) -> str:
        return f"[{''.join(_LETTERS[kind] for kind in _CLASSES.get(word[0], word[0]).split())}]"

    return re.compile(re.sub(r"[A-Za-z_]+", letters, pattern).replace(" ", ""))
