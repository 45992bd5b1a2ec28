"""Whose president "President Marta Olivares" is, where the sentence does not say."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from tfwin_kb import english, names, tables
from tfwin_kb.groups import Groups, first_rows, numbered
from tfwin_kb.identity import roles
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.sightings import NOTHING, Basis, Sightings, Source
from tfwin_kb.identity.ties import Place, Tie, Ties, clear
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import countries
from tfwin_kb.text.columns import Trait

_SECOND_POST_SHARE = 0.1  # of a person's ties, for the document's entity to be one of them
_DOCUMENTS_SHARE = 2 / 3
_RELATIVES_MAJORITY = 10  # times as often in full as the name that a document lent to a surname
_NOWHERE = (0, NOTHING)
_RECENT_VOTES = 16  # that are remembered


class _Question(NamedTuple):
    value: int
    office: int
    year: int
    present: bool
    subject_type: int
    subject: int  # the entity that the document is about, if any

    @property
    def place(self) -> Place:
        return self.subject_type, self.subject


class _Vote(NamedTuple):
    """Where a person's ties to an office point in some year."""

    place: Place | None
    weight: float  # of all the ties that fit
    last_year: int  # of those to the place


def place_fixed(seen: Sightings, attributes: Sequence[Attribute]) -> None:
    """A pope needs no place."""
    type_names = [each.name for each in seen.types]
    for attribute in attributes:
        if attribute.fixed_entity and attribute.entity in type_names:
            is_its_role = seen.in_roles(attribute.roles.__contains__)
            chosen = is_its_role & ~seen.is_placed & seen.is_from(Source.DOCUMENT)
            seen.entity[chosen] = seen.number(attribute.fixed_entity)
            seen.entity_type[chosen] = type_names.index(attribute.entity)
            seen.traits[chosen] = seen.traits[chosen] & ~Trait.UNPLACED | Trait.TIED
            seen.basis[chosen] = Basis.CORPUS


def settle(seen: Sightings, rows: np.ndarray, places: np.ndarray, basis: Basis) -> None:
    """Give some rows their places, which are rows of a type and a name. Those with none stay open."""
    kind, entity = places.reshape(-1, 2).T
    found = np.flatnonzero(entity)
    rows = rows[found]
    seen.entity_type[rows], seen.entity[rows] = kind[found], entity[found]
    seen.basis[rows] = basis
    seen.traits[rows] &= ~Trait.UNPLACED


def open_titles(seen: Sightings) -> np.ndarray:
    """The bare titles of people whose whole name is known."""
    return (
        seen.of_people
        & ~seen.is_placed
        & ~seen.is_partial
        & (seen.role != NOTHING)
        & seen.is_from(Source.DOCUMENT)
    )


def doubt_borrowed_names(seen: Sightings) -> None:
    """A document's one Clinton is not its "President Clinton", if the title is nearly always another's."""
    of_place = seen.of_people & ~seen.is_partial & seen.is_of(seen.entity_type, lambda each: each.is_place)
    borrowed = of_place & seen.has(Trait.BORROWED_NAME) & (seen.role != NOTHING)
    asked = seen.tally(borrowed, seen.value, seen.office)
    offices = tables.used_codes(seen.office[borrowed], len(seen.roles)).take(seen.office)
    bearers: dict[tuple[int, tuple[str, ...]], Counter[int]] = defaultdict(Counter)
    for (value, office), weight in seen.tally(
        of_place & ~borrowed & seen.real & offices, seen.value, seen.office
    ).items():
        words = names.significant_words(seen.names[value])
        for surname in (words[:1], words[-1:]):  # in much of Asia it comes first
            bearers[office, surname][value] = weight

    def is_a_relatives(value: int, office: int) -> bool:
        name = seen.names[value]
        weights = [0, 0]
        for other, weight in bearers.get((office, names.significant_words(name)[-1:]), {}).items():
            weights[other == value or bool(names.likeness(name, seen.names[other]))] += weight
        return weights[False] > _RELATIVES_MAJORITY * weights[True]

    doubted = np.flatnonzero(borrowed)[asked.spread([is_a_relatives(*row) for row in asked.rows]) > 0]
    surnames = seen.tally(doubted, seen.value)
    numbers = [seen.number(names.significant_words(seen.names[value])[-1]) for (value,) in surnames.rows]
    seen.value[doubted] = surnames.spread(numbers)
    seen.traits[doubted] = seen.traits[doubted] & ~Trait.TIED | Trait.SHORT_NAME


class Placing:
    """Places bare titles from the surest source down. Each step leaves open what it cannot tell."""

    def __init__(self, seen: Sightings, judgements: Judgements) -> None:
        self._seen = seen
        self._shared = self._shared_demonyms()
        is_open = open_titles(seen)
        self.ties = Ties(seen, judgements, is_open | self._shared)
        self._subjects: dict[tuple[int, int, int], list[tuple[Place, int]]] = defaultdict(list)
        bare = seen.tally(is_open, seen.value, seen.office, seen.year, seen.entity_type, seen.entity)
        for value, office, year, kind, entity, weight in bare.weighed_rows():
            self._subjects[value, office, year].append(((kind, entity) if entity else _NOWHERE, weight))

    def by_nationality(self) -> None:
        """ "Korean" and "Congolese" mean the country that the person is tied to elsewhere."""
        seen = self._seen
        asked = seen.tally(self._shared, seen.value, seen.office, seen.entity)

        def country(value: int, office: int, entity: int) -> int:
            meanings = countries.meanings(seen.names[entity])
            ties = [*self.ties.in_office(value, office), *self.ties.of_person(value)]
            votes = (
                (tie.entity, tie.weight_in(0))
                for tie in ties
                if countries.canonical(seen.names[tie.entity]) in meanings
            )
            return clear(votes) or NOTHING

        seen.entity[self._shared] = asked.spread([country(*row) for row in asked.rows])
        seen.value[self._shared & (seen.entity == NOTHING)] = NOTHING

    def by_own_document(self) -> None:
        """Another sentence of the document gives the person this role."""
        seen, chosen = self._seen, open_titles(self._seen)
        is_tied = seen.is_tie & seen.is_from(Source.DOCUMENT) & (seen.role != NOTHING)
        tied = seen.as_given(is_tied & seen.beside(chosen))
        asked = np.flatnonzero(chosen & seen.beside(is_tied))
        rows = np.append(tied, asked)
        post = Groups(seen.value, seen.office).numbers().take(rows)
        holder, holders = numbered(seen.document[rows], post)
        telling = first_rows(holder[: len(tied)], seen.entity_type[tied], seen.entity[tied])
        telling = telling[np.bincount(holder[telling])[holder[telling]] == 1]
        of_holder = np.full(len(holders), -1)
        of_holder[holder[telling]] = tied[telling]
        other = of_holder[holder[len(tied) :]]
        # "Chief Executive X, the former head of Acme" is not Acme's.
        is_place = seen.is_of(seen.entity_type[other], lambda each: each.is_place)
        fits = (other >= 0) & (is_place | (seen.present[other] == seen.present[asked]))
        places = np.column_stack([seen.entity_type[other[fits]], seen.entity[other[fits]]])
        settle(seen, asked[fits], places, Basis.CORPUS)

    def by_corpus(self) -> None:
        """Other documents give the person this role."""
        seen = self._seen
        # Questions come in order, and many differ only in what their documents are about.
        ties_of = lru_cache(1)(self._telling_ties)

        @lru_cache(_RECENT_VOTES)
        def vote_on(value: int, office: int, year: int, present: bool, subject: Place | None) -> _Vote:
            return self._vote(ties_of(value, office)[0], year, present, subject)

        def place(question: _Question) -> Place | None:
            value, office, year, present, _, _ = question
            places, subject = ties_of(value, office)[1], question.place
            if len(places) == 1:
                (only,) = places
                if only == subject or seen.types[only[0]].is_place:  # no vote could go against it
                    return only
            vote = vote_on(value, office, year, present, subject if subject in places else None)
            return None if self._is_refuted(vote, question) else vote.place

        self._answer(open_titles(seen) & seen.among(seen.value, self.ties.holders), place, Basis.CORPUS)

    def by_subject(self, home: int, is_at_home: np.ndarray, companies: set[int]) -> None:
        """`is_at_home` says for each role whether the archive's own country has it."""
        seen, chosen = self._seen, open_titles(self._seen)
        longer: dict[int, set[str]] = defaultdict(set)
        for value, role in seen.tally(chosen, seen.value, seen.role).rows:
            longer[value].add(roles.described_office(seen.roles[role]))

        has_title = cache(lambda kind, office: seen.types[kind].has_title(seen.roles[office]))
        is_told_by = cache(lambda kind, office: seen.types[kind].is_told_by(seen.roles[office]))

        def place(question: _Question) -> Place | None:
            role, kind = seen.roles[question.office], seen.types[question.subject_type]
            if role in longer[question.value]:  # elsewhere this is the "Crimean prime minister"
                return None
            if roles.is_ministerial(role) and not is_at_home[question.office]:
                return self._nation(question) or (
                    self._subject(question) if kind.is_country and question.subject != home else None
                )
            # The second is a title of the user's own.
            if kind.is_country or not has_title(question.subject_type, question.office):
                fits = not kind.is_country
            elif kind.is_company:  # a report quotes its own chief executive, but anyone's director
                fits = role in english.words("executive_role", "board_role") and question.subject in companies
            else:  # the city that a report names is often only the nearest large one
                fits = is_told_by(question.subject_type, question.office) and (
                    not kind.is_place or self._about(question)[question.place] > 1
                )
            return self._subject(question) if fits else None

        of_body = seen.is_of(seen.entity_type, lambda each: each.is_body)
        self._answer(chosen & ~(seen.is_aside & of_body), place, Basis.DOCUMENT)

    def _answer(self, chosen: np.ndarray, find: Callable[[_Question], Place | None], basis: Basis) -> None:
        seen = self._seen
        asked = seen.tally(
            chosen, seen.value, seen.office, seen.year, seen.present, seen.entity_type, seen.entity
        )
        places = [find(_Question._make(row)) or _NOWHERE for row in asked.rows]
        settle(seen, np.flatnonzero(chosen), asked.spread(places), basis)

    def _shared_demonyms(self) -> np.ndarray:
        seen = self._seen
        of_country = seen.is_of(seen.entity_type, lambda each: each.is_country) & seen.is_from(
            Source.DOCUMENT
        )
        spelled = seen.names_in(seen.entity, of_country)
        shared = of_country & seen.among(
            seen.entity, (each for each in spelled if len(countries.meanings(seen.names[each])) > 1)
        )
        seen.entity[shared & ~seen.is_placed] = NOTHING
        return np.asarray(shared & seen.is_placed & seen.of_people & ~seen.is_partial)

    def _telling_ties(self, value: int, office: int) -> tuple[list[Tie], set[Place]]:
        """Those that name one place, and their places."""
        ties = self.ties.in_office(value, office)
        places = {tie.place for tie in ties}
        places = {each for each in places if each[1] != NOTHING and not self._is_shared(each)}
        return [tie for tie in ties if tie.place in places], places

    def _vote(self, ties: list[Tie], year: int, present: bool, subject: Place | None) -> _Vote:
        types = self._seen.types
        # People change their company or club, but seldom their country.
        fitting = [
            tie
            for tie in ties
            if not present
            or types[tie.entity_type].is_place
            or tie.place == subject
            or (tie.present and tie.is_near(year))
        ]
        votes = [(tie.place, tie.weight_in(year)) for tie in fitting]
        total = sum(weight for _, weight in votes)
        own = sum(weight for place, weight in votes if place == subject)
        place = subject if own and own >= _SECOND_POST_SHARE * total else clear(votes)
        return _Vote(place, total, max((tie.year for tie in fitting if tie.place == place), default=0))

    def _is_refuted(self, vote: _Vote, question: _Question) -> bool:
        """A namesake, or a move to another company, shows in what the documents are about."""
        types = self._seen.types
        if not vote.place or not question.subject:
            return False
        if not types[vote.place[0]].is_body or not types[question.subject_type].is_body:
            return False
        about = self._about(question)
        theirs, ours = about[question.place], about[vote.place]
        has_moved = question.present and question.year > vote.last_year > 0
        return theirs > ours + vote.weight or (has_moved and theirs > ours)

    def _is_shared(self, place: Place) -> bool:
        kind, entity = place
        return self._seen.types[kind].is_country and len(countries.meanings(self._seen.names[entity])) > 1

    def _about(self, question: _Question) -> dict[Place, int]:
        """What the documents are about that give the person this bare title around this time."""
        about: dict[Place, int] = defaultdict(int)
        for year in (question.year - 1, question.year, question.year + 1):
            for place, weight in self._subjects.get((question.value, question.office, year), ()):
                about[place] += weight
        return about

    def _nation(self, question: _Question) -> Place | None:
        """A minister is of the country in whose government the person has had another office."""
        seen = self._seen
        if self._has_a_place(question):
            return None
        return clear(
            (tie.place, tie.weight_in(0))
            for tie in self.ties.of_person(question.value)
            if seen.types[tie.entity_type].is_country
            and not self._is_shared(tie.place)
            and roles.is_national(seen.roles[tie.office])
        )

    def _subject(self, question: _Question) -> Place | None:
        """What the documents are about that give the person this title, if they agree."""
        if not question.subject or self._has_a_place(question):
            return None
        subject, about = question.place, self._about(question)
        # A document about nothing in particular counts half against it.
        against = sum(about.values()) - about[_NOWHERE] / 2
        return subject if about[subject] >= _DOCUMENTS_SHARE * against else None

    def _has_a_place(self, question: _Question) -> bool:
        ties = self.ties.in_office(question.value, question.office)
        return any(tie.entity != NOTHING and self._seen.types[tie.entity_type].is_place for tie in ties)
