"""The types of entity, as TOML files declare them. Code asks a type for its traits, never for its name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal, Self

from tfwin_kb import english
from tfwin_kb.declarations import matching, read_section, read_toml
from tfwin_kb.english.titles import head_of
from tfwin_kb.errors import InputError
from tfwin_kb.names import countries, fold
from tfwin_kb.resources import TYPES

TYPE_NAME = r"[A-Z]+(?:_[A-Z]+)*"


@dataclass(frozen=True)
class WikidataKind:
    """How to tell that an item is of the type: by its class, or by a property that it has."""

    classes: tuple[str, ...] = matching(r"Q[1-9]\d*", "an item such as Q5", default=())
    properties: tuple[str, ...] = matching(r"P[1-9]\d*", "a property such as P297", default=())


@dataclass(frozen=True)
class EntityType:
    """A type of name, such as that of people or of central banks."""

    name: str = matching(TYPE_NAME, "a name of letters and _")
    aliases: tuple[str, ...] = matching(TYPE_NAME, "a name of letters and _", default=())
    nouns: tuple[str, ...] = ()  # what people call one, in the singular; the first is the label
    is_person: bool = False
    is_place: bool = False
    is_body: bool = False  # a company, an agency, a club: its name may have a legal form or an acronym
    is_company: bool = False  # a legal form or a ticker makes a name one of this type
    is_country: bool = False  # its names are those of `names.countries`, with their demonyms
    # The wider type under which its names are observed. A central bank is observed as an organisation.
    kind_of: str = matching(TYPE_NAME, "the name of another type", default="")
    heads: tuple[str, ...] = ()  # words that make a name one of this type: "bank"
    tags: tuple[str, ...] = ()  # words that may follow a name without being part of it: "province"
    titles: tuple[str, ...] = ()  # titles that tell the type of the name that they belong to: "coach"
    loose_titles: tuple[str, ...] = ()  # the same, unless the document knows the name as something else
    shared_titles: tuple[str, ...] = ()  # it has these too; they only choose among a name's listed types
    descriptions: tuple[str, ...] = ()  # head words of titles that only describe, unless listed above
    introducers: tuple[str, ...] = ()  # nouns that stand before such a name: "capital"
    names: tuple[str, ...] = ()  # "United Nations = UN = U.N.": a name, then its other spellings
    national_names: tuple[str, ...] = ()  # the same for names that recur in many countries: "Senate"
    lists: tuple[str, ...] = matching("cities|states", '"cities" or "states"', default=())
    # Types whose names are of this type too where one of its titles follows: "England coach".
    borrows: tuple[str, ...] = matching(TYPE_NAME, "the name of another type", default=())
    plural_names: bool = False  # "the Boston Beaneaters" is one
    spacy_labels: tuple[str, ...] = ()
    wikidata: WikidataKind = field(default_factory=WikidataKind)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return read_section(cls, {"name": path.stem, **read_toml(path)})
        except ValueError as error:
            raise InputError(path, str(error)) from None

    @property
    def noun(self) -> str:
        return self.nouns[0] if self.nouns else self.name.lower().replace("_", " ")

    @property
    def style(self) -> Literal["person", "body", "place"]:
        """How its names vary, for `names.likeness`. A type without traits is compared most strictly."""
        return "person" if self.is_person else "body" if self.is_body else "place"

    def has_title(self, role: str) -> bool:
        """Whether an entity of the type can have a role, such as "deputy finance minister"."""
        return not self._roles.isdisjoint(_wider_roles(role))

    def is_told_by(self, role: str) -> bool:
        """Whether a role is one of the titles that tell the type of the name they belong to."""
        return role in map(english.role, self.titles)

    def has_office(self, role: str) -> bool:
        """Whether a role is a post that such an entity fills, and no description such as "rebel leader"."""
        describes = role in self.descriptions or (
            head_of(role) in self.descriptions and role not in self._roles
        )
        return english.is_office(role) and self.has_title(role) and not describes

    def covers(self, name: str) -> bool:
        """Whether a name is listed, or has one of the head words."""
        folded = fold(name).removeprefix("the ")
        if self.is_country:
            return bool(countries.meanings(name))
        return folded in self._listed or self._told_by_words.search(folded) is not None

    @cached_property
    def _told_by_words(self) -> re.Pattern[str]:
        national = (f"^{re.escape(each)}(?: of |$)" for each in self._national)
        heads = (rf"(?<!\S){re.escape(fold(head))}(?!\S)" for head in self.heads)
        return re.compile("|".join([*national, *heads]) or "(?!)")

    @cached_property
    def _roles(self) -> frozenset[str]:
        return frozenset(map(english.role, self.titles + self.loose_titles + self.shared_titles))

    @cached_property
    def _national(self) -> frozenset[str]:
        return frozenset(fold(spellings(each)[0]) for each in self.national_names)

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(fold(spelling) for each in self.names for spelling in spellings(each))


def of(name: str, own: Iterable[EntityType] = ()) -> EntityType:
    """The user's own type of that name, or the shipped one. Any other has no traits."""
    return next((each for each in own if each.name == name), None) or _shipped(name)


@cache
def shipped() -> tuple[EntityType, ...]:
    return tuple(_shipped(name) for name in _files())


@cache
def canonical(name: str) -> str:
    """The name of the type that goes by an upper-case name or alias."""
    if name.removesuffix("2") in _files():  # spares reading every file
        return name
    return next((each.name for each in shipped() if name in each.aliases), name)


@cache
def person() -> EntityType:
    return next(each for each in shipped() if each.is_person)


@cache
def country() -> EntityType:
    return next(each for each in shipped() if each.is_country)


def spellings(listed: str) -> list[str]:
    """A listed name, followed by its other spellings."""
    return [spelling.strip() for spelling in listed.split("=") if spelling.strip()]


def lacks_country(name: str) -> bool:
    """Whether a name recurs in many countries, so that it names no one body: "Supreme Court"."""
    return fold(name) in _national_names()


@lru_cache(maxsize=1 << 14)  # each type asks in turn
def _wider_roles(role: str) -> tuple[str, ...]:
    """Its head, and itself with ever fewer of its first words."""
    words = role.split()
    return head_of(role), *(" ".join(words[start:]) for start in range(len(words)))


@cache
def _national_names() -> frozenset[str]:
    return frozenset(name for each in shipped() for name in each._national)


def in_country(name: str, country: str) -> str:
    """The full name of such a body: "Supreme Court of India". Some have a name of their own."""
    takes_article = re.search(
        r"^United |Republic|Islands$|^(Netherlands|Philippines|Bahamas|Maldives)$", country
    )
    full = f"{name} of {'the ' if takes_article else ''}{country}"
    return _own_names().get(fold(full), full)


@cache
def _own_names() -> dict[str, str]:
    listed = (spellings(name) for each in shipped() if each.national_names for name in each.names)
    return {fold(spelling): each[0] for each in listed for spelling in each}


def beside(mapping: Path, wanted: Iterable[str]) -> tuple[EntityType, ...]:
    """Those of the wanted types that the folder `types` beside a user's mapping declares."""
    files = _files_in(mapping.parent / TYPES.name)
    return tuple(_completed(EntityType.load(files[name])) for name in sorted(set(wanted) & set(files)))


@cache
def _shipped(name: str) -> EntityType:
    return _completed(EntityType.load(_files()[name])) if name in _files() else EntityType(name)


def _completed(declared: EntityType) -> EntityType:
    """A narrower type has the traits of its wider one."""
    if declared.kind_of in ("", declared.name):
        return replace(declared, kind_of="")
    wider = _shipped(canonical(declared.kind_of))
    return replace(
        declared,
        kind_of=wider.kind_of or wider.name,
        is_person=wider.is_person,
        is_place=wider.is_place,
        is_body=wider.is_body,
    )


@cache
def _files() -> dict[str, Path]:
    return _files_in(TYPES)


def _files_in(folder: Path) -> dict[str, Path]:
    return {path.stem.upper(): path for path in sorted(folder.glob("*.toml"))}
