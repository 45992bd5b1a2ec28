"""What the attributes tell the reader: which types to pair, and the words of their seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from tfwin_kb import patterns
from tfwin_kb.mapping import Attribute
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.tokens import split

PERSON = "PERSON"
Words = tuple[str, ...]


@dataclass(frozen=True)
class Relation:
    """Two types that are paired. The holder has a role, and the role belongs to the owner."""

    entity: str
    value: str
    seeds: tuple[tuple[str, Words], ...]  # each as it is spelled, and as the tokeniser would split it
    roles: tuple[Words, ...]  # "prime minister", "capital"

    @property
    def entity_holds(self) -> bool:
        return self.entity == PERSON != self.value

    @property
    def holder(self) -> str:
        return self.entity if self.entity_holds else self.value

    @property
    def owner(self) -> str:
        return self.value if self.entity_holds else self.entity

    @cached_property
    def derived(self) -> dict[str, str]:
        """The noun behind "presidential", "mayoral" or "presidents"."""
        return {role[-1] + ending: role[-1] for role in self.roles for ending in ("al", "ial", "s")}

    def has_role(self, pattern: str) -> bool:
        """Whether all the words of some role are there, in any order."""
        words = {self.derived.get(word, word) for word in pattern.split(" ")}
        return any(map(words.issuperset, self.roles))


def relations_of(attributes: Sequence[Attribute]) -> list[Relation]:
    """One relation for all the attributes that pair the same types."""
    relations = []
    for types in sorted({(each.entity, each.value) for each in attributes}):
        sharing = [each for each in attributes if (each.entity, each.value) == types]
        seeds = {seed: _words(seed) for each in sharing for seed in each.seeds}
        nouns = split([noun for each in sharing for noun in each.wording.nouns])
        roles = {
            tuple(stretch)
            for words in [*seeds.values(), *nouns]
            for content, stretch in groupby(words, _is_content)
            if content
        }
        relations.append(Relation(*types, tuple(sorted(seeds.items())), tuple(sorted(roles))))
    return relations


def _words(seed: str) -> Words:
    written = seed.split(" ")
    return tuple(
        word
        for token, words in zip(written, split(written), strict=True)
        for word in ([token] if patterns.is_mention(token) or token == "'s" else words)
    )


def _is_content(word: str) -> bool:
    return word[0].isalpha() and not lx.classes_of(word) & lx.FUNCTION
