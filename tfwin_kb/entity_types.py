"""The types of entity, as TOML files declare them. Code asks a type for its traits, never for its name."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, Self

from tfwin_kb.declarations import matching, read_section, read_toml
from tfwin_kb.errors import InputError
from tfwin_kb.names.folding import fold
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
    is_country: bool = False  # its names are those of `names.countries`, with their demonyms
    # The wider type under which its names are observed. A central bank is observed as an organisation.
    kind_of: str = matching(TYPE_NAME, "the name of another type", default="")
    heads: tuple[str, ...] = ()  # words that make a name one of this type: "bank"
    titles: tuple[str, ...] = ()  # titles that tell the type of the name that they belong to: "coach"
    names: tuple[str, ...] = ()  # "United Nations = UN = U.N.": a name, then its other spellings
    lists: tuple[str, ...] = matching("cities|subdivisions", '"cities" or "subdivisions"', default=())
    # Types whose names are of this type too where one of its titles follows: "England coach".
    borrows: tuple[str, ...] = matching(TYPE_NAME, "the name of another type", default=())
    plural_names: bool = False  # "the Toledo Mud Hens" is one
    spacy_labels: tuple[str, ...] = ()
    wikidata: WikidataKind = field(default_factory=WikidataKind)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return read_section(cls, {"name": path.stem, **read_toml(path)})  # type: ignore[no-any-return]
        except ValueError as error:
            raise InputError(path, str(error)) from None

    @property
    def noun(self) -> str:
        return self.nouns[0] if self.nouns else self.name.lower().replace("_", " ")

    @property
    def style(self) -> Literal["person", "body", "place"]:
        """How its names vary, for `names.likeness`. A type without traits is compared most strictly."""
        return "person" if self.is_person else "body" if self.is_body else "place"

    def spellings(self) -> Iterable[list[str]]:
        """Each listed name, followed by its other spellings."""
        return ([spelling.strip() for spelling in each.split("=")] for each in self.names)

    def covers(self, name: str) -> bool:
        """Whether a name is listed, or has one of the head words."""
        folded = fold(name).removeprefix("the ")
        return folded in self._listed or any(head in f" {folded} " for head in self._spaced_heads)

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(fold(spelling) for each in self.spellings() for spelling in each)

    @cached_property
    def _spaced_heads(self) -> tuple[str, ...]:
        return tuple(f" {fold(head)} " for head in self.heads)


def of(name: str, own: Iterable[EntityType] = ()) -> EntityType:
    """The user's own type of that name, or the shipped one. Any other, such as a gazetteer's, has no traits."""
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
