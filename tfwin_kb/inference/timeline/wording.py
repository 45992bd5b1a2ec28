"""What can be read off a pattern's own words: its features, its cues and its kinship with the seeds."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from tfwin_kb import patterns
from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers
from tfwin_kb.mapping import Attribute

CUES = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
TIMING_CLASSES = tuple(CUES["positions"]["post"])

PLAIN, PAST, LASTING, OTHER_ROLE, UNRELATED, *EDGES = map(
    TIMING_CLASSES.index, ("plain", "past", "lasting", "other", "unrelated", "start", "end")
)

_TOKEN = re.compile(r"\$\w+|-[lr]rb-|'s\b|\w+|[^\w\s-]")
_DEAD, _EPITHETS = (frozenset(CUES["recollection"][name]) for name in ("dead", "epithets"))
_RECALLING = _DEAD | _EPITHETS | {"who"}
_FUNCTION_WORDS = frozenset({"'s", "'", ",", "a", "and", "at", "for", "her", "his", "in", "of", "the", "to"})


@dataclass(frozen=True)
class Features:
    """A sparse 0/1 matrix of rows by features."""

    row: Integers
    feature: Integers
    rows: int
    size: int

    def times(self, weights: Floats) -> Floats:
        return np.bincount(self.row, weights[self.feature], self.rows)

    def transposed_times(self, amounts: Floats) -> Floats:
        return np.bincount(self.feature, amounts[self.row], self.size)

    def of_rows(self, rows: Integers) -> "Features":
        """The matrix of some rows, which may repeat."""
        lengths = np.bincount(self.row, minlength=self.rows)
        firsts, lengths = (np.cumsum(lengths) - lengths)[rows], lengths[rows]
        entries = np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        return Features(np.repeat(np.arange(len(rows)), lengths), self.feature[entries], len(rows), self.size)


@dataclass(frozen=True)
class Wordings:
    """One row for each pattern."""

    features: Features  # the words and word pairs that it shares with other patterns
    holds_seed: Flags  # it is a seed, or a seed with more words around it
    names_attribute: Flags  # it has the telling words of a seed, or a noun of the attribute
    names_plainly: Flags  # and nothing between the two mentions could make it another title
    looks_back: Flags  # it tells of something that was over when it was written
    says_dead: Flags  # it calls the holder dead
    names_other: Flags  # it has a cue such as "vice", or some other title
    has_bystander: Flags  # another mention of the entity's or value's type stands between the two
    timing_class: Integers  # its place in TIMING_CLASSES


def read_wordings(texts: Sequence[str], attribute: Attribute) -> Wordings:
    slots = patterns.slots(attribute.entity, attribute.value)
    bystanders = {f"${attribute.entity.lower()}", f"${attribute.value.lower()}"}
    phrases = [
        {
            word
            for word in _TOKEN.findall(phrase)
            if word not in _FUNCTION_WORDS and not patterns.is_mention(word)
        }
        for phrase in (*attribute.seeds, *map(str.lower, attribute.wording.nouns))
    ]
    phrases = [phrase for phrase in phrases if phrase]
    own_words = set().union(*phrases)
    other_words = set(CUES["holder"]["other"]) - own_words
    role_words = set(CUES["holder"]["roles"]) - own_words
    class_of = {
        word: rank
        for rank, words in enumerate(CUES["timing"].values())
        for word in words
        if word not in own_words
    }
    classes = np.array([TIMING_CLASSES.index(name) for name in (*CUES["timing"], "lasting", "plain")])
    lasting, plain = len(classes) - 2, len(classes) - 1
    plain_words = own_words | class_of.keys() | set(CUES["holder"]["links"])
    seeds = [f" {seed} " for seed in attribute.seeds]

    numbers: dict[object, int] = {}
    features, lengths, readings = [], [], []
    for text in texts:
        tokens = _TOKEN.findall(text)
        words = set(tokens)
        places = [tokens.index(slot) if slot in words else 0 for slot in slots]
        left, right = sorted(places)
        between = tokens[left + 1 : right]
        beside = tokens[max(left - 2, 0) : right]
        named = dict.fromkeys((*tokens, *pairwise(tokens), *((word,) for word in between)))
        features += [numbers.setdefault(name, len(numbers)) for name in named]
        lengths.append(len(named))
        named_here = any(phrase <= words for phrase in phrases)
        uncued = lasting if _is_past(_word_after("has", tokens)) else plain
        padded = f" {text} "
        readings.append(
            (
                any(seed in padded for seed in seeds),
                named_here,
                named_here and plain_words.issuperset(between) and any(map(set(beside).issuperset, phrases)),
                *(_recollection(tokens, places[1], own_words) if words & _RECALLING else (False, False)),
                not other_words.isdisjoint(beside) or not (named_here or role_words.isdisjoint(beside)),
                not bystanders.isdisjoint(between),
                min((class_of[word] for word in words & class_of.keys()), default=uncued),
            )
        )
    feature, row = np.array(features), np.repeat(np.arange(len(texts)), lengths)
    shared = np.bincount(feature) > 1
    kept = shared[feature]
    matrix = Features(row[kept], (np.cumsum(shared) - 1)[feature[kept]], len(texts), int(shared.sum()))
    holds_seed, names_attribute, names_plainly, looks_back, says_dead, names_other, has_bystander, rank = (
        np.array(readings).T
    )
    return Wordings(
        matrix,
        (holds_seed > 0) & (names_other == 0),
        names_attribute > 0,
        (names_plainly > 0) & (names_other == 0),
        looks_back > 0,
        says_dead > 0,
        names_other > 0,
        has_bystander > 0,
        np.where(names_other, OTHER_ROLE, classes[rank]),
    )


def _recollection(tokens: list[str], value_place: int, own_words: set[str]) -> tuple[bool, bool]:
    """Whether a pattern looks back, and whether it calls the holder dead."""
    title = [word for word in tokens[:value_place] if not patterns.is_mention(word)]
    epithets = {word for word, following in pairwise(title) if following in own_words} - own_words
    says_dead, verb = not _DEAD.isdisjoint(epithets), _word_after("who", tokens)
    return says_dead or not _EPITHETS.isdisjoint(epithets) or (
        _is_past(verb) and verb not in own_words
    ), says_dead


def _word_after(word: str, tokens: list[str]) -> str:
    return tokens[tokens.index(word) + 1] if word in tokens[:-1] else ""


def _is_past(verb: str) -> bool:
    return verb.endswith("ed") or verb in CUES["recollection"]["irregular"]
