"""Which Senate, Supreme Court or Labour Party is meant, where the text names no country."""

from collections import Counter, defaultdict
from functools import cache, lru_cache

import numpy as np

from tfwin_kb import entity_types
from tfwin_kb.identity import roles
from tfwin_kb.identity.archive import country_at
from tfwin_kb.identity.sightings import NOTHING, Sightings, Source
from tfwin_kb.identity.ties import Tie, clear, ties_among
from tfwin_kb.names import countries

_LEAST_DOCUMENTS = 3
_HOME_SHARE = 0.3  # of the mentions that do name a country


class NationalBodies:
    def __init__(self, seen: Sightings) -> None:
        self._seen = seen
        read = seen.is_of(seen.entity_type, lambda each: each.is_body) & seen.is_from(Source.DOCUMENT)
        used = seen.names_in(seen.entity, read)
        self._lacking = [number for number in used if entity_types.lacks_country(seen.names[number])]
        self._read = read
        seen.entity[self._open() & ~seen.is_placed] = NOTHING

    def place_by_people(self) -> None:
        """By the full name of the body in the person's other mentions, or else by the person's country."""
        seen, chosen = self._seen, self._open()
        asked = seen.tally(chosen, seen.entity, seen.value)
        ties: dict[int, list[Tie]] = defaultdict(list)
        for tie in ties_among(seen, seen.is_tie & seen.among(seen.value, (value for _, value in asked.rows))):
            ties[tie.value].append(tie)

        def full_name(entity: int, value: int) -> int:
            of_body = [
                (_full_forms(seen.names[entity]).get(seen.names[tie.entity]), tie) for tie in ties[value]
            ]
            # Who presides over a state's senate does not preside over the country's.
            local = (tie for tie in ties[value] if seen.names[tie.entity].endswith(f" {seen.names[entity]}"))
            if not any(country for country, _ in of_body) and (
                own := clear((tie.entity, tie.weight_in(0)) for tie in local)
            ):
                return own
            governing = (
                tie
                for tie in ties[value]
                if roles.is_national(seen.roles[tie.office]) or not seen.types[tie.entity_type].is_country
            )
            of_place = ((country_at(seen, tie.place), tie) for tie in governing)
            votes = [each for each in of_body if each[0]] or [each for each in of_place if each[0]]
            country = clear((country, tie.weight_in(0)) for country, tie in votes)
            return self._number(entity, country) if country else entity

        seen.entity[chosen] = asked.spread([full_name(*row) for row in asked.rows])

    def place_at_home(self, home: int) -> None:
        """The rest are the archive's own country's, if it has such a body, or else are set aside."""
        seen, chosen = self._seen, self._open()
        country = countries.canonical(seen.names[home]) if home else None
        mentions: Counter[str] = Counter()
        for (entity,), weight in seen.tally(self._read & seen.is_tie, seen.entity).items():
            mentions[seen.names[entity]] += weight

        @cache
        def anywhere(entity: int) -> int:
            return sum(mentions[form] for form in _full_forms(seen.names[entity]))

        def full_name(entity: int, weight: int) -> int:
            # States and counties have senates and parties too, whose officers are seldom named.
            if not country or weight < _LEAST_DOCUMENTS:
                return NOTHING
            name = entity_types.in_country(seen.names[entity], country)
            # Where it has a name of its own, the press uses that: "the central bank" is then a foreign one.
            is_its_name = name.startswith(seen.names[entity])
            return (
                seen.number(name)
                if is_its_name and mentions[name] >= _HOME_SHARE * anywhere(entity)
                else NOTHING
            )

        asked = seen.tally(chosen, seen.entity, seen.value)
        seen.entity[chosen] = asked.spread(
            [full_name(entity, weight) for (entity, _), weight in asked.items()]
        )
        seen.value[chosen & (seen.entity == NOTHING)] = NOTHING

    def _open(self) -> np.ndarray:
        seen = self._seen
        return np.asarray(seen.is_from(Source.DOCUMENT) & seen.among(seen.entity, self._lacking))

    def _number(self, entity: int, country: str) -> int:
        return self._seen.number(entity_types.in_country(self._seen.names[entity], country))


@lru_cache(maxsize=256)
def _full_forms(name: str) -> dict[str, str]:
    """For a name that lacks a country, the country of each of its full forms."""
    return {entity_types.in_country(name, each): each for each in countries.names()}
