"""The archive's own country, which its writers see no need to name: "Attorney General Ruth Okoro"."""

from collections import Counter, defaultdict

import numpy as np

from tfwin_kb import names
from tfwin_kb.english.titles import head_of
from tfwin_kb.groups import first_rows
from tfwin_kb.identity import roles
from tfwin_kb.identity.placing import open_titles, settle
from tfwin_kb.identity.sightings import NOTHING, Basis, Sightings, Source
from tfwin_kb.identity.ties import Place, Ties, clear
from tfwin_kb.names import countries
from tfwin_kb.text.gazetteer import country_of

_HOME_SHARE = 2 / 3  # of the documents that point to a country
_LEAST_DOCUMENTS = 3
_PERIOD_DAYS = 120
_LEADING_SHARE = 0.6  # of a title's bare mentions in one period
_FOREIGN_TITLE_SHARE = 0.03  # of its holders at home, below which a title such as "minister" is foreign
_ENOUGH_HOLDERS = 20


class Archive:
    def __init__(self, seen: Sightings) -> None:
        self._seen = seen
        self._type = next((number for number, each in enumerate(seen.types) if each.is_country), 0)
        self._is_national = np.array(list(map(roles.is_national, seen.roles)))
        self.home = self._home() if self._type else NOTHING
        self.has_role = self._roles_at_home() if self.home else np.zeros(len(seen.roles), bool)

    def place_titles(self, ties: Ties) -> None:
        """Give a national title to whoever leads its bare mentions for a while, and is tied nowhere else.

        A candidate, or a college's president, is never the one whom the archive most often calls President.
        """
        seen = self._seen
        has_role = self.has_role.take(seen.role)
        candidates = open_titles(seen) & has_role
        was_bare = (~seen.is_placed | ~seen.rests_on(Basis.STATED)) & seen.is_from(Source.DOCUMENT)
        counted = was_bare & seen.of_people & has_role & seen.present
        periods: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for (role, period, value), weight in seen.tally(
            counted, seen.role, seen.day // _PERIOD_DAYS, seen.value
        ).items():
            periods[role, period][self._surname(value)] += weight
        leaders = {
            (role, surname)
            for (role, _), people in periods.items()
            for surname, weight in people.most_common(1)
            if weight >= _LEADING_SHARE * people.total()
        }
        asked = seen.tally(candidates, seen.value, seen.role, seen.office)
        documents: Counter[tuple[int, str]] = Counter()
        for (value, role), weight in seen.tally(candidates & seen.present, seen.value, seen.role).items():
            documents[role, names.person_key(seen.names[value])] += weight
        abroad = self._abroad(candidates)

        def is_at_home(value: int, role: int, office: int) -> bool:
            person = role, names.person_key(seen.names[value])
            least = _LEAST_DOCUMENTS if roles.bodies_have(seen.roles[role]) else _LEAST_DOCUMENTS - 1
            if (role, self._surname(value)) not in leaders or documents[person] < least or value in abroad:
                return False
            foreign = (
                tie
                for tie in ties.of_person(value)
                if tie.entity_type == self._type and tie.entity != self.home
            )
            return not ties.in_office(value, office) and not any(
                self._is_national[tie.office] for tie in foreign
            )

        places = [(self._type, self.home if is_at_home(*row) else NOTHING) for row in asked.rows]
        settle(seen, np.flatnonzero(candidates), asked.spread(places), Basis.ARCHIVE)

    def _surname(self, value: int) -> str:
        return "".join(names.significant_words(self._seen.names[value])[-1:])

    def _abroad(self, candidates: np.ndarray) -> set[int]:
        """The people nearly all of whose documents are about one other entity."""
        seen = self._seen
        about = defaultdict(list)
        for (value, entity), weight in seen.tally(candidates, seen.value, seen.entity).items():
            about[value].append((entity, weight))
        return {
            value
            for value, votes in about.items()
            if clear(votes, _HOME_SHARE) not in (None, NOTHING, self.home)
        }

    def _home(self) -> int:
        """The country whose leaders go by bare titles, and whose states and cities the offices are of."""
        seen = self._seen
        read = seen.is_from(Source.DOCUMENT) & seen.of_people & (seen.entity != NOTHING)
        national = read & (seen.entity_type == self._type) & self._is_national.take(seen.role)
        local = (
            read
            & seen.is_placed
            & seen.is_of(seen.entity_type, lambda each: each.is_place and not each.is_country)
        )
        for chosen in ((national & seen.rests_on(Basis.CORPUS)) | local, national & ~seen.is_placed):
            rows = seen.as_given(chosen)
            places = seen.tally(
                rows[first_rows(seen.document[rows], seen.entity[rows])], seen.entity_type, seen.entity
            )
            votes: Counter[str] = Counter()
            for (kind, entity), count in zip(places.rows, places.groups.sizes().tolist(), strict=True):
                votes[country_at(seen, (kind, entity))] += count
            del votes[""]
            if votes.total() >= _LEAST_DOCUMENTS:
                home = clear(votes.items(), _HOME_SHARE)
                return self._number(home) if home else NOTHING
        return NOTHING

    def _number(self, country: str) -> int:
        seen = self._seen
        spelled = seen.names_in(seen.entity, seen.entity_type == self._type)
        return next(
            (each for each in spelled if countries.canonical(seen.names[each]) == country), 0
        ) or seen.number(country)

    def _roles_at_home(self) -> np.ndarray:
        """A country whose heads of department are all secretaries has no ministers."""
        seen = self._seen
        tied = seen.is_tie & (seen.entity_type == self._type) & self._is_national.take(seen.role)
        holders: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        for role, is_home, _ in seen.tally(tied, seen.role, seen.entity == self.home, seen.value).rows:
            holders[head_of(seen.roles[role])][is_home] += 1
        names_its_own = sum(at_home for _, at_home in holders.values()) >= _ENOUGH_HOLDERS

        def is_foreign(role: str) -> bool:
            abroad, at_home = holders[head_of(role)]
            return names_its_own and not roles.bodies_have(role) and at_home <= _FOREIGN_TITLE_SHARE * abroad

        return self._is_national & ~np.array(list(map(is_foreign, seen.roles)))


def country_at(seen: Sightings, place: Place) -> str:
    """The country that a place is, or is in; or ""."""
    kind, name = seen.types[place[0]], seen.names[place[1]]
    return (countries.canonical(name) or "") if kind.is_country else country_of(kind.name, name)
