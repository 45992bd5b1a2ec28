"""A SPARQL query as tokens that remember their lines, so that it can be rewritten and its errors placed."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

_IRI = r'<[^<>"{}|^`\\\s]*>'
_NAME = r"(?:[^\W\d_](?:[\w.-]*[\w-])?)?:(?:(?:[\w:%-]|\\.|\.+(?=[\w:%\\-]))*)"
_STRING = "|".join(
    [
        r'"""(?:[^\\]|\\.)*?"""',
        r"'''(?:[^\\]|\\.)*?'''",
        r'"(?:[^"\\\n]|\\.)*"',
        r"'(?:[^'\\\n]|\\.)*'",
    ]
)
_TOKEN = re.compile(
    rf"(?P<space>(?:\s|#[^\r\n]*)*+)(?:(?P<string>(?:{_STRING})(?:@[A-Za-z][A-Za-z0-9-]*)?)|(?P<iri>{_IRI})"
    rf"|(?P<variable>[?$]\w+)|(?P<blank>_:[\w-]+)|(?P<name>{_NAME})|(?P<subquery>%\w+)"
    r"|(?P<number>(?:\d*\.\d+|\d+)(?:[eE][-+]?\d+)?)|(?P<word>\w+)|(?P<sign>\^\^|&&|\|\||[<>!]=|.)|$)",
    re.DOTALL,
)
_CLOSING = {"{": "}", "(": ")", "[": "]"}


@dataclass
class Token:
    kind: str  # string, iri, name (with a prefix), variable, blank, subquery, number, word or sign
    text: str
    line: int
    space: str = " "  # the blanks and comments before it
    iri: str = ""  # in full, for an IRI or a name whose prefix is known

    def is_a(self, *keywords: str) -> bool:
        """Whether it is one of these signs or upper-case keywords."""
        return self.kind in ("word", "sign") and self.text.upper() in keywords

    def written_as(self, text: str) -> Self:
        """Other text in this token's place, which no later rewriting looks into."""
        return replace(self, kind="inserted", text=text, space=f"{self.space} ", iri="")


def tokenise(query: str, prefixes: Mapping[str, str]) -> list[Token]:
    """`prefixes` are those that the query need not declare."""
    known, line = dict(prefixes), 1
    tokens: list[Token] = []
    for found in _TOKEN.finditer(query):
        kind = found.lastgroup
        if kind in (None, "space"):
            break
        line += found["space"].count("\n")
        token = Token(kind, found[kind], line, found["space"])
        line += token.text.count("\n")
        if kind == "iri" and len(tokens) > 1 and tokens[-2].is_a("PREFIX"):
            known[tokens[-1].text.removesuffix(":")] = token.text[1:-1]
        elif kind == "iri":
            token.iri = token.text[1:-1]
        elif kind == "name" and not (tokens and tokens[-1].is_a("PREFIX")):
            prefix, _, local = token.text.partition(":")
            token.iri = known[prefix] + local.replace("\\", "") if prefix in known else ""
        tokens.append(token)
    return tokens


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.space + token.text for token in tokens)


def closings(tokens: list[Token]) -> dict[int, int]:
    """The place of the bracket that closes each opening one. One that is never closed is left out."""
    pairs: dict[int, int] = {}
    opened: list[int] = []
    for place, token in enumerate(tokens):
        if token.is_a(*_CLOSING):
            opened.append(place)
        elif opened and token.is_a(_CLOSING[tokens[opened[-1]].text]):
            pairs[opened.pop()] = place
    return pairs
