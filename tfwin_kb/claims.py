"""Which roles, at which entities, count for an attribute."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tfwin_kb import english, entity_types, patterns
from tfwin_kb.entity_types import EntityType
from tfwin_kb.names import countries, fold

TITLE = re.compile(r"(?P<title>[^()]*[^()\s])\s*(?:\((?P<entities>[^()]*\w[^()]*)\))?")


class Entities:
    """Some entities, given by their names or by types written with $."""

    def __init__(self, given: Iterable[str], own_types: Sequence[EntityType]) -> None:
        items = [each.strip() for each in given]
        self.types = [
            entity_types.of(patterns.type_name(each), own_types)
            for each in items
            if patterns.is_mention(each)
        ]
        self._keys = {_key(each) for each in items if not patterns.is_mention(each)}

    def __bool__(self) -> bool:
        return bool(self.types or self._keys)

    def __contains__(self, entity: str) -> bool:
        is_named = bool(self._keys) and _key(entity) in self._keys
        return is_named or (bool(self.types) and any(each.covers(entity) for each in self.types))


class Claims:
    def __init__(
        self,
        wordings: Iterable[str],
        titles: Iterable[str],
        exclusions: Sequence[str],
        entities: Iterable[str],
        own_types: Sequence[EntityType],
    ) -> None:
        """`wordings` are seeds and nouns. The other arguments are the mapping's keys of those names."""
        self._only = Entities(entities, own_types)
        self._never = Entities(exclusions, own_types)
        self._excluded = _titles((each for each in exclusions if not patterns.is_mention(each)), own_types)
        self._titles = _titles(titles, own_types)
        named = {role for each in wordings if (role := _role_in(each))} | {role for role, _ in self._titles}
        everywhere = [words for words, where in self._excluded if not where]
        self.roles = frozenset(role for role in named if not any(_has(role, words) for words in everywhere))
        limited = {role for role, where in self._titles if where}
        self._unlimited = {
            role for role in self.roles - limited if not any(_has(role, words) for words, _ in self._excluded)
        }

    @property
    def type_names(self) -> set[str]:
        sets = [self._only, self._never, *(where for _, where in self._titles + self._excluded)]
        return {kind.name for each in sets for kind in each.types}

    def admits(self, entity: str) -> bool:
        return (not self._only or entity in self._only) and entity not in self._never

    def claims(self, role: str, entity: str) -> bool:
        if role not in self.roles or not self.admits(entity):
            return False
        if role in self._unlimited:
            return True
        # A title that is limited to some entities is limited even if a seed or a noun repeats it.
        limits = [where for title, where in self._titles if title == role]
        if limits and not any(not where or entity in where for where in limits):
            return False
        return not any(_has(role, words) and entity in where for words, where in self._excluded)


def _titles(written: Iterable[str], own_types: Sequence[EntityType]) -> list[tuple[str, Entities]]:
    """Each title as a role, with the entities to which it is limited."""
    found = filter(None, map(TITLE.fullmatch, written))
    return [
        (
            english.role(each["title"]),
            Entities(filter(str.strip, (each["entities"] or "").split(",")), own_types),
        )
        for each in found
    ]


def _role_in(wording: str) -> str:
    """The role of a noun, or the one that a seed's words spell."""
    words = [word for word in wording.split() if not patterns.is_mention(word) and word[0].isalnum()]
    while words and words[0] in _LINKS:
        del words[0]
    while words and words[-1] in _LINKS:
        del words[-1]
    return english.role(" ".join(words))


_LINKS = frozenset({"the", "a", "an", "of", "and", "his", "her", "its", "is", "was", "as", "for", "at", "in"})


def _has(role: str, words: str) -> bool:
    return f" {words} " in f" {role} "


@lru_cache(maxsize=1 << 16)
def _key(name: str) -> str:
    return fold(countries.canonical(name) or name).removeprefix("the ")
