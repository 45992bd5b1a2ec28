"""Looking typed words up among many names. In doubt there are several matches, or none: never a guess."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

from tfwin_kb.names import countries, slips
from tfwin_kb.names.bodies import core
from tfwin_kb.names.degrees import BODIES, PEOPLE, PLACES, Style
from tfwin_kb.names.folding import fold, words
from tfwin_kb.names.people import is_title, significant_words
from tfwin_kb.names.shortening import initials_pattern, says_nothing, shortens
from tfwin_kb.names.spelling import sound

_STYLES: tuple[Style, ...] = (PEOPLE, BODIES, PLACES)
_REMEMBERED = 512
_LONGEST_NAME = 12  # words; a longer text is matched only as a whole
_SUGGESTED_FROM, _ALIKE_FROM = 70, 0.6  # similarities, on the scales of their scorers


class Fit(IntEnum):
    """How far a name is from the typed words."""

    EXACT = 0
    ALIAS = 1  # but for a title, a legal form or spaces; or another name of the same country
    PARTIAL = 2  # a surname, a nickname, initials, a short name
    PREFIX = 3  # its words start as typed; only from `search`
    MISSPELT = 4


class Match(NamedTuple):
    key: str  # empty for a real country that the index lacks
    name: str
    fit: Fit
    slips: int = 0


class NameIndex:
    """Names, each with the key of its bearer. A bearer has an entry for its label and for each alias."""

    def __init__(self, entries: Iterable[tuple[str, str, Style]] = ()) -> None:
        rows = list(dict.fromkeys(entries))
        self._names, self._keys = [row[0] for row in rows], [row[1] for row in rows]
        self._styles = "".join(str(_STYLES.index(row[2])) for row in rows)
        # One line for each name. Searching it takes a millisecond; loading a table by word would take fifty.
        self._text = "".join(f"\n {fold(name)} " for name in self._names) + "\n"
        self._lines_with = lru_cache(_REMEMBERED)(self._search_text)

    def dumps(self) -> bytes:
        return json.dumps([self._names, self._keys, self._styles, self._text]).encode()

    @classmethod
    def loads(cls, stored: bytes) -> Self:
        index = cls()
        match json.loads(stored):
            case [list(names), list(keys), str(styles), str(text)] if len(names) == len(keys) == len(styles):
                index._names, index._keys, index._styles, index._text = names, keys, styles, text
                return index
        raise ValueError("not an index of names")

    def knows(self, word: str) -> bool:
        """Whether a folded word stands in a name, or in that of any real country."""
        return f" {word} " in self._text or word in slips.country_words()

    def find(self, text: str) -> list[Match]:
        """The bearers that fit best, each once."""
        found = self.exact(text) or self.partial(text) or self.misspelt(text)
        least = min(((each.fit, each.slips) for each in found), default=None)
        best = [each for each in found if (each.fit, each.slips) == least]
        if any(each.slips and not each.key for each in best):
            return []  # as likely a slip for a country that is not here
        return [each for each in best if each.key]

    def exact(self, text: str) -> list[Match]:
        """The bearers of which the text is a whole name."""
        key = fold(text)
        if not key:  # a name may be all punctuation
            return [self._match(line, Fit.EXACT) for line, name in enumerate(self._names) if name == text]
        found = [self._match(line, Fit.EXACT) for line in self._called(key)]
        found += [match for country in countries.meanings(key) for match in self._country(country)]
        return _distinct(found or [self._match(line, Fit.ALIAS) for line in self._variants(text)])

    def partial(self, text: str) -> list[Match]:
        """The bearers whose names the text shortens."""
        typed = words(text)
        if not 0 < len(typed) <= _LONGEST_NAME:
            return []
        if all(len(word) == 1 for word in typed):
            typed = ["".join(typed)]
        lines = self._shortened(typed) or self._shortened(_without_titles(typed), PEOPLE)
        lines = lines or self._shortened(core(text), BODIES)
        if len(typed) == 1 and (spelled_out := self._with_initials(typed[0])):
            if any(self._style(line) == BODIES for line in spelled_out):  # "GM" is not GM Daewoo
                lines = [line for line in lines if self._style(line) != BODIES or len(typed[0]) > 3]
            lines += [line for line in spelled_out if not lines or self._style(line) == BODIES]
        return _distinct(self._match(line, Fit.PARTIAL) for line in lines)

    def misspelt(self, text: str) -> list[Match]:
        """The bearers whose names the text misses by a likely slip or two. Every real country is a rival."""
        typed = _without_titles(words(text))
        if not 0 < len(typed) <= _LONGEST_NAME:
            return []
        options = [{word: 0} | self._likely_words(word, typed) for word in typed]
        return _distinct(
            match._replace(fit=Fit.MISSPELT, slips=count)
            for spelling, count in slips.respellings(options, slips.allowed_slips("".join(typed)))
            if count
            for match in self.exact(" ".join(spelling)) or self.partial(" ".join(spelling))
        )

    def search(self, text: str, limit: int | None = None) -> list[Match]:
        """For a search box: all that the text may mean or begin, best first, with any slip forgiven."""
        typed = words(text)[:_LONGEST_NAME]
        found = [each for each in self.exact(text) + self.partial(text) if each.key]
        whole = bool(found)
        for parts in (typed, _without_titles(typed)):
            found += [
                self._match(line, Fit.PREFIX) for line in self._with_all([{word: 0} for word in parts], "")
            ]
        if not whole:
            options = [
                {word: 0} | slips.near_words(word, self._words, None) for word in _without_titles(typed)
            ]
            near = self._with_all(options, " ")
            found += [self._match(line, Fit.MISSPELT, count) for line, count in near.items()]
            found += [each for each in self.misspelt(text) if each.key]
        return _distinct(found)[:limit]

    def nearest(self, text: str, limit: int = 3) -> list[Match]:
        """Names to suggest for one that is not here."""
        from rapidfuzz import fuzz, process

        close = process.extract(fold(text), self._folded, scorer=fuzz.ratio, score_cutoff=_SUGGESTED_FROM)
        found = [self._match(line, Fit.MISSPELT) for *_, line in close]
        return _distinct(found or self.search(text, limit))[:limit]

    def alike(self, name: str) -> set[str]:
        """The keys worth a call of `likeness`: those with a word like one of the name's, its first aside."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        parts, sounds = significant_words(name)[:_LONGEST_NAME], list(self._by_sound)
        return {
            key
            for word in {*parts[1:], "".join(parts)}
            if len(word) > 1
            for found, *_ in process.extract(
                sound(word), sounds, scorer=OSA.normalized_similarity, score_cutoff=_ALIKE_FROM, limit=None
            )
            for key in self._by_sound[found]
        }

    def _match(self, line: int, fit: Fit, slip_count: int = 0) -> Match:
        return Match(self._keys[line], self._names[line], fit, slip_count)

    def _style(self, line: int) -> Style:
        return _STYLES[int(self._styles[line])]

    def _search_text(self, part: str) -> list[int]:
        return list(self._lines_at(re.finditer(re.escape(part), self._text)))

    def _lines_at(self, hits: Iterable[re.Match[str]]) -> Iterator[int]:
        line, counted = -1, 0
        for hit in hits:
            line += self._text.count("\n", counted, hit.start() + 1)
            counted = hit.start() + 1
            yield line

    def _called(self, key: str) -> list[int]:
        return [line for line in self._lines_with(f" {key} ") if fold(self._names[line]) == key]

    def _country(self, country: str) -> list[Match]:
        others = (fold(each) for each in countries.spellings(country) if countries.canonical(each))
        lines = self._called(fold(country)) or [line for each in others for line in self._called(each)]
        found = [self._match(line, Fit.ALIAS) for line in lines]
        is_here = any(self._style(line) == PLACES for line in lines)
        return found if is_here else [*found, Match("", country, Fit.ALIAS)]

    def _variants(self, text: str) -> list[int]:
        """The names that differ from the text in a title, a legal form or spaces."""
        typed = words(text)
        if len(typed) > _LONGEST_NAME:
            return []
        titled = [
            line for line in self._called(" ".join(_without_titles(typed))) if self._style(line) == PEOPLE
        ]
        letters = "".join(core(text))
        starts = re.finditer(
            r"\n (?:the |a?fc )?" + " ?(?:and )?".join(map(re.escape, letters[:40])), self._text
        )
        return titled or [
            line
            for line in self._lines_at(starts)
            if "".join(words(self._names[line])) == "".join(typed)
            or (self._style(line) == BODIES and "".join(core(self._names[line])) == letters)
        ]

    def _shortened(self, typed: Sequence[str], style: Style | None = None) -> list[int]:
        if len(typed) == 1 and says_nothing(typed[0]):
            return []
        return [
            line
            for line in self._lines_with(f" {typed[-1]} ")
            if style in (None, self._style(line))
            and shortens(typed, words(self._names[line]), self._style(line))
        ]

    def _with_initials(self, word: str) -> list[int]:
        pattern = initials_pattern(word)
        if pattern is None or countries.meanings(word):
            return []
        lines = self._lines_at(re.finditer(rf"\n {pattern}(?=\n)", self._text))
        # Two initials fit too many people.
        return [line for line in lines if len(word) > 2 or self._style(line) != PEOPLE]

    def _with_all(self, options: Sequence[dict[str, int]], ending: str) -> dict[int, int]:
        """The lines that have one of each place's words, with the slips that this takes."""
        common: dict[int, int] | None = None
        for choices in options:
            # The nearest word comes last, and so decides.
            lines = {
                line: count
                for word, count in reversed(choices.items())
                for line in self._lines_with(f" {word}{ending}")
            }
            common = (
                lines
                if common is None
                else {line: count + lines[line] for line, count in common.items() if line in lines}
            )
        return common or {}

    def _likely_words(self, word: str, typed: Sequence[str]) -> dict[str, int]:
        is_last = word == typed[-1]
        # A word that is right in another name is no slip, unless it is a given name: Nicholas for Nicolas.
        if word in slips.country_words() or (is_last and self.knows(word)):
            return {}
        same_start = set(re.findall(rf" ({re.escape(word[0])}\w+)", self._text))
        near = slips.near_words(
            word, [*same_start, *(each for each in slips.country_words() if each[0] == word[0])]
        )
        return {
            other: count
            for other, count in near.items()
            if slips.is_likely_slip(word, other, len(typed) == 1, is_last)
        }

    @cached_property
    def _folded(self) -> list[str]:
        return self._text[2:-2].split(" \n ") if self._names else []

    @cached_property
    def _words(self) -> list[str]:
        return list(set(self._text.split()))

    @cached_property
    def _by_sound(self) -> dict[str, set[str]]:
        keys: dict[str, set[str]] = {}
        for name, key in zip(self._names, self._keys, strict=True):
            parts = significant_words(name)
            for word in (*parts, "".join(parts[1:]), "".join(parts)):
                keys.setdefault(sound(word), set()).add(key)
        return keys


def _without_titles(typed: list[str]) -> list[str]:
    while len(typed) > 1 and is_title(typed[0]):
        typed = typed[1:]
    return typed


def _distinct(matches: Iterable[Match]) -> list[Match]:
    """The best match of each bearer, best first."""
    best: dict[tuple[str, str], Match] = {}
    for match in sorted(matches, key=lambda each: (each.fit, each.slips)):
        best.setdefault((match.key, "" if match.key else match.name), match)
    return list(best.values())
