"""Which of Wikidata's offices an attribute means for an entity, and which statements are about it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from tfwin_kb.mapping import POSITION_HELD, Attribute
from tfwin_kb.names import countries, fold, words
from tfwin_kb.wikidata.items import COUNTRY, DISSOLVED, JURISDICTION, NOBLE_TITLE, Item
from tfwin_kb.wikidata.records import Record

HEAD_OF_STATE = "P35"

_FILLERS = frozenset({"of", "the", "for", "in", "s", "affairs"})
_FORMS_OF_STATE = frozenset(
    {"republic", "federal", "federative", "confederation", "islamic", "bolivarian", "democratic", "people"}
    | {"socialist", "kingdom"}
)
_ACTING = frozenset({"acting", "interim", "provisional", "caretaker"})
_SUBORDINATE = frozenset(
    {"vice", "deputy", "assistant", "associate", "under", "undersecretary", "junior", "shadow", "elect"}
    | {"former", "parliamentary", "permanent", "delegate", "spouse", "candidate", "designate", "list"}
)
_MONARCH = re.compile(
    r"\b(?:monarch|king|queen|emperor|empress|tsar|sultan|emir|shah|prince|princess|duke|duchess|pope)\b",
    re.I,
)
_REGNAL_NAME = re.compile(r"(?:\w+ ){1,2}(?:[IVX]{2,}|[IVX](?= [a-z]|$))(?: .*)?|(?:King|Queen|Emperor) .*")


class Fit(IntEnum):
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
    twins: Collection[str] = ()  # other living items of its name: the Kingdom of Denmark beside Denmark

    def labels(self) -> set[str]:
        """Exact labels to search for, with the entity's name and without."""
        shape, label = self.attribute.wikidata, self.entity.label
        # Wikidata words "Finance Minister" as "Minister of Finance", and writes either case.
        titles = {_bare(template) for template in shape.offices}
        for title in list(titles):
            if turned := re.fullmatch(r"(.+) (Minister|Secretary)", title, re.I):
                titles |= {f"{turned[2]} {link} {turned[1]}" for link in ("of", "for")}
        # Of a long list of wordings, only the first are tried with the name: each costs a look-up per entity.
        labels = {template.replace("{entity}", label) for template in shape.offices[:2]}
        if len(shape.offices) == 1:
            labels |= {f"{title} of {label}" for title in titles}
        if " " in label or label.endswith("s"):
            labels |= {each.replace(f" of {label}", f" of the {label}") for each in labels}
        labels |= {title for title in titles if " " in title}
        return labels | {_in_lower_case(each, label) for each in labels}

    def fit(self, office: Item, of_kind: bool) -> Fit:
        if not self._belongs(office):
            return Fit.NONE
        labels = [self._title(label) for label in office.labels]
        if any(label & _SUBORDINATE - self._all_words for label in labels):
            return Fit.NONE
        if any(label in self._titles for label in labels):
            return Fit.TITLE
        if any(label - _ACTING in self._titles for label in labels):
            return Fit.ACTING
        if any(self._is_wider(label) for label in office.labels):
            return Fit.WIDER
        shape = self.attribute.wikidata
        if shape.office_from and not self._pointed_at(office):
            return Fit.NONE
        if any(self._title(local) in labels for local in shape.local_titles):
            return Fit.LOCAL_TITLE
        # "President of the Senate" is called "President" too, and is a kind of president.
        if any(title < label for title in self._titles for label in labels):
            return Fit.NONE
        # The first of `office_from` is the usual way: an alias does not make a premier a president.
        if shape.office_from and office.qid not in self.entity[shape.office_from[0]]:
            return Fit.NONE
        if any(self._title(alias) in self._titles for alias in office.aliases):
            return Fit.ALIAS
        return Fit.KIND if of_kind else Fit.NONE

    def precedence(self, office: Item, fit: Fit) -> tuple[bool, bool, bool, Fit, int, int]:
        """Of an entity's fitting offices, the greatest is its link."""
        standing = (fit != Fit.ACTING, not office[DISSOLVED], self._pointed_at(office))
        return *standing, fit, office.sitelinks, -int(office.qid[1:])

    def _pointed_at(self, office: Item) -> bool:
        return any(office.qid in self.entity[name] for name in self.attribute.wikidata.office_from)

    def _belongs(self, office: Item) -> bool:
        if self._pointed_at(office) or self.entity.qid in office[JURISDICTION]:
            return True
        if office[JURISDICTION] and office[JURISDICTION].isdisjoint(self.twins):
            return False
        named = any(f" {name} " in f" {fold(label)} " for label in office.labels for name in self._names)
        if office[JURISDICTION]:
            return named
        if office[COUNTRY] and self.attribute.entity == "COUNTRY":
            # A university's or a club's president has a country too.
            return self.entity.qid in office[COUNTRY] and (
                named or all(len(each) > 1 for each in self._titles)
            )
        return named

    def _is_wider(self, label: str) -> bool:
        """A title with a further portfolio. One word, such as "President", is too little to go by."""
        head, *portfolios = re.split(r",| and ", label)
        parts = [self._title(head)]
        if "state" not in parts[0]:  # a minister of state is a junior one
            parts += [self._title(each) | set(words(head)[:1]) for each in portfolios]
        return bool(portfolios) and any(len(part) > 1 and part in self._titles for part in parts)

    def _title(self, label: str) -> frozenset[str]:
        """The words that say what an office is, whoever's it is and however they are ordered."""
        text = f" {fold(label)} "
        for name in self._names:
            text = text.replace(f" {name} ", " ")
        return frozenset(text.split()) - _FILLERS - _FORMS_OF_STATE

    @cached_property
    def _titles(self) -> set[frozenset[str]]:
        return {self._title(_bare(template)) for template in self.attribute.wikidata.offices}

    @cached_property
    def _all_words(self) -> frozenset[str]:
        return frozenset().union(*self._titles)

    @cached_property
    def _names(self) -> list[str]:
        """The entity's names and adjectives, longest first."""
        names = self.entity.names
        if self.attribute.entity == "COUNTRY":
            names = [*names, *countries.spellings(countries.canonical(self.entity.label) or "")]
        folded = {fold(name).removeprefix("the ") for name in names}
        return sorted((name for name in folded if len(name) > 2), key=lambda name: (-len(name), name))


def choose(fits: Mapping[str, Fit]) -> dict[str, Fit]:
    """Every office with the title; or else the one that fits best in another way, if it stands alone."""
    best = max((fit for fit in fits.values() if fit != Fit.ACTING), default=Fit.NONE)
    chosen = {
        qid: fit for qid, fit in fits.items() if fit and fit >= min(best, Fit.WIDER) and fit != Fit.ACTING
    }
    if best < Fit.WIDER and len(chosen) != 1:
        return {}
    return chosen | {qid: fit for qid, fit in fits.items() if fit == Fit.ACTING}


def holder_properties(attribute: Attribute, entity: Item, offices: Collection[str]) -> list[str]:
    """Which of P35 and P6 list this office's holders. A president is not always the head of state."""
    pairs = list(zip(attribute.wikidata.office_from, attribute.wikidata.holder_from, strict=False))
    listing = [holders for office_from, holders in pairs if entity[office_from] & set(offices)]
    return listing or [holders for office_from, holders in pairs[:1] if offices and not entity[office_from]]


def held_this_office(
    record: Record, attribute: Attribute, entity: Item, offices: set[str], items: Mapping[str, Item]
) -> bool:
    """Whether a head of state or government held our office, and not a throne or some other post."""
    holder, shape = items[record.holder], attribute.wikidata
    if record.roles & offices:
        return True
    years = [date.year for date in (record.start, record.end) if date] or [0]
    listed = entity[shape.office_from[shape.holder_from.index(record.route.property)]]
    existing = {office for office in listed | offices if items[office].existed(years[0], years[-1])}
    # Where the entity had a second such office at the time, a bare statement may be about either.
    if not existing or existing - offices:
        return False
    if record.route.property != HEAD_OF_STATE or _MONARCH.search(attribute.noun):
        return True
    positions = record.roles | holder[POSITION_HELD]
    if any(_MONARCH.match(items[qid].label) for qid in positions if qid in items):
        return False
    regnal = holder[NOBLE_TITLE] or any(_REGNAL_NAME.fullmatch(label) for label in holder.labels)
    return not regnal or bool(holder[POSITION_HELD] & offices)


def _bare(template: str) -> str:
    return re.sub(r"(?: (?:of|for|in)(?: the)?)? ?\(?\{entity\}\)?", "", template).strip(" ,")


def _in_lower_case(label: str, entity_label: str) -> str:
    return entity_label.join(part.lower() for part in label.split(entity_label)) if entity_label else label
