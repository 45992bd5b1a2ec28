"""Who "President Fox" is, where the document does not say but the corpus does."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tfwin_kb import english, names
from tfwin_kb.english.titles import head_of
from tfwin_kb.identity.sightings import NOTHING, Basis, Sightings, Source
from tfwin_kb.identity.ties import Tie, clear, ties_among
from tfwin_kb.names import countries
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.columns import Trait

_LONGEST_HEADLINE_NAME = 3  # words, unless the corpus knows it
_WELL_KNOWN = 4  # documents that give the full name, for a surname alone to be understood anywhere
_BEARING = Trait.SHORT_NAME | Trait.HEADLINE | Trait.UNPLACED | Trait.TIED


class _Question(NamedTuple):
    value: int
    office: int
    entity_type: int
    entity: int
    year: int
    present: bool
    traits: int

    @property
    def is_placed(self) -> bool:
        return self.entity != NOTHING and not self.traits & Trait.UNPLACED


def complete_names(seen: Sightings, home: int) -> None:
    """Give each part of a name the one holder whom it fits, or else set its row aside."""
    chosen = seen.of_people & seen.is_partial & seen.is_from(Source.DOCUMENT)
    columns = (seen.value, seen.office, seen.entity_type, seen.entity, seen.year, seen.present)
    asked = seen.tally(chosen, *columns, seen.traits & _BEARING)
    if not asked.rows:
        return
    register = _Register(seen, home, {row[0] for row in asked.rows})
    answers = asked.spread([register.identify(_Question._make(row)) for row in asked.rows])
    seen.value[chosen], seen.entity_type[chosen], seen.entity[chosen], seen.basis[chosen] = answers.T
    seen.traits[np.flatnonzero(chosen)[answers[:, 3] != Basis.STATED]] &= ~Trait.UNPLACED
    _add_regnal_numbers(seen, np.flatnonzero(chosen & (seen.value != NOTHING)))


def _add_regnal_numbers(seen: Sightings, rows: np.ndarray) -> None:
    """A country's King Olaf is its King Olaf V, if the corpus has no other of that name there."""
    rows = rows[seen.in_roles(lambda role: role in english.words("royal"))[rows]]
    asked = seen.tally(rows, seen.entity, seen.office, seen.value)
    numbered = defaultdict(list)
    for entity, office, value in asked.rows:
        name, _, number = seen.names[value].rpartition(" ")
        if name and set(number) <= set("IVX"):
            numbered[entity, office, name].append(value)
    fuller = ((value, numbered[entity, office, seen.names[value]]) for entity, office, value in asked.rows)
    seen.value[rows] = asked.spread([found[0] if len(found) == 1 else value for value, found in fuller])


class _Register:
    """The placed full names, under each of their words that is asked about."""

    def __init__(self, seen: Sightings, home: int, asked: set[int]) -> None:
        self._seen, self._home = seen, home
        wanted = {word for value in asked for word in self._words(value)}
        known = seen.of_people & seen.is_placed & ~seen.is_partial & seen.real & seen.has(Trait.TIED)
        known |= seen.of_people & ~seen.rests_on(Basis.STATED) & ~seen.is_partial & seen.real
        values = seen.names_in(seen.value, known)
        words = map(names.significant_words, map(seen.names.__getitem__, values))
        asked_words = {
            value: found
            for value, each in zip(values, words, strict=True)
            if (found := wanted.intersection(each))
        }
        known &= seen.among(seen.value, asked_words)
        self._borne = set().union(*asked_words.values())
        self._in_office: dict[tuple[int, str], list[Tie]] = defaultdict(list)
        self._at_entity: dict[tuple[int, str], list[Tie]] = defaultdict(list)
        for tie in ties_among(seen, known):
            for word in asked_words[tie.value]:
                self._in_office[tie.office, word].append(tie)
                self._at_entity[tie.entity, word].append(tie)
        self._bases = seen.tally(known, seen.value, seen.office, seen.entity, seen.basis)

    def identify(self, question: _Question) -> tuple[int, int, int, int]:
        """The value, the entity's type, the entity, and the basis for it."""
        words = self._words(question.value)
        is_cut_well = question.traits & Trait.SHORT_NAME
        # A headline's name may run on into its verb.
        parts = [words] if is_cut_well else [words[:length] for length in range(min(len(words), 4), 0, -1)]
        bearers = next(filter(None, (self._bearers(question, part) for part in parts if part)), [])
        near = [tie for tie in bearers if tie.is_near(question.year)]
        if not bearers and question.is_placed and self._may_be_whole(question, words):
            return question.value, question.entity_type, question.entity, Basis.STATED
        alike = [tie for tie in near if tie.present == question.present] or near
        if not question.present or not any(tie.present for tie in near):
            alike = near
        found = clear(((tie.value, *tie.place), tie.weight_in(question.year)) for tie in alike)
        if not found:
            return NOTHING, question.entity_type, NOTHING, Basis.STATED
        value, entity_type, entity = found
        if question.is_placed:
            return value, entity_type, entity, Basis.STATED
        bases = (row[3] for row in self._bases.starting_with(value) if row[1:3] == (question.office, entity))
        return value, entity_type, entity, max(min(bases), Basis.CORPUS)

    def _words(self, value: int) -> tuple[str, ...]:
        return names.significant_words(self._seen.names[value])

    def _is_royal(self, question: _Question) -> bool:
        return head_of(self._seen.roles[question.office]) in english.words("royal")

    def _bearers(self, question: _Question, part: tuple[str, ...]) -> list[Tie]:
        """Those whom the title and that part of a name fit: "President Clinton" is no senator."""
        titled = self._in_office.get((question.office, part[-1]), [])
        if question.is_placed:
            meant = countries.meanings(self._seen.names[question.entity])
            found = [
                tie
                for tie in titled
                if tie.entity == question.entity or (meant[1:] and self._seen.names[tie.entity] in meant)
            ]
            if not found and not self._is_royal(question):  # King George is no minister called George
                found = self._at_entity.get((question.entity, part[-1]), [])
        else:
            found = [tie for tie in titled if tie.entity == question.entity]
            if not found and question.office != NOTHING:
                found = self._understood(titled, part[-1])
        return [tie for tie in found if part[0] in self._words(tie.value)] if part[1:] else found

    def _understood(self, titled: list[Tie], word: str) -> list[Tie]:
        """Those whom readers would know by this word alone, in a document about something else."""
        weights: dict[int, int] = defaultdict(int)
        for tie in titled:
            weights[tie.value] += tie.weight

        def is_understood(tie: Tie) -> bool:
            words, kind = self._words(tie.value), self._seen.types[tie.entity_type]
            is_surname = word == words[-1]
            if kind.is_country and self._home in (NOTHING, tie.entity):
                return is_surname or (not self._home and weights[tie.value] >= _WELL_KNOWN)
            return (is_surname or (kind.is_country and word == words[0])) and weights[
                tie.value
            ] >= _WELL_KNOWN

        return list(filter(is_understood, titled))

    def _may_be_whole(self, question: _Question, words: tuple[str, ...]) -> bool:
        """A ruler may have one name, but only prose that ties it to its entity is believed."""
        if not question.traits & Trait.SHORT_NAME:
            # "Wants" in "SENATOR WANTS VOTE" is no first name.
            is_a_verb = words[0].endswith("s") and not lx.classes_of(words[0]) & lx.GIVEN if words else False
            return 1 < len(words) <= _LONGEST_HEADLINE_NAME and not is_a_verb
        if not self._is_royal(question) and not self._borne.isdisjoint(words):  # it is part of someone's name
            return False
        kind = self._seen.types[question.entity_type]
        is_shared = len(countries.meanings(self._seen.names[question.entity])) > 1
        return (
            question.traits == Trait.SHORT_NAME | Trait.TIED
            and not kind.is_body
            and not kind.is_person
            and not is_shared
        )
