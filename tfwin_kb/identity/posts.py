"""Posts that are too often misread to be stated, judged by all that the corpus says of their bodies."""

import re
from collections import defaultdict

import numpy as np

from tfwin_kb import names
from tfwin_kb.identity import roles
from tfwin_kb.identity.bodies import is_branch
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.places import listed_names
from tfwin_kb.identity.sightings import NOTHING, Basis, Sightings, Source
from tfwin_kb.names import countries
from tfwin_kb.sorting import distinct
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.columns import Trait

_RECURRING = 3  # documents
_DIRECTORS = ("director", "deputy director", "assistant director")
_DEPARTMENT = re.compile(r"^Department of | Department$")
# In finance, "managing director" is the rank of every senior member of staff.
_FINANCE = re.compile(
    r"\b(?:Advis[eo]rs|Asset|Capital|Equit(?:y|ies)|Financial|Investments?|Markets|Partners|Ratings|Securities"
    r"|Trading|Ventures)\b"
)


def doubt_posts(seen: Sightings, judgements: Judgements, is_company: np.ndarray) -> None:
    read = seen.of_people & seen.is_placed & seen.is_from(Source.DOCUMENT)
    _doubt_lone_guesses(seen, read & ~seen.is_of(seen.entity_type, lambda each: each.is_country))
    read &= seen.is_of(seen.entity_type, lambda each: each.is_company)
    _doubt_ranks(seen, read & (seen.value != NOTHING), is_company)
    _doubt_departments(seen, read & seen.in_roles("chair".__eq__))
    _doubt_second_names(seen, read & (seen.value != NOTHING) & seen.in_roles(roles.is_office), judgements)


def _doubt_lone_guesses(seen: Sightings, read: np.ndarray) -> None:
    """One report does not place a bare title, if it has several subjects or another holds the post."""
    guessed = read & seen.rests_on(Basis.DOCUMENT)
    rows = np.flatnonzero(read & seen.among(seen.value, seen.names_in(seen.value, guessed)))
    posts = seen.groups(rows, seen.value, seen.entity)
    is_lone = ~posts.any(~guessed[rows]) & (posts.count_distinct(seen.document[rows]) == 1)
    is_rivalled = ~posts.any(~seen.has(Trait.RIVALLED)[rows])
    seen.set_aside(rows[posts.spread(is_lone & is_rivalled)])

    is_handed_over = posts.any(seen.dates_an_edge[rows])
    lone = rows[posts.spread(is_lone & ~is_rivalled & ~is_handed_over) & seen.present[rows]]
    stated = read & seen.is_tie & seen.present & seen.among(seen.entity, distinct(seen.entity[lone]))
    held = set(seen.tally(stated, seen.entity, seen.office, seen.year).rows)
    asked = seen.tally(lone, seen.entity, seen.office, seen.year)
    seen.set_aside(lone[asked.spread([row in held for row in asked.rows]) > 0])


def _doubt_ranks(seen: Sightings, read: np.ndarray, is_company: np.ndarray) -> None:
    """A director of any kind has an office only at the head of a body. A user's seed may ask for the rest."""
    is_chief = read & seen.in_roles(lambda role: role in ("chief executive", "governor"))
    chiefs = defaultdict(set)
    for entity, value in seen.tally(is_chief, seen.entity, seen.value).rows:
        chiefs[entity].add(value)
    ranks = (*_DIRECTORS, "managing director", "executive director")
    rows = np.flatnonzero(read & seen.in_roles(ranks.__contains__) & ~seen.has(Trait.SEED))
    asked = seen.tally(rows, seen.role, seen.entity_type, seen.entity, seen.value)

    def is_a_rank(role: str, kind: int, entity: int, value: int, weight: int) -> bool:
        words = names.words(seen.names[entity])
        if value in chiefs[entity] or not lx.word_list("institutions").isdisjoint(words):
            return False
        if role in _DIRECTORS:
            is_listed = " ".join(words) in listed_names(seen.types[kind])
            is_known = seen.names[entity].isupper() or weight >= _RECURRING
            return bool(chiefs[entity]) or not (is_listed or (is_known and not is_company[entity]))
        if role == "executive director":
            return is_company[entity] or bool(chiefs[entity])
        return bool(chiefs[entity]) or bool(_FINANCE.search(seen.names[entity]))

    answers = [
        is_a_rank(seen.roles[role], kind, entity, value, weight)
        for (role, kind, entity, value), weight in asked.items()
    ]
    seen.set_aside(rows[asked.spread(answers) > 0])


def _doubt_departments(seen: Sightings, chairs: np.ndarray) -> None:
    """A department with a chair is a university's, and many have one of that name."""
    bodies = seen.names_in(seen.entity, chairs)
    departments = (each for each in bodies if _DEPARTMENT.search(seen.names[each]))
    seen.set_aside(chairs & seen.among(seen.entity, departments))


def _doubt_second_names(seen: Sightings, read: np.ndarray, judgements: Judgements) -> None:
    """A rare body whose one officer is also seen at a body of like name is mostly that body, misnamed."""
    posts = seen.tally(read, seen.value, seen.entity)
    entities = posts.columns[1]
    mentions = np.bincount(entities, posts.weights, len(seen.names))
    officers = np.bincount(entities, minlength=len(seen.names))
    bodies = defaultdict(list)
    for value, entity in posts.rows:
        bodies[value].append(entity)
    rows = np.flatnonzero(read & (officers == 1).take(seen.entity))
    at_body = seen.groups(rows, seen.entity)
    is_rare = at_body.count_distinct(seen.document[rows]) < _RECURRING
    rare = set(seen.entity[rows[at_body.firsts[is_rare & ~at_body.any(seen.dates_an_edge[rows])]]].tolist())
    doubted = [
        entity
        for held in bodies.values()
        for entity in rare.intersection(held)
        for other in held
        if (mentions[entity], len(seen.names[entity]), entity)
        < (mentions[other], len(seen.names[other]), other)
        and _are_alike(seen.names[entity], seen.names[other])
        and not judgements.keep_apart(seen.names[entity], seen.names[other])
    ]
    seen.set_aside(read & seen.among(seen.entity, doubted))


def _are_alike(name: str, other: str) -> bool:
    shared = set(names.core(name)).intersection(names.core(other)) - names.CONNECTIVES
    is_telling = len(shared) > 1 or any(
        not lx.classes_of(word) & (lx.HEAD | lx.COMMON) and not countries.meanings(word) for word in shared
    )
    return (is_telling or names.may_shorten_body(name, other)) and not is_branch(name, other)
