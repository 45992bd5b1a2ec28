"""Names that the corpus gives cause to doubt. Their rows are set aside, so that they give no term."""

import re
from functools import cache
from operator import itemgetter

import numpy as np

from tfwin_kb import entity_types, names
from tfwin_kb.identity import roles
from tfwin_kb.identity.places import listed_names
from tfwin_kb.identity.short_names import PAIRED_NATIONALITY
from tfwin_kb.identity.sightings import NOTHING, Sightings, Source
from tfwin_kb.names import countries
from tfwin_kb.text import lexicon as lx

_ORDINARY = lx.COMMON | lx.HEAD | lx.QUALIFIER | lx.TITLE | lx.FUNCTION
_LONGEST_PLAIN_NAME = 2  # words
_TRADE = lx.HEAD | lx.PORTFOLIO | lx.LEGAL
_RECURRING = 5  # mentions
_LONGEST_ACRONYM = 4  # letters
_NATIONALITY = re.compile(r"\w{4,}ian|(?:\w+ )?\w{3,}ese")  # of a region that is not listed: "Sardinian"
_CUT_SHORT = re.compile(r"(?<![\w.])(?:\w\. ?)+$")  # "George W."


def companies(seen: Sightings) -> np.ndarray:
    """For each name, whether some document gives that body a legal form or a ticker."""
    of_body = seen.is_of(seen.entity_type, lambda each: each.is_company) & (seen.entity != NOTHING)
    found = np.zeros(len(seen.names), bool)
    spellings = seen.tally(of_body, seen.entity, seen.spelled_entity, seen.alias != NOTHING)
    entities = [
        entity
        for entity, written, has_alias in spellings.rows
        if has_alias or names.without_legal_form(seen.names[written]) != seen.names[written]
    ]
    found[entities] = True
    return found


def doubt_names(seen: Sightings, is_company: np.ndarray) -> None:
    in_document = seen.is_from(Source.DOCUMENT)
    read = seen.of_people & in_document
    _doubt_bodies(seen, read, is_company)
    is_own_value = (seen.entity == seen.value) & (seen.entity_type == seen.value_type) & in_document
    is_a_rank = seen.is_one_of_many & seen.is_of(seen.entity_type, lambda each: each.is_company)
    seen.set_aside(_misread_people(seen, read, is_company) | _of_subsidiaries(seen, read))
    seen.set_aside(_of_plain_words(seen, in_document & ~seen.of_people))
    seen.set_aside(_of_two_bodies(seen, in_document))
    seen.set_aside(is_own_value | (read & seen.is_placed & is_a_rank))


def _doubt_bodies(seen: Sightings, read: np.ndarray, is_company: np.ndarray) -> None:
    """There is no body in "State Party Chairman" or "Eisenhower's vice president"."""
    of_body = read & seen.is_of(seen.entity_type, lambda each: each.is_body) & (seen.entity != NOTHING)
    managed = set(seen.names_in(seen.entity, of_body & seen.is_tie & seen.in_roles(roles.is_executive)))
    asked = seen.tally(of_body, seen.entity_type, seen.entity)
    mentions = np.bincount(asked.columns[1], asked.groups.sizes(), len(seen.names)).tolist()
    listed_by_type = list(map(listed_names, seen.types))
    people = _mentions_of_people(seen, read)

    def is_doubtful(kind: int, entity: int) -> bool:
        name, listed = seen.names[entity], listed_by_type[kind]
        is_national_side = seen.types[kind].borrows and countries.canonical(name)
        if is_national_side or names.fold(name) in listed or entity_types.lacks_country(name):
            return False
        if is_company[entity]:  # "Steel Co" is the end of a longer name, unless it recurs
            return _all_are(names.core(name), _TRADE if mentions[entity] < _RECURRING else lx.LEGAL)
        words = tuple(names.words(name))
        if _is_a_department(words) or _runs_into_a_person(words, people):
            return True
        # Clinton White House
        is_an_era = people.get(words[:1], 0) > mentions[entity] and " ".join(words[1:]) in listed
        if is_an_era or _is_a_subhead(name):
            return True
        is_plain = len(words) <= _LONGEST_PLAIN_NAME and _all_are(words, _ORDINARY)
        is_person = not name.isupper() and people.get(words, 0) > 2 * mentions[entity]
        if entity in managed:
            return (is_plain or is_person) and len(words) == 1
        return is_plain or is_person or bool(_NATIONALITY.fullmatch(name)) or _is_a_misspelt_country(words)

    answers = asked.spread([is_doubtful(*row) for row in asked.rows])
    doubted = np.flatnonzero(of_body)[answers > 0]
    seen.set_aside(doubted[seen.is_placed[doubted]])
    seen.entity[doubted] = NOTHING  # a bare title may yet be placed


def _of_plain_words(seen: Sightings, chosen: np.ndarray) -> np.ndarray:
    """Where no title vouches for a body, one ordinary word is the end of a longer name: "East Co"."""
    found = np.zeros(len(chosen), bool)
    for types, column in ((seen.entity_type, seen.entity), (seen.value_type, seen.value)):
        of_body = chosen & seen.is_of(types, lambda each: each.is_company)
        words = {each: tuple(names.words(seen.names[each])) for each in seen.names_in(column, of_body)}
        plain = (
            each
            for each, name in words.items()
            if (len(name) == 1 and (_all_are(name, _ORDINARY) or _is_a_department(name)))
            or PAIRED_NATIONALITY.fullmatch(seen.names[each])
        )
        found |= of_body & seen.among(column, plain)
    return found


def _mentions_of_people(seen: Sightings, read: np.ndarray) -> dict[tuple[str, ...], int]:
    """For each name, and each surname, the mentions of its best known bearer."""
    known = seen.tally(read & ~seen.is_partial, seen.value)
    people = {}
    for value, weight in sorted(known.weighed_rows(), key=itemgetter(1)):
        words = names.significant_words(seen.names[value])
        people[words] = people[words[-1:]] = max(weight, 0)
    return people


def _is_a_department(words: tuple[str, ...]) -> bool:
    """As in "director of Regional Sales" and "Supervisory board chairman"."""
    return set(words) - names.CONNECTIVES <= lx.word_list("fields") and words[:2] != ("bank", "of")


def _runs_into_a_person(words: tuple[str, ...], people: dict[tuple[str, ...], int]) -> bool:
    """As in a caption's "director of the Harbour Bureau Ana Ruiz", but not in "Friends of Ana Ruiz"."""
    if len(whole := [word for word in words if len(word) > 1]) < 3:
        return False
    *body, first, last = whole
    if not any(lx.classes_of(word) & lx.HEAD for word in body) or body[-1] in names.CONNECTIVES:
        return False
    is_surname = not lx.classes_of(last) & (_ORDINARY | lx.THING | lx.LEGAL)
    return bool(people.get((first, last))) or bool(lx.classes_of(first) & lx.GIVEN and is_surname)


def _of_two_bodies(seen: Sightings, read: np.ndarray) -> np.ndarray:
    """ "Acme and Borex Group" is no body, if one of the two is named more often by itself."""
    sides = [
        (column, read & seen.is_of(types, lambda each: each.is_company))
        for types, column in ((seen.entity_type, seen.entity), (seen.value_type, seen.value))
    ]
    counts = np.bincount(np.concatenate([column[chosen] for column, chosen in sides]))
    mentions = {seen.names[each]: counts[each] for each in np.flatnonzero(counts).tolist()}
    pairs = [
        each
        for each in np.flatnonzero(counts).tolist()
        if " and " in (name := seen.names[each])
        and any(mentions.get(part, 0) > _RECURRING * counts[each] for part in name.split(" and "))
    ]
    return np.any([chosen & seen.among(column, pairs) for column, chosen in sides], axis=0)


def _all_are(words: tuple[str, ...], classes: int) -> bool:
    return all(lx.classes_of(word) & classes for word in words)


def _is_a_misspelt_country(words: tuple[str, ...]) -> bool:
    return len(words) == 1 and len(words[0]) > _LONGEST_ACRONYM and names.sound(words[0]) in _country_sounds()


@cache
def _country_sounds() -> frozenset[str]:
    spellings = (each for country in countries.names() for each in countries.spellings(country))
    return frozenset(names.sound(each.lower()) for each in spellings if each.isalpha())


def _is_a_subhead(name: str) -> bool:
    return name.isupper() and " " in name and max(map(len, name.split())) > _LONGEST_ACRONYM


def _misread_people(seen: Sightings, read: np.ndarray, is_company: np.ndarray) -> np.ndarray:
    """A name that ends in an initial, or a company's, unless its bearer is that company's own officer."""
    known = {" ".join(names.core(seen.names[each])): each for each in np.flatnonzero(is_company).tolist()}
    asked = seen.tally(read & ~seen.is_partial, seen.value)
    values = asked.columns[0]
    spellings = list(map(seen.names.__getitem__, values.tolist()))
    company = np.array([known.get(each, NOTHING) for each in map(names.fold, spellings)], "int32")
    namesake = np.zeros(len(seen.names), "int32")
    mentions = np.bincount(seen.entity, minlength=len(seen.names))
    namesake[values] = np.where(mentions[company] > asked.weights, company, NOTHING)
    cut_short = values[[name.endswith(".") and bool(_CUT_SHORT.search(name)) for name in spellings]]
    company_of = namesake.take(seen.value)
    is_a_company = (company_of != NOTHING) & (company_of != seen.entity)
    return np.asarray(read & (is_a_company | seen.among(seen.value, cut_short)))


def _of_subsidiaries(seen: Sightings, read: np.ndarray) -> np.ndarray:
    """In "Acme of Peru President and Chief Executive Ana Ruiz", the second title gives the first away."""
    of_country = read & seen.is_of(seen.entity_type, lambda each: each.is_country) & seen.is_placed
    is_executive = of_country & seen.in_roles(roles.is_executive)
    rows = np.flatnonzero(of_country & seen.beside(is_executive))
    holders = seen.groups(rows, seen.document, seen.value, seen.entity)
    found = np.zeros(len(read), bool)
    found[rows] = holders.spread(holders.any(is_executive[rows]))
    return found & ~is_executive
