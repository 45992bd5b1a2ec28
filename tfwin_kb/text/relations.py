"""What the attributes add to the rules: their seeds, and words that `english` lacks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from tfwin_kb import english, patterns
from tfwin_kb.mapping import Attribute
from tfwin_kb.text.naming import own_titles
from tfwin_kb.text.rules import OwnWords
from tfwin_kb.text.tokens import split

Words = tuple[str, ...]


@dataclass(frozen=True)
class Relation:
    """One attribute, as the reader needs it."""

    entity: str
    value: str
    seeds: tuple[tuple[str, Words], ...]  # each as it is spelled, and as the tokeniser would split it
    roles: frozenset[str]
    symmetric: bool
    titles: frozenset[str]  # a person's titles that `english` does not know
    nouns: frozenset[str]  # what the value is to the entity, where it is no title: "capital", "wife"
    verbs: frozenset[str]  # what the value does to the entity, in every inflection
    starts: frozenset[str]
    ends: frozenset[str]
    is_titled: bool  # the value is a person who has a title of the entity

    @property
    def office_words(self) -> OwnWords:
        """The words with which the stages for titles and clauses must read the text again."""
        starts, ends = (each - english.words("does", "undergoes") for each in (self.starts, self.ends))
        if not self.is_titled or not (self.titles or starts or ends):
            return ()
        return (
            ("own_title", self.titles),
            ("own_verb", starts | ends),
            ("own_takes_office", starts),
            ("own_leaves", ends),
        )

    @property
    def link_words(self) -> OwnWords:
        return ("own_noun", self.nouns), ("own_link", self.verbs | self.starts | self.ends)


def relations_of(attributes: Sequence[Attribute]) -> list[Relation]:
    # The tokeniser takes as long over one phrase as over hundreds.
    phrases = [phrase for each in attributes for phrase in _phrases(each)]
    words = dict(zip(phrases, split(phrases), strict=True))
    in_order = sorted(attributes, key=lambda each: each.name)
    return list(dict.fromkeys(_relation(each, words) for each in in_order))


def _phrases(attribute: Attribute) -> list[str]:
    verbs = (*attribute.start_verbs, *attribute.end_verbs, *attribute.wording.verbs)
    in_seeds = (token for seed in attribute.seeds for token in seed.split(" "))
    return [*map(_without_be, verbs), *in_seeds, *attribute.wording.nouns, *attribute.roles]


def _relation(attribute: Attribute, words: Mapping[str, Words]) -> Relation:
    starts, ends, verbs = (
        _inflections(words[_without_be(verb)] for verb in each)
        for each in (attribute.start_verbs, attribute.end_verbs, attribute.wording.verbs)
    )
    seeds = tuple((seed, _seed_words(seed, words)) for seed in attribute.seeds)
    roles = {role for role in attribute.roles if not _is_verbal(role, verbs | starts | ends)}
    is_titled = attribute.value_type.is_person and not attribute.entity_type.is_person
    has_office = is_titled and any(map(english.is_office, roles))
    nouns = {" ".join(words[each]) for each in (*attribute.wording.nouns, *roles)}
    return Relation(
        attribute.entity,
        attribute.value,
        seeds,
        attribute.roles,
        attribute.symmetric,
        frozenset(each for each in own_titles(attribute) if is_titled and english.role(each) in roles),
        frozenset(() if is_titled else nouns),
        frozenset() if has_office else verbs,
        starts,
        ends,
        is_titled,
    )


def _is_verbal(role: str, verbs: frozenset[str]) -> bool:
    """A seed's words may be a verb's: "married", "plays for"."""
    first = role.split()[0]
    inflected = role in verbs or first.endswith("ed") or first in english.words("irregular")
    return (
        inflected
        or (first.endswith("s") and not first.endswith("ss") and role == first)
        or any(verb.startswith(f"{role} ") for verb in verbs)
    )


def _without_be(verb: str) -> str:
    return verb.removeprefix("be ")


def _inflections(verbs: Iterable[Words]) -> frozenset[str]:
    found = set()
    for first, *rest in filter(None, verbs):
        forms = [first] if first.endswith("ed") and rest else english.inflected(first)
        found |= {" ".join([form, *rest]) for form in forms}
    return frozenset(found)


def _seed_words(seed: str, words: Mapping[str, Words]) -> Words:
    return tuple(
        word
        for token in seed.split(" ")
        for word in ([token] if patterns.is_mention(token) or token == "'s" else words[token])
    )
