"""Which of Wikidata's offices an attribute means for an entity, and which statements are about it."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from itertools import chain

from tfwin_kb import english
from tfwin_kb.mapping import POSITION_HELD, Attribute
from tfwin_kb.names import countries, fold, without_legal_form, words
from tfwin_kb.rdf.vocabulary import ACTING
from tfwin_kb.wikidata.items import COUNTRY, DISSOLVED, JURISDICTION, LEADS, LED_BY, NOBLE_TITLE, Item
from tfwin_kb.wikidata.records import Record

HEAD_OF_STATE = "P35"

# Words of a label that do not tell one office from another.
_FILLERS = frozenset({"of", "the", "for", "in", "s", "affairs"})
_FORMS_OF_STATE = frozenset(
    {"republic", "federal", "federative", "confederation", "islamic", "bolivarian", "democratic", "people"}
    | {"socialist", "kingdom"}
)
_REGNAL_NUMERAL = re.compile(r"(?:\w+ ){1,2}(?:[IVX]{2,}|[IVX](?= [a-z]|$))(?: .*)?")

_Words = frozenset[str]


class OfficeFit(IntEnum):
    """How an office came to be taken for the attribute's."""

    NONE = 0
    KIND = 1  # it is a kind of the office that the mapping's noun names
    ALIAS = 2
    LOCAL_TITLE = 3
    ACTING = 4
    WIDER = 5  # "Minister of Europe and Foreign Affairs"
    TITLE = 6


@dataclass(frozen=True)
class Titles:
    """The attribute's titles as one entity's offices may word them."""

    attribute: Attribute
    entity: Item
    twins: Collection[str] = ()  # other living items that are the same country

    @cached_property
    def pointed_at(self) -> set[str]:
        """The offices that the entity itself names."""
        return set().union(*(self.entity[name] for name in (*self.attribute.wikidata.office_from, LED_BY)))

    def labels(self) -> set[str]:
        """Exact labels to search for, with the entity's name and without."""
        templates, label = self.attribute.wikidata.offices, self.entity.label
        # Wikidata words "Finance Minister" as "Minister of Finance", and writes either case.
        others = (english.wordings(english.role(title)) for title in self._wordings)
        titles = list(dict.fromkeys([*self._wordings, *map(_capitalised, chain.from_iterable(others))]))
        # Each label with the name costs a look-up for every entity, so only the first few are tried.
        labels = {template.replace("{entity}", label) for template in templates[:2]}
        if len(templates) == 1:
            labels |= {f"{title} of {label}" for title in titles[:3]}
        if " " in label or label.endswith("s"):
            labels |= {each.replace(f" of {label}", f" of the {label}") for each in labels}
        if self.attribute.entity_type.is_country:
            labels |= {title for title in titles if " " in title}
        return labels | {_in_lower_case(each, label) for each in labels}

    def fit(self, office: Item, of_kind: bool) -> OfficeFit:
        if not self._belongs(office) or self.is_lesser(office):
            return OfficeFit.NONE
        if self.is_title(office):
            return OfficeFit.ACTING if is_acting(office) and not self._is_acting_itself else OfficeFit.TITLE
        if any(self._is_wider(label) for label in office.labels):
            return OfficeFit.WIDER
        shape = self.attribute.wikidata
        if shape.office_from and office.qid not in self.pointed_at:
            return OfficeFit.NONE
        labels = [self._words(label) for label in office.labels]
        if any(self._words(local) in labels for local in shape.local_titles):
            return OfficeFit.LOCAL_TITLE
        # "President of the Senate" is called "President" too, and is a kind of president.
        if any(title < label for title in self._titles for label in labels):
            return OfficeFit.NONE
        # The first of `office_from` is the usual way: an alias does not make a premier a president.
        if shape.office_from and office.qid not in self.entity[shape.office_from[0]]:
            return OfficeFit.NONE
        if any(self._words(alias) in self._titles for alias in office.aliases):
            return OfficeFit.ALIAS
        return OfficeFit.KIND if of_kind else OfficeFit.NONE

    def is_title(self, position: Item) -> bool:
        """Whether an office or a general position has the attribute's own title, be it an acting one."""
        return position.qid in self.attribute.wikidata.positions or any(
            self._words(label) - english.words("acting") in self._titles or self._role(label) in self._roles
            for label in position.labels
        )

    def is_lesser(self, position: Item) -> bool:
        """Whether it is a deputy's, a candidate's or the like, which the attribute is not."""
        return any(self._words(label) & _lesser_words() - self._all_words for label in position.labels)

    def precedence(self, office: Item, fit: OfficeFit) -> tuple[bool, bool, bool, OfficeFit, int, int]:
        """Of an entity's fitting offices, the greatest is its link."""
        standing = (fit != OfficeFit.ACTING, not office[DISSOLVED], office.qid in self.pointed_at)
        return *standing, fit, office.sitelinks, -int(office.qid[1:])

    def _belongs(self, office: Item) -> bool:
        entity_type = self.attribute.entity_type
        if office.qid in self.pointed_at or self.entity.qid in office[JURISDICTION]:
            return True
        named = any(f" {name} " in f" {fold(label)} " for label in office.labels for name in self._names)
        if entity_type.is_body:  # the jurisdiction of an agency's office is the whole country
            return self.entity.qid in office[LEADS] if office[LEADS] else named
        if office[JURISDICTION]:
            return named and not office[JURISDICTION].isdisjoint(self.twins)
        if office[COUNTRY] and entity_type.is_country:
            # A university's or a club's president has a country too.
            return self.entity.qid in office[COUNTRY] and (
                named or all(len(each) > 1 for each in self._titles)
            )
        # Cities and provinces have namesakes abroad.
        abroad = office[COUNTRY] and self.entity[COUNTRY] and office[COUNTRY].isdisjoint(self.entity[COUNTRY])
        return named and not abroad

    def _is_wider(self, label: str) -> bool:
        """A title with a further portfolio. One word, such as "President", is too little to go by."""
        head, *portfolios = re.split(r",| and ", label)
        parts = [self._words(head)]
        if "state" not in parts[0]:  # a minister of state is a junior one
            parts += [self._words(each) | set(words(head)[:1]) for each in portfolios]
        return bool(portfolios) and any(len(part) > 1 and part in self._titles for part in parts)

    def _without_entity(self, label: str) -> str:
        text = f" {fold(label)} "
        for name in self._names:
            text = text.replace(f" {name} ", " ")
        return text

    def _words(self, label: str) -> _Words:
        """The words that say what an office is, whoever's it is and however they are ordered or spelled."""
        return _telling_words(self._without_entity(label))

    def _role(self, label: str) -> str:
        """The one spelling of a label that is a single title, or else nothing."""
        title = english.read_title(re.sub(r"(?: (?:of|for|in|the))+ $", "", self._without_entity(label)))
        return title.roles[0] if len(title.roles) == 1 and title.qualifiers <= english.words("acting") else ""

    @cached_property
    def _wordings(self) -> list[str]:
        return list(map(_bare, self.attribute.wikidata.offices)) or list(self.attribute.wording.nouns)

    @cached_property
    def _titles(self) -> set[_Words]:
        return set(map(self._words, self._wordings))

    @cached_property
    def _roles(self) -> set[str]:
        return set(map(self._role, self._wordings)) - {""}

    @cached_property
    def _all_words(self) -> _Words:
        return frozenset().union(*self._titles)

    @cached_property
    def _is_acting_itself(self) -> bool:
        return not self._all_words.isdisjoint(english.words("acting"))

    @cached_property
    def _names(self) -> list[str]:
        """The entity's names and adjectives, longest first."""
        entity_type, names = self.attribute.entity_type, self.entity.names
        if entity_type.is_country:
            names = [*names, *countries.spellings(countries.canonical(self.entity.label) or "")]
        elif entity_type.is_body:
            names = [*names, *map(without_legal_form, names)]
        folded = {fold(name).removeprefix("the ") for name in names}
        if entity_type.is_place:  # "Governor of the State of New York"
            folded |= {f"the {noun} of {fold(self.entity.label)}" for noun in entity_type.nouns}
        return sorted((name for name in folded if len(name) > 2), key=lambda name: (-len(name), name))


def is_acting(position: Item) -> bool:
    """Whether an office or a qualifier's item marks a stand-in: "acting", "interim chief executive"."""
    return position.qid == ACTING or any(
        not english.words("acting").isdisjoint(words(label)) for label in position.labels
    )


def choose(fits: Mapping[str, OfficeFit]) -> dict[str, OfficeFit]:
    """Every office with the title; or else the one that fits best in another way, if it stands alone."""
    regular = {qid: fit for qid, fit in fits.items() if fit and fit != OfficeFit.ACTING}
    best = max(regular.values(), default=OfficeFit.NONE)
    chosen = {qid: fit for qid, fit in regular.items() if fit >= min(best, OfficeFit.WIDER)}
    if best < OfficeFit.WIDER and len(chosen) != 1:
        return {}
    return chosen | {qid: fit for qid, fit in fits.items() if fit == OfficeFit.ACTING}


def head_properties(attribute: Attribute, entity: Item, offices: Collection[str]) -> list[str]:
    """Which of P35 and P6 list this office's values. A president is not always the head of state."""
    pairs = list(zip(attribute.wikidata.office_from, attribute.wikidata.holder_from, strict=False))
    listing = [heads for office_from, heads in pairs if entity[office_from] & set(offices)]
    return listing or [heads for office_from, heads in pairs[:1] if offices and not entity[office_from]]


def held_this_office(
    record: Record, attribute: Attribute, entity: Item, offices: set[str], items: Mapping[str, Item]
) -> bool:
    """Whether a head of state or government held our office, and not a throne or some other post."""
    person, shape = items[record.value], attribute.wikidata
    if record.capacities & offices:
        return True
    years = [date.year for date in (record.start.date, record.end.date) if date] or [0]
    listed = entity[shape.office_from[shape.holder_from.index(record.route.property)]]
    existing = {office for office in listed | offices if items[office].existed(years[0], years[-1])}
    # Where the entity had a second such office at the time, a bare statement may be about either. An item
    # without a name is most often a duplicate, so it counts only for somebody who is said to have held it.
    positions = record.capacities | person[POSITION_HELD]
    second = {office for office in existing - offices if items[office].names or office in positions}
    if not existing & offices or (second and (second & positions or not offices & positions)):
        return False
    if record.route.property != HEAD_OF_STATE or not english.words("royal").isdisjoint(words(attribute.noun)):
        return True
    if _starts_royally(items[qid].label for qid in positions if qid in items):
        return False
    regnal = person[NOBLE_TITLE] or _starts_royally(person.labels)
    regnal = regnal or any(_REGNAL_NUMERAL.fullmatch(label) for label in person.labels)
    return not regnal or bool(person[POSITION_HELD] & offices)


def _starts_royally(labels: Iterable[str]) -> bool:
    return any(not english.words("royal").isdisjoint(words(label)[:1]) for label in labels)


@cache
def _lesser_words() -> _Words:
    return english.words("other_role", "coming", "past", "seeking", "beside_office")


@lru_cache(maxsize=2**16)
def _telling_words(folded: str) -> _Words:
    spelled = english.spellings("spelling")
    every = " ".join(spelled.get(word, word) for word in folded.split()).split()
    return frozenset(every) - _FILLERS - _FORMS_OF_STATE


def _bare(template: str) -> str:
    return re.sub(r"(?: (?:of|for|in)(?: the)?)? ?\(?\{entity\}\)?", "", template).strip(" ,")


def _capitalised(title: str) -> str:
    return " ".join(word if word in ("of", "for", "the", "and") else word.title() for word in title.split())


def _in_lower_case(label: str, entity_label: str) -> str:
    return entity_label.join(part.lower() for part in label.split(entity_label)) if entity_label else label
