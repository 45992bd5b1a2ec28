"""Finding entities, values and attributes by what is typed into the search box."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from tfwin_kb import english, names
from tfwin_kb.analysis.lookup import spelled
from tfwin_kb.names import Fit, Match, NameIndex
from tfwin_kb.storage.snapshot import Snapshot

SIDES = ("entity", "value")
_LONGEST = 200
_LINKS = frozenset({"of", "the", "for", "at", "s"})  # between a title and a name


class Found(NamedTuple):
    items: list[tuple[str, str]]  # side and id, best first
    attributes: list[str]
    is_match: bool  # otherwise the items are only the nearest
    within: str = ""  # the attribute that was typed beside the name


class Search:
    def __init__(self, snapshot: Snapshot, terms: pd.DataFrame, items: pd.DataFrame) -> None:
        self._snapshot, self._terms = snapshot, terms
        self._weights = dict(zip(items["side"] + " " + items["id"], items["weight"].tolist(), strict=True))

    def __call__(self, typed: str) -> Found:
        text = typed[:_LONGEST]
        matches, attributes = self._matches(text), self._attributes(text)
        if not matches or matches[0].fit > Fit.EXACT:
            for attribute, name in self._titled(text):
                if own := self._having(self._matches(name), attribute):
                    return Found(_items(own), [], own[0].fit < Fit.MISSPELT, attribute)
        if attributes:
            matches = [each for each in matches if each.fit < Fit.MISSPELT]
        elif not matches and names.words(text):
            matches = self._index.nearest(text, 5)
        return Found(_items(matches), attributes, not matches or matches[0].fit < Fit.MISSPELT)

    def _matches(self, text: str) -> list[Match]:
        found = self._index.search(text) if text else []
        return sorted(found, key=lambda each: (each.fit, each.slips, -self._weights[each.key], each.name))

    def _attributes(self, text: str) -> list[str]:
        """The attributes that the text names, or starts to."""
        named = self._by_role.get(english.role(text), []) if names.words(text) else []
        return list(
            dict.fromkeys(
                [*named, *(each.key for each in self._nouns.search(text) if each.fit < Fit.MISSPELT)]
            )
        )

    def _titled(self, text: str) -> Iterator[tuple[str, str]]:
        """The ways to read the text as an attribute and a name: "president of Chile", "Acme CEO"."""
        words = names.words(text)
        for cut in range(1, len(words)):
            for title, name in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
                role = english.role(" ".join(title))
                while name and name[0] in _LINKS:
                    name = name[1:]
                while name and name[-1] in _LINKS:
                    name = name[:-1]
                for attribute in self._by_role.get(role, []) if name else []:
                    yield attribute, " ".join(name)

    def _having(self, matches: list[Match], attribute: str) -> list[Match]:
        """Those of the best matches that have a term of the attribute."""
        own = self._terms[self._terms["attribute"] == attribute]
        keys = {f"{side} {item}" for side in SIDES for item in own[f"{side}_id"].unique()}
        return [each for each in matches if each.key in keys and each.fit == matches[0].fit]

    @cached_property
    def _index(self) -> NameIndex:
        snapshot = self._snapshot
        entries: list[tuple[str, str, names.Style]] = []
        for side in SIDES:
            keyed = self._terms.assign(key=f"{side} " + self._terms[f"{side}_id"])
            entries += spelled(keyed, side, "key", snapshot.table("spellings"), snapshot.attributes)
            entries += [(qid, f"{side} {qid}", names.PLACES) for qid in keyed[f"{side}_qid"].unique() if qid]
        return NameIndex(entries)

    @cached_property
    def _by_role(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, attribute in self._snapshot.attributes.items():
            for role in {
                *attribute.roles,
                *map(english.role, (*attribute.wording.nouns, name.replace("_", " "))),
            }:
                found.setdefault(role, []).append(name)
        return found

    @cached_property
    def _nouns(self) -> NameIndex:
        attributes = self._snapshot.attributes.items()
        return NameIndex(
            (noun, name, names.PLACES) for name, each in attributes for noun in (name, *each.wording.nouns)
        )


def _items(matches: list[Match]) -> list[tuple[str, str]]:
    return [(side, item) for side, _, item in (each.key.partition(" ") for each in matches)]
