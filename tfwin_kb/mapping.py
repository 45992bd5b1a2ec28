"""An attribute, as its TOML file declares it."""

import re
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from tfwin_kb import english, entity_types, patterns
from tfwin_kb.claims import TITLE, Claims
from tfwin_kb.declarations import as_toml, matching, read_section, read_toml
from tfwin_kb.entity_types import EntityType
from tfwin_kb.errors import InputError
from tfwin_kb.resources import MAPPINGS

ONE_VALUE_EVER = "one_value_ever"
ONE_ENTITY_EVER = "one_entity_ever"
ONE_VALUE_AT_A_TIME = "one_value_at_a_time"
ONE_ENTITY_AT_A_TIME = "one_entity_at_a_time"
INVARIANTS = (ONE_VALUE_EVER, ONE_ENTITY_EVER, ONE_VALUE_AT_A_TIME, ONE_ENTITY_AT_A_TIME)
# By the side that they limit: the invariant that allows it one ever, and the one for one at a time.
INVARIANTS_BY_SIDE = {
    "entity": (ONE_VALUE_EVER, ONE_VALUE_AT_A_TIME),
    "value": (ONE_ENTITY_EVER, ONE_ENTITY_AT_A_TIME),
}

POSITION_HELD = "P39"
_TYPE = r"\$?[A-Za-z]+(?:[_.][A-Za-z]+)*"


@dataclass(frozen=True)
class WikidataShape:
    """How Wikidata states the attribute."""

    property: str = matching(r"P[1-9]\d*", "a property such as P39", default=POSITION_HELD)
    # Which side carries the statement: a person holds a position, but a team has a coach.
    subject: str = matching("entity|value", '"entity" or "value"', default="value")
    # Labels of the entity's office, for P39. The first one names an office that is not linked.
    offices: tuple[str, ...] = matching(r".*\{entity\}.*", "a label that holds {entity}", default=())
    # Titles that count only for an entity with none of those offices, and only through `office_from` if set.
    local_titles: tuple[str, ...] = ()
    # From the entity to its office and, place by place, from the entity straight to that office's holders.
    office_from: tuple[str, ...] = matching(r"P[1-9]\d*", "a property such as P1906", default=())
    holder_from: tuple[str, ...] = matching(r"P[1-9]\d*", "a property such as P35", default=())
    # Properties that state the same from the other side.
    inverse: tuple[str, ...] = matching(r"P[1-9]\d*", "a property such as P1376", default=())
    # General positions that a value holds with a qualifier that names the entity: chief executive officer.
    positions: tuple[str, ...] = matching(r"Q[1-9]\d*", "an item such as Q484876", default=())
    # Properties of the value that cover more than the attribute, so they can confirm but never contradict.
    broader: tuple[str, ...] = matching(r"P[1-9]\d*", "a property such as P6087", default=())


@dataclass(frozen=True)
class Wording:
    """The English in which people ask about the attribute."""

    nouns: tuple[str, ...] = ()  # what the value is to the entity; the first is the attribute's label
    verbs: tuple[str, ...] = ()  # what the value does to the entity: "play for"


@dataclass(frozen=True)
class Attribute:
    """What is sought, such as a country's president."""

    name: str = matching(r"\w[\w-]*", "a name of letters, digits, _ and -")
    entity: str = matching(_TYPE, "the name of a type, in letters and _")
    value: str = matching(_TYPE, "the name of a type, in letters and _")
    seeds: tuple[str, ...] = ()
    # None leaves them to be tested from the data; an empty list says that none holds.
    invariants: tuple[str, ...] | None = matching(
        "|".join(INVARIANTS), f"one of {', '.join(INVARIANTS)}", default=None
    )
    wikidata: WikidataShape = field(default_factory=WikidataShape)
    wording: Wording = field(default_factory=Wording)
    # More titles that name the attribute. "chancellor (Germany, Austria)" does so only for those entities.
    titles: tuple[str, ...] = matching(TITLE.pattern, 'like "premier" or "premier (China, Cuba)"', default=())
    # Titles, words of titles and entities that never count. A title may be limited to entities, as above.
    exclusions: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()  # if given, only these count: names, or types written with $
    fixed_entity: str = ""  # the only entity, which the text need not name: "pope" is the Holy See's
    start_verbs: tuple[str, ...] = ()  # beside those that start any office: "marry", "sign for"
    end_verbs: tuple[str, ...] = ()
    symmetric: bool = False  # entity and value may change places
    types: tuple[EntityType, ...] = ()  # the user's own, from the folder beside the mapping

    @classmethod
    def load(cls, name_or_path: str | Path) -> Self:
        """A shipped attribute by name, or the user's own from its file."""
        path = Path(name_or_path)
        if name_or_path in shipped():
            path = MAPPINGS / f"{name_or_path}.toml"
        elif not path.is_file():
            raise InputError(path, f"no such attribute or file; these ship: {', '.join(shipped())}")
        name = re.sub(r"[^\w-]+", "_", path.stem.lower())
        attribute = cls.from_dict({"name": name, **read_toml(path)}, path)
        if path.parent == MAPPINGS:
            return attribute
        own = entity_types.beside(path, {attribute.entity, attribute.value, *attribute._claims.type_names})
        return cls.from_dict(asdict(replace(attribute, types=own + attribute.types)), path)

    @classmethod
    def from_dict(cls, declared: dict[str, Any], source: object = "mapping") -> Self:
        """Check a declaration, and fill in what it leaves out."""
        try:
            attribute: Self = read_section(cls, declared)
            return attribute._completed()
        except ValueError as error:
            raise InputError(source, str(error)) from None

    def to_toml(self) -> str:
        """A mapping from which `load` gives this attribute again."""
        return as_toml(self)

    @property
    def entity_type(self) -> EntityType:
        return entity_types.of(self.entity, self.types)

    @property
    def value_type(self) -> EntityType:
        return entity_types.of(self.value, self.types)

    @property
    def entity_kinds(self) -> tuple[EntityType, ...]:
        """The narrower types to which the entities are limited, such as that of central banks."""
        kinds = filter(patterns.is_mention, self.entities)
        return tuple(entity_types.of(patterns.type_name(each), self.types) for each in kinds)

    @property
    def roles(self) -> frozenset[str]:
        """The roles that name the attribute for at least one entity, from its seeds, nouns and titles."""
        return self._claims.roles

    def claims(self, role: str, entity: str) -> bool:
        """Whether an observation of the attribute's types, with this role and entity, names the attribute."""
        return self._claims.claims(role, entity)

    def admits(self, entity: str) -> bool:
        """Whether the entity can have the attribute at all, whatever the wording."""
        return self._claims.admits(entity)

    @cached_property
    def _claims(self) -> Claims:
        # A seed may name either side ("X, a unit of Y"), unless it gives a person a title.
        seeds = self.seeds if self.value_type.is_person or not self.wording.nouns else ()
        return Claims(
            wordings=(*seeds, *self.wording.nouns),
            titles=self.titles,
            exclusions=self.exclusions,
            entities=(self.fixed_entity,) if self.fixed_entity else self.entities,
            own_types=self.types,
        )

    @property
    def noun(self) -> str:
        return self.wording.nouns[0]

    @property
    def is_office(self) -> bool:
        """Whether the statement points at an office of the entity, rather than at the entity."""
        return self.wikidata.property == POSITION_HELD

    @property
    def has_office_title(self) -> bool:
        """Whether the value is a person with a title that passes from holder to holder."""
        return self.value_type.is_person and any(map(english.is_office, self.roles))

    @property
    def is_exclusive(self) -> bool:
        """Whether an entity's values cannot stand side by side. One value ever is also one at a time."""
        return any(map(self.obeys, INVARIANTS_BY_SIDE["entity"]))

    def obeys(self, invariant: str) -> bool:
        return invariant in (self.invariants or ())

    def office_label(self, entity_label: str) -> str:
        return self.wikidata.offices[0].replace("{entity}", entity_label)

    def _completed(self) -> Self:
        entity, value = patterns.type_name(self.entity), patterns.type_name(self.value)
        if not self.seeds and not self.titles:
            raise ValueError("seeds needs at least one pattern, unless titles are given")
        if self.symmetric and entity != value:
            raise ValueError("symmetric needs an entity and a value of one type")
        if self.fixed_entity and self.entities:
            raise ValueError("give fixed_entity or entities, not both")
        if self.is_office and self.wikidata.subject != "value":
            raise ValueError('with P39 the holder carries the statement: wikidata.subject must be "value"')
        if self.wikidata.holder_from and len(self.wikidata.holder_from) != len(self.wikidata.office_from):
            raise ValueError("wikidata.holder_from needs one property for each in wikidata.office_from")
        nouns = self.wording.nouns or (self.name.replace("_", " "),)
        offices = self.wikidata.offices or tuple(f"{noun.title()} of {{entity}}" for noun in nouns)
        entity_slot, value_slot = patterns.slots(entity, value)
        seeds = self.seeds or (f"{entity_slot} {self.titles[0].partition('(')[0]} {value_slot}",)
        return replace(
            self,
            entity=entity,
            value=value,
            seeds=tuple(_spell_seed(seed, entity, value, bool(self.fixed_entity)) for seed in seeds),
            wording=replace(self.wording, nouns=nouns),
            wikidata=replace(self.wikidata, offices=offices if self.is_office else ()),
        )


def shipped() -> list[str]:
    return sorted(path.stem for path in MAPPINGS.glob("*.toml"))


def all_shipped() -> list[Attribute]:
    return list(map(_load_shipped, shipped()))


@cache
def _load_shipped(name: str) -> Attribute:
    return Attribute.load(name)


def _spell_seed(seed: str, entity: str, value: str, entity_is_fixed: bool) -> str:
    spaced = re.sub(r"['’]s\b|[,;:]", lambda clitic: " " + clitic[0].replace("’", "'"), seed)
    tokens = re.sub(r"(\$[\w.]+)-", r"\1 ", spaced).split()  # a hyphen may tie a word to a mention
    types = [f"${patterns.type_name(token)}" if patterns.is_mention(token) else "" for token in tokens]
    slots = patterns.slots(entity, value)
    if entity_is_fixed and slots[0] not in types:
        tokens, types = [slots[0], *tokens], [slots[0], *types]
    places = []
    for slot in slots:
        fitting = [place for place, kind in enumerate(types) if kind == slot]
        if len(fitting) > 1:  # the lower-case ones are bystanders
            fitting = [place for place in fitting if tokens[place].isupper()]
        if len(fitting) != 1:
            raise ValueError(f"the seed {seed!r} must hold {slot} exactly once")
        places += fitting
    tokens[places[1]] = f"${value}"
    return patterns.spell(tokens, *places)
