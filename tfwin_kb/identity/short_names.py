"""Which body a short name stands for: "Orion" may be Orion Airlines here, and Orion AG there."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from tfwin_kb import names
from tfwin_kb.identity.places import listed_names
from tfwin_kb.identity.sightings import NOTHING, Sightings, Source
from tfwin_kb.identity.ties import clear

_USUAL_SHARE = 0.95  # of the documents that write a name out, for it to mean the same beside anyone
_LEAST_DOCUMENTS = 5
PAIRED_NATIONALITY = re.compile(r"(?:Anglo|Franco|Sino|Italo|Austro)-[A-Z]\w+(?:an|ch|sh|ese|ss)")
_DESCRIPTION = re.compile(rf"^{PAIRED_NATIONALITY.pattern}$|maker$")

FullNames = dict[str, int]  # each with its documents


def write_out(seen: Sightings) -> None:
    """Give a body the full name that most documents give it which name it with the same person."""
    read = seen.of_people & seen.is_from(Source.DOCUMENT) & (seen.entity != NOTHING)
    chosen = read & seen.is_of(seen.entity_type, lambda each: each.is_company)
    with_person: dict[tuple[int, str], FullNames] = defaultdict(dict)
    with_anyone: dict[int, FullNames] = defaultdict(dict)
    full_name_of = cache(lambda entity, alias: _full_name(seen.names[entity], seen.names[alias].split("|")))
    aliased = seen.tally(chosen & (seen.alias != NOTHING), seen.entity, seen.value, seen.alias)
    for entity, value, alias, weight in aliased.weighed_rows():
        full_name = full_name_of(entity, alias)
        for counts in (with_person[entity, names.person_key(seen.names[value])], with_anyone[entity]):
            counts[full_name] = counts.get(full_name, 0) + weight
    for entity, person, full_name, weight in _spelled_out(seen, chosen):
        if (entity, person) not in with_person or set(with_person[entity, person]) == {seen.names[entity]}:
            with_person[entity, person] = {full_name: weight}
            with_anyone[entity][full_name] = with_anyone[entity].get(full_name, 0) + weight
    usual = {entity: full_names for entity, full_names in with_anyone.items() if _are_one(full_names)}
    number = {name: place for place, name in enumerate(seen.names)}

    def written_out(entity: int, value: int) -> int:
        full_names = with_person.get((entity, names.person_key(seen.names[value]))) or usual.get(entity)
        if not full_names:
            return entity
        name = max(sorted(full_names), key=full_names.__getitem__)
        return number.get(name) or seen.number(name)

    chosen &= seen.among(seen.entity, with_anyone)
    asked = seen.tally(chosen, seen.entity, seen.value)
    seen.entity[chosen] = asked.spread([written_out(*row) for row in asked.rows])


def _spelled_out(seen: Sightings, chosen: np.ndarray) -> Iterator[tuple[int, str, str, int]]:
    """Each acronym with a person, and the name with those initials at which that person is also seen."""
    tied = seen.tally(chosen & seen.is_tie, seen.value, seen.entity)
    keyed = [
        (names.person_key(seen.names[value]), entity, weight) for value, entity, weight in tied.weighed_rows()
    ]
    posts: dict[str, dict[int, int]] = {
        person: {} for person, entity, _ in keyed if seen.names[entity].isupper()
    }
    for person, entity, weight in keyed:
        if person in posts:
            posts[person][entity] = posts[person].get(entity, 0) + weight
    listed = {name for kind in seen.types if kind.is_company for name in listed_names(kind)}
    for person, bodies in posts.items():
        for short in (each for each in bodies if len(bodies) > 1 and seen.names[each].isupper()):
            letters = names.fold(seen.names[short])
            if letters in listed:  # a list knows better than a writer who spells it out wrongly
                continue
            ranked = sorted(bodies, key=bodies.__getitem__, reverse=True)
            fitting = (each for each in ranked if letters in names.acronyms(seen.names[each]))
            if full := next(fitting, NOTHING):
                yield short, person, seen.names[full], bodies[short]


def _full_name(name: str, aliases: list[str]) -> str:
    """The longest of a document's other names for a body, if it is no ticker; or else the name."""
    if names.without_legal_form(name) != name:
        return name
    # "Orlan Dock Workers (ODW) and Acme Corp" may have been read as one name.
    firsts = (each.partition(" and ")[0] for each in aliases if " and " in each)
    if spelled_out := next((each for each in firsts if names.fold(name) in names.acronyms(each)), None):
        return spelled_out
    fuller = (each for each in aliases if len(each) > len(name) and " " in each)
    return max((each for each in fuller if not _describes(each, name)), key=len, default=name)


def _describes(alias: str, name: str) -> bool:
    """Whether the words in front of a name only describe it: "Franco-German Acme", "Toymaker Acme"."""
    front = alias.partition(f" {name}")[0]
    return front != alias and bool(_DESCRIPTION.search(front))


def _are_one(full_names: FullNames) -> bool:
    cores = ((names.core(name), weight) for name, weight in full_names.items())
    return sum(full_names.values()) >= _LEAST_DOCUMENTS and bool(clear(cores, _USUAL_SHARE))
