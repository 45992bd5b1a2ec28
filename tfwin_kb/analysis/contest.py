"""How a term fared among the candidates that a method weighed."""

from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from tfwin_kb.analysis.rows import Row, estimated, records
from tfwin_kb.mapping import INVARIANTS_BY_SIDE, Attribute


class Contest:
    """Some rows of the candidates table, arranged to be asked about many terms."""

    def __init__(self, candidates: pd.DataFrame, attributes: Mapping[str, Attribute]) -> None:
        self._attributes = attributes
        self._by_side: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
        for candidate in records(best_first(candidates)):
            for side in INVARIANTS_BY_SIDE:
                self._by_side[candidate["attribute"], side, candidate[side]].append(candidate)

    def reason(self, term: Row) -> str:
        """Why the method accepted this term, and not another of its pair. Empty if no method did."""
        own = [
            candidate
            for candidate in self._sharing(term, "value")
            if candidate["accepted"]
            and candidate["entity"] == term["entity"]
            and estimated(candidate).overlaps(estimated(term))
        ]

        def distance(candidate: Row) -> int:
            return sum(abs(candidate[name] - term[name]) for name in ("first_year", "last_year"))

        return min(own, key=distance)["reason"] if own else ""

    def rivals(self, term: Row) -> list[Row]:
        """The rejected candidates that an invariant sets against a term, the strongest first."""
        attribute, time, found = self._attributes[term["attribute"]], estimated(term), []
        for side, (ever, at_a_time) in INVARIANTS_BY_SIDE.items():
            other = "value" if side == "entity" else "entity"
            if attribute.obeys(ever) or (attribute.obeys(at_a_time) and term["first_year"]):
                found += [
                    candidate
                    for candidate in self._sharing(term, side)
                    if not candidate["accepted"]
                    and candidate[other] != term[other]
                    and (
                        attribute.obeys(ever)
                        or (candidate["first_year"] and estimated(candidate).overlaps(time))
                    )
                ]
        return sorted(found, key=lambda candidate: -candidate["score"])

    def _sharing(self, term: Row, side: str) -> list[Row]:
        return self._by_side.get((term["attribute"], side, term[side]), [])


def best_first(candidates: pd.DataFrame) -> pd.DataFrame:
    return candidates.sort_values(["score", "entity", "value"], ascending=[False, True, True])
