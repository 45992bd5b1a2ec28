"""The notation of `words.toml`, read into trees. The head of that file describes it.

The rules share the nodes of their words and phrases, so that the work on each is done once.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

_PIECE = re.compile(r"\w+:|<[\w ]+>|\{\d+,\d+\}\??|[][()|?!~&]|`[^`]+`|[^][()|?!~&{\s]+")


@dataclass(frozen=True, eq=False)
class Word:
    """One unit: a word, a `<class of words>` or a KIND."""

    text: str


@dataclass(frozen=True, eq=False)
class Row:
    parts: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Choice:
    parts: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Both:
    """One unit that fits all the parts."""

    parts: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Other:
    """One unit of the sentence that does not fit the part."""

    part: "Node"


@dataclass(frozen=True, eq=False)
class Absent:
    """No unit, at a place beyond which the part does not stand."""

    part: "Node"


@dataclass(frozen=True, eq=False)
class Repeat:
    part: "Node"
    least: int
    most: int
    lazy: bool


@dataclass(frozen=True, eq=False)
class Named:
    name: str
    part: "Node"


Node = Word | Row | Choice | Both | Other | Absent | Repeat | Named


class Form(NamedTuple):
    """A rule's three parts. Each side is matched outwards from the anchor."""

    left: Node
    anchor: Node
    right: Node


_word = cache(Word)


def read_phrases(texts: Mapping[str, str]) -> dict[str, Node]:
    """A phrase may use those before it."""
    phrases: dict[str, Node] = {}
    for name, text in texts.items():
        phrases[name] = _Parser(text, phrases).whole()
    return phrases


def read_form(text: str, phrases: Mapping[str, Node]) -> Form:
    """Raises ValueError for a text that is not in the notation."""
    found = re.fullmatch(r"([^][]*)\[([^][]+)\]([^][]*)", text)
    if not found:
        raise ValueError("a rule needs exactly one anchor in square brackets")
    return Form(*(_Parser(side, phrases).whole() for side in found.groups()))


@cache
def words_in(node: Node) -> frozenset[str]:
    if isinstance(node, Word):
        return frozenset([node.text])
    return frozenset().union(*map(words_in, parts_of(node)))


def parts_of(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Word):
        return ()
    return node.parts if isinstance(node, Row | Choice | Both) else (node.part,)


@cache
def is_single(node: Node) -> bool:
    """Whether the node always stands for exactly one unit."""
    return isinstance(node, Word | Other | Both) or (
        isinstance(node, Choice) and all(map(is_single, node.parts))
    )


class _Parser:
    def __init__(self, text: str, phrases: Mapping[str, Node]) -> None:
        self._pieces, self._phrases = _PIECE.findall(text)[::-1], phrases

    def whole(self) -> Node:
        node = self._choice()
        if self._pieces:
            raise ValueError(f"{self._pieces[-1]!r} is out of place")
        return node

    def _takes(self, piece: str) -> bool:
        return bool(self._pieces and self._pieces[-1] == piece and self._pieces.pop())

    def _choice(self) -> Node:
        parts = [self._row()]
        while self._takes("|"):
            parts.append(self._row())
        return Choice(tuple(parts)) if parts[1:] else parts[0]

    def _row(self) -> Node:
        parts = []
        while self._pieces and self._pieces[-1] not in "|)":
            parts.append(self._repeat())
        return parts[0] if len(parts) == 1 else Row(tuple(parts))

    def _repeat(self) -> Node:
        if self._pieces[-1][1:].endswith(":") and self._pieces[-1][0] != "`":
            return Named(self._pieces.pop()[:-1], self._repeat())
        parts = [self._element()]
        while self._takes("&"):
            parts.append(self._element())
        node = Both(tuple(parts)) if parts[1:] else parts[0]
        if self._takes("?"):
            return Repeat(node, 0, 1, False)
        if self._pieces and self._pieces[-1].startswith("{"):
            counts = self._pieces.pop()
            least, most = map(int, re.findall(r"\d+", counts))
            return Repeat(node, least, most, counts.endswith("?"))
        return node

    def _element(self) -> Node:
        if not self._pieces:
            raise ValueError("it stops short")
        piece = self._pieces.pop()
        if piece in ("~", "!"):
            return (Other if piece == "~" else Absent)(self._element())
        if piece == "(":
            node = self._choice()
            if not self._takes(")"):
                raise ValueError("a bracket is not closed")
            return node
        return self._phrases.get(piece) or _word(piece.strip("`"))
