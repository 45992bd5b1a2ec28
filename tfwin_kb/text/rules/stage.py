"""A stage's rules, compiled to regular expressions over one character for each unit."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache, reduce
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
import pandas as pd

from tfwin_kb.text.marks import places_of
from tfwin_kb.text.rules.alphabet import Alphabet
from tfwin_kb.text.rules.notation import (
    Absent,
    Both,
    Choice,
    Form,
    Named,
    Node,
    Other,
    Repeat,
    Row,
    Word,
    is_single,
    parts_of,
)

_NEAR = np.arange(1, 5)  # units from an anchor
_CHARACTER_BITS = 16


class Rule(NamedTuple):
    name: str
    form: Form
    says: str  # what a match means, in a word that its stage knows
    examples: Mapping[str, str]


class Matches(NamedTuple):
    """Places of units, in the order of the anchors. A named part that took no unit is at -1."""

    rule: np.ndarray
    anchor: np.ndarray
    start: np.ndarray
    end: np.ndarray
    parts: dict[str, np.ndarray]  # the first unit of each named part


class Stage:
    """Gives each anchor to the first rule that fits it."""

    def __init__(self, rules: Sequence[Rule], alphabet: Alphabet) -> None:
        self.rules, self._alphabet = rules, alphabet
        nodes = Counter(chain.from_iterable(_nodes(part) for rule in rules for part in rule.form))
        self._names = {node.name for node in nodes if isinstance(node, Named)}
        sets = {node: self._symbols(node) for node, _ in nodes.most_common() if is_single(node)}
        # Symbols that this stage cannot tell apart share a character, which keeps its expressions short.
        # So does numbering them by the commonest sets first, since those are then few ranges.
        packed = np.ascontiguousarray(np.packbits(list(sets.values()), axis=0).T)
        _, examples, character = np.unique(
            packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        self._character = character.astype("<u2")
        self.size = len(examples)
        self.characters = {node: symbols[examples] for node, symbols in sets.items()}
        self.expressions = {node: _one_of(each.tobytes()) for node, each in self.characters.items()}
        self._anchors = [self._symbols(rule.form.anchor)[examples] for rule in rules]
        self._is_anchor = np.any(self._anchors, axis=0)[character]  # by symbol
        self._sides = [(_Side(self, rule.form.left, -1), _Side(self, rule.form.right, 1)) for rule in rules]

    def says(self, matches: Matches) -> np.ndarray:
        return np.array([rule.says for rule in self.rules], object)[matches.rule]

    def match(self, symbols: np.ndarray) -> Matches:
        """The symbols begin and end with a break."""
        characters = self._character.take(symbols)
        anchors = places_of(self._is_anchor.take(symbols))
        text = characters.tobytes().decode("utf-16-le")
        texts = {1: text, -1: text[::-1]}
        around = {step: characters.take(anchors + step).astype(np.intp) for step in (-1, 0, 1)}
        rule, reach = np.full(len(anchors), -1), {step: np.zeros(len(anchors), np.intp) for step in texts}
        parts = {name: np.full(len(anchors), -1) for name in self._names}
        for number, (wanted, sides) in enumerate(zip(self._anchors, self._sides, strict=True)):
            free = (rule < 0) & wanted.take(around[0])
            for side in sides:
                free &= side.possible.take(around[side.step])
            chosen, found = np.flatnonzero(free), []
            for side in sorted(sides, key=lambda each: each.may_be_empty):
                tried = chosen[side.first.take(around[side.step][chosen])]
                if len(tried):
                    spans = side.spans(characters, texts[side.step], anchors[tried])
                    found.append((side, tried, spans))
                    free[tried[spans[:, 0] < 0]] = False
                    chosen = chosen[free[chosen]]
            rule[chosen] = number
            for side, tried, spans in found:
                tried, spans = tried[free[tried]], spans[free[tried]]
                reach[side.step][tried] = spans[:, 0]
                for name, distance in zip(side.names, spans.T[1:], strict=True):
                    parts[name][tried[distance > 0]] = (anchors[tried] + side.step * distance)[distance > 0]
        kept = rule >= 0
        start, end = anchors - reach[-1], anchors + 1 + reach[1]
        return Matches(
            rule[kept], anchors[kept], start[kept], end[kept], {name: parts[name][kept] for name in parts}
        )

    def _symbols(self, node: Node) -> np.ndarray:
        if isinstance(node, Word):
            return self._alphabet.symbols(node.text)
        if isinstance(node, Other):
            return ~self._symbols(node.part) & ~self._alphabet.symbols("BREAK")
        if isinstance(node, Both | Choice):
            join = np.logical_and if isinstance(node, Both) else np.logical_or
            return reduce(join, map(self._symbols, node.parts))
        raise ValueError("an anchor, and what ~ or & applies to, must be one unit")


@cache
def _nodes(node: Node) -> list[Node]:
    """A node and all within it, down to those of one unit."""
    return [node] if is_single(node) else [node, *chain.from_iterable(map(_nodes, parts_of(node)))]


@lru_cache(maxsize=1 << 12)
def _one_of(fitting: bytes) -> str:
    """An expression for the characters whose bytes are set. Ranges compile much sooner than lists."""
    is_most = len(fitting) > fitting.count(1) > len(fitting) // 2  # compiling walks through each range
    ranges = (
        "-".join(re.escape(chr(end)) for end in sorted({each.start(), each.end() - 1}))
        for each in re.finditer(b"\0+" if is_most else b"\1+", fitting)
    )
    return f"[{'^' * is_most}{''.join(ranges)}]" if any(fitting) else "(?!)"


class _Side:
    """The part of a rule on one side of its anchor. The left one reads the text backwards."""

    def __init__(self, stage: Stage, node: Node, step: int) -> None:
        self._stage, self.step = stage, step
        self.names: list[str] = []
        self._source = self._spell(node)
        # Where the next unit is not among `first`, the outcome is known without running the expression.
        self.first, self.may_be_empty = self._opening(node)
        self.possible = self.first | self.may_be_empty
        self._units = set(filter(is_single, _nodes(node)))

    @cached_property
    def _expression(self) -> re.Pattern[str]:
        return re.compile(self._source)

    @cached_property
    def _known(self) -> np.ndarray:
        """The characters that fit some unit of it. At any other it stops, whichever that is."""
        return np.logical_or.reduce([self._stage.characters[unit] for unit in self._units])

    def spans(self, characters: np.ndarray, text: str, anchors: np.ndarray) -> np.ndarray:
        """For each anchor, how far the side reaches (-1 if it fails) and how far off each named part is."""
        # Mostly it stops within a few units, and one anchor can answer for all that have the same ones.
        near = characters.take(anchors + self.step * _NEAR[:, None], mode="clip").astype(np.intp)
        goes_on, key = np.ones(len(anchors), bool), np.zeros(len(anchors), np.int64)
        for each in near:
            goes_on &= self._known.take(each)
            key = key << _CHARACTER_BITS | (each + 1) * goes_on
        which, keys = pd.factorize(np.where(goes_on, -anchors, key))
        chosen = np.empty(len(keys), np.intp)
        chosen[which] = anchors
        return self._matched(text, chosen).take(which, axis=0)

    def _matched(self, text: str, anchors: np.ndarray) -> np.ndarray:
        places = anchors + 1 if self.step > 0 else len(text) - anchors
        tried = list(map(self._expression.match, repeat(text), places.tolist()))
        fits = np.fromiter(map(bool, tried), bool, len(tried))
        found, places = list(filter(None, tried)), places[fits]
        spans = np.full((len(anchors), 1 + len(self.names)), -1)
        spans[fits, 0] = np.fromiter(map(re.Match.end, found), np.intp, len(found)) - places
        edge = re.Match.start if self.step > 0 else re.Match.end
        for group in range(1, 1 + len(self.names)):
            at = np.fromiter(map(edge, found, repeat(group)), np.intp, len(found))
            spans[fits, group] = at - places + (self.step > 0)
        return spans

    def _spell(self, node: Node) -> str:
        if is_single(node):
            return self._stage.expressions[node]
        if isinstance(node, Row):
            return "".join(map(self._spell, node.parts[:: self.step]))
        if isinstance(node, Choice):
            return f"(?:{'|'.join(map(self._spell, node.parts))})"
        if isinstance(node, Repeat):
            return f"(?:{self._spell(node.part)}){{{node.least},{node.most}}}{'?' * node.lazy}"
        if isinstance(node, Named):
            self.names.append(node.name)
            return f"({self._spell(node.part)})"
        assert isinstance(node, Absent)
        return f"(?!{self._spell(node.part)})"

    def _opening(self, node: Node) -> tuple[np.ndarray, bool]:
        """The characters that the node looks for first, and whether it fits where there is none of them."""
        if is_single(node):
            return self._stage.characters[node], False
        if isinstance(node, Row | Choice):
            first = np.zeros(self._stage.size, bool)
            empties: list[bool] = []
            for part in node.parts[:: self.step]:
                opening, empty = self._opening(part)
                first, empties = first | opening, [*empties, empty]
                if isinstance(node, Row) and not empty:
                    break
            return first, all(empties) if isinstance(node, Row) else any(empties)
        assert not isinstance(node, Word | Both)
        first, empty = self._opening(node.part)
        if isinstance(node, Absent):
            return first, not empty
        return first, empty or (isinstance(node, Repeat) and node.least == 0)
