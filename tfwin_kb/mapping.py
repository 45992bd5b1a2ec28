"""An attribute, as its TOML file declares it."""

import difflib
import re
import tomllib
from collections.abc import Collection
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Self

from tfwin_kb import patterns
from tfwin_kb.errors import InputError
from tfwin_kb.resources import MAPPINGS

ONE_VALUE_EVER = "one_value_ever"
ONE_ENTITY_EVER = "one_entity_ever"
ONE_VALUE_AT_A_TIME = "one_value_at_a_time"
ONE_ENTITY_AT_A_TIME = "one_entity_at_a_time"
INVARIANTS = (ONE_VALUE_EVER, ONE_ENTITY_EVER, ONE_VALUE_AT_A_TIME, ONE_ENTITY_AT_A_TIME)
# By the side whose partners they limit: the invariant that allows it one ever, and the one for one at a time.
INVARIANTS_BY_SIDE = {
    "entity": (ONE_VALUE_EVER, ONE_VALUE_AT_A_TIME),
    "value": (ONE_ENTITY_EVER, ONE_ENTITY_AT_A_TIME),
}

POSITION_HELD = "P39"


def _matching(expression: str, description: str, **default: Any) -> Any:
    return field(metadata={"expression": expression, "description": description}, **default)


@dataclass(frozen=True)
class WikidataShape:
    """How Wikidata states the attribute."""

    property: str = _matching(r"P[1-9]\d*", "a property such as P39", default=POSITION_HELD)
    # Which side carries the statement: a person holds a position, but a team has a coach.
    subject: str = _matching("entity|value", '"entity" or "value"', default="value")
    # Labels of the entity's office, for P39. The first one names an office that is not linked.
    offices: tuple[str, ...] = _matching(r".*\{entity\}.*", "a label that holds {entity}", default=())
    # Titles that count only for an entity with none of those offices, and only through `office_from` if set.
    local_titles: tuple[str, ...] = ()
    # From the entity to its office and, place by place, from the entity straight to that office's holders.
    office_from: tuple[str, ...] = _matching(r"P[1-9]\d*", "a property such as P1906", default=())
    holder_from: tuple[str, ...] = _matching(r"P[1-9]\d*", "a property such as P35", default=())
    # Properties that state the same from the other side.
    inverse: tuple[str, ...] = _matching(r"P[1-9]\d*", "a property such as P1376", default=())


@dataclass(frozen=True)
class Wording:
    """The English in which people ask about the attribute."""

    nouns: tuple[str, ...] = ()  # what the value is to the entity; the first is the attribute's label
    verbs: tuple[str, ...] = ()  # what the value does to the entity: "play for"


@dataclass(frozen=True)
class Attribute:
    """What is sought, such as a country's president."""

    name: str = _matching(r"\w[\w-]*", "a name of letters, digits, _ and -")
    entity: str = _matching(r"\$?[A-Za-z]+(?:[_.][A-Za-z]+)*", "a type such as COUNTRY")
    value: str = _matching(r"\$?[A-Za-z]+(?:[_.][A-Za-z]+)*", "a type such as PERSON")
    seeds: tuple[str, ...] = _matching(".*", "on one line")
    # None leaves them to be tested from the data; an empty list says that none holds.
    invariants: tuple[str, ...] | None = _matching(
        "|".join(INVARIANTS), f"one of {', '.join(INVARIANTS)}", default=None
    )
    wikidata: WikidataShape = field(default_factory=WikidataShape)
    wording: Wording = field(default_factory=Wording)

    @classmethod
    def load(cls, name_or_path: str | Path) -> Self:
        """A shipped attribute by name, or the user's own from its file."""
        path = Path(name_or_path)
        if name_or_path in shipped():
            path = MAPPINGS / f"{name_or_path}.toml"
        elif not path.is_file():
            raise InputError(path, f"no such attribute or file; these ship: {', '.join(shipped())}")
        try:
            declared = tomllib.loads(path.read_text("utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(path, f"not valid TOML in UTF-8: {error}") from None
        return cls.from_dict({"name": re.sub(r"[^\w-]+", "_", path.stem.lower()), **declared}, path)

    @classmethod
    def from_dict(cls, declared: dict[str, Any], source: object = "mapping") -> Self:
        """Check a declaration, and fill in what it leaves out."""
        try:
            attribute: Self = _read_section(cls, declared, "")
            return attribute._completed()
        except ValueError as error:
            raise InputError(source, str(error)) from None

    @property
    def noun(self) -> str:
        return self.wording.nouns[0]

    @property
    def is_office(self) -> bool:
        """Whether the statement points at an office of the entity, rather than at the entity."""
        return self.wikidata.property == POSITION_HELD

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
        if not self.seeds:
            raise ValueError("seeds needs at least one pattern")
        if self.is_office and self.wikidata.subject != "value":
            raise ValueError('with P39 the holder carries the statement: wikidata.subject must be "value"')
        if self.wikidata.holder_from and len(self.wikidata.holder_from) != len(self.wikidata.office_from):
            raise ValueError("wikidata.holder_from needs one property for each in wikidata.office_from")
        nouns = self.wording.nouns or (self.name.replace("_", " "),)
        offices = self.wikidata.offices or tuple(f"{noun.title()} of {{entity}}" for noun in nouns)
        return replace(
            self,
            entity=entity,
            value=value,
            seeds=tuple(_spell_seed(seed, entity, value) for seed in self.seeds),
            wording=replace(self.wording, nouns=nouns),
            wikidata=replace(self.wikidata, offices=offices if self.is_office else ()),
        )


def shipped() -> list[str]:
    return sorted(path.stem for path in MAPPINGS.glob("*.toml"))


def _spell_seed(seed: str, entity: str, value: str) -> str:
    tokens = re.sub(r"['’]s\b|[,;:]", lambda clitic: " " + clitic[0].replace("’", "'"), seed).split()
    types = [f"${patterns.type_name(token)}" if patterns.is_mention(token) else "" for token in tokens]
    places = []
    for slot in patterns.slots(entity, value):
        matching = [place for place, kind in enumerate(types) if kind == slot]
        if len(matching) > 1:  # the lower-case ones are bystanders
            matching = [place for place in matching if tokens[place].isupper()]
        if len(matching) != 1:
            raise ValueError(f"the seed {seed!r} must hold {slot} exactly once")
        places += matching
    tokens[places[1]] = f"${value}"
    return patterns.spell(tokens, *places)


def _read_section(section: Any, declared: object, prefix: str) -> Any:
    if not isinstance(declared, dict):
        raise ValueError(f"{prefix[:-1]} must be a table, written [{prefix[:-1]}]")
    known = {each.name: each for each in fields(section)}
    given = {key.lower(): value for key, value in declared.items() if value is not None}
    if unknown := [key for key in given if key not in known]:
        raise ValueError(f"unknown key {prefix}{unknown[0]}; {_hint(unknown[0], known)}")
    values = {}
    for name, each in known.items():
        if name not in given:
            if each.default is MISSING and each.default_factory is MISSING:
                raise ValueError(f"the key {prefix}{name} is missing")
        elif is_dataclass(each.type):
            values[name] = _read_section(each.type, given[name], f"{name}.")
        else:
            values[name] = _read_text(prefix + name, given[name], each.type is str, each.metadata)
    return section(**values)


def _read_text(key: str, given: object, single: bool, rule: Any) -> str | tuple[str, ...]:
    items = list(given) if isinstance(given, list | tuple) and not single else [given]
    checked = []
    for item in items:
        if not isinstance(item, str) or not item.strip():
            raise ValueError(f"{key} must be {'text' if single else 'a list of text'}, not {item!r}")
        spellings = (item.strip(), item.strip().lower(), item.strip().upper())
        fitting = [text for text in spellings if re.fullmatch(rule.get("expression", ".*"), text)]
        if not fitting:
            raise ValueError(f"{key} is {item!r}; it must be {rule.get('description', 'on one line')}")
        checked.append(fitting[0])
    return checked[0] if single else tuple(checked)


def _hint(key: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(key, known, 1)
    return f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
