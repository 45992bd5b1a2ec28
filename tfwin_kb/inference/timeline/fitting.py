"""The rounds in which the terms and what is learned from them inform each other."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tfwin_kb.groups import leaders, least, numbered, ratio
from tfwin_kb.inference.timeline import learning
from tfwin_kb.inference.timeline.boundaries import keyed, unkeyed
from tfwin_kb.inference.timeline.constants import FIRST_DAYS, JOINT_SHARE, LEAST_CONFIDENCE, Constants
from tfwin_kb.inference.timeline.coverage import Coverage
from tfwin_kb.inference.timeline.decisions import Decision, requirements
from tfwin_kb.inference.timeline.evidence import ANNOUNCED, POST, Evidence
from tfwin_kb.inference.timeline.model import Model
from tfwin_kb.inference.timeline.pairs import Pairs, weigh_pairs
from tfwin_kb.inference.timeline.presence import Anchors, Presence
from tfwin_kb.inference.timeline.reports import Reports
from tfwin_kb.inference.timeline.sightings import SightingScores, Steps, lasting_steps, unbroken_steps
from tfwin_kb.inference.wording import Says
from tfwin_kb.mapping import INVARIANTS_BY_SIDE
from tfwin_kb.sorting import distinct
from tfwin_kb.tables import REJECT
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.spans import OPEN_END


@dataclass(frozen=True)
class Fitted:
    pairs: Pairs
    model: Model
    presence: Presence
    held: np.ndarray  # by anchor
    terms: pd.DataFrame  # as `Model.solve` gives them; `chance` allows for the pair not being real
    is_joint: np.ndarray  # by pair


def fit(evidence: Evidence, coverage: Coverage, decisions: list[Decision], constants: Constants) -> Fitted:
    fitter = _Fitter(evidence, coverage, decisions, constants)

    def first_round() -> learning.Lessons:
        """Only what it teaches is kept, so that a large archive's model is not held twice."""
        lessons = learning.first_lessons(evidence, fitter.pairs.vouches, constants)
        first = fitter.solve(lessons)
        position = learning.positions(evidence, first.terms)
        held = Anchors(*(column[first.held > LEAST_CONFIDENCE] for column in first.model.anchors))
        length = learning.learn_lengths(evidence, held, first.model.seat, fitter.is_shared, constants)
        return learning.learn_timing(evidence, position, lessons, constants)._replace(length=length)

    return fitter.solve(first_round())


def limited(evidence: Evidence, side: str) -> np.ndarray:
    """Which pairs exclude, at any one time, the other pairs of their entity, or of their value."""
    obeys = [any(map(each.obeys, INVARIANTS_BY_SIDE[side])) for each in evidence.attributes]
    return np.array(obeys, bool)[evidence.attribute]


class _Fitter:
    def __init__(
        self, evidence: Evidence, coverage: Coverage, decisions: list[Decision], constants: Constants
    ) -> None:
        self._evidence, self._coverage, self._decisions, self._constants = (
            evidence,
            coverage,
            decisions,
            constants,
        )
        self.pairs = weigh_pairs(evidence, constants)
        self.pairs.chance[[each.pair for each in decisions if each.action != REJECT]] = 1
        titled = evidence.count * self.pairs.vouches
        joint = ratio(
            np.bincount(evidence.pair, titled * evidence.is_joint), np.bincount(evidence.pair, titled)
        )
        self._is_joint = joint >= JOINT_SHARE
        by_entity, by_value = limited(evidence, "entity") & ~self._is_joint, limited(evidence, "value")
        self.is_shared = by_entity | (by_value & ~self._is_joint)
        self._seat = self._seats(by_entity, by_value & ~by_entity)
        at_a_time = [each.obeys(INVARIANTS_BY_SIDE["value"][1]) for each in evidence.attributes]
        self._in_two_seats = by_entity & np.array(at_a_time, bool)[evidence.attribute]

    def _seats(self, by_entity: np.ndarray, by_value: np.ndarray) -> np.ndarray:
        """Numbers the groups of pairs that exclude one another. Any other pair has a seat of its own."""
        evidence = self._evidence
        name = np.select([by_entity, by_value], [evidence.entity, evidence.value], np.arange(evidence.pairs))
        return numbered(evidence.attribute, by_entity * 2 + by_value, name)[0]

    def solve(self, lessons: learning.Lessons) -> Fitted:
        evidence, constants, pairs = self._evidence, self._constants, self.pairs
        chance = (pairs.chance * (pairs.chance > LEAST_CONFIDENCE))[evidence.pair]
        # What is planned for a day that the documents have not reached has not happened.
        usable = chance * evidence.is_dated * (evidence.count > 0) * (evidence.first <= evidence.horizon[1])
        weight = usable * lessons.reliability * ~evidence.is_echo * (evidence.first <= evidence.published)
        sightings = SightingScores(evidence, self._coverage, weight, pairs.vouches, self._seat, constants)
        tells = lessons.telling * ~evidence.is_echo

        reports = Reports(evidence, lessons.event, usable * tells, constants)
        seen = Presence.stacked(
            Presence.of_sightings(sightings), Presence.of_reports(reports, evidence.horizon[1])
        )
        required, rules = requirements(self._decisions, seen)
        presence = Presence.stacked(seen, required)

        hazard = 1 / lessons.length[evidence.attribute]
        ties = (
            lasting_steps(evidence, usable, pairs.vouches, constants),
            unbroken_steps(evidence, usable * tells, hazard),
        )
        model = Model(
            constants,
            self._seat,
            hazard,
            self._main_term(presence, usable > 0),
            np.where(self._returns(usable > 0, hazard), constants.long_comeback, constants.comeback),
            sightings,
            Steps.stacked(sightings.steps, reports.steps(), rules, *ties),
            reports,
            presence.anchors(),
        )
        model = self._with_other_seats(model)
        held, terms = model.solve()
        terms["chance"] *= pairs.chance[terms["pair"]]
        terms = terms[terms["chance"] > LEAST_CONFIDENCE].reset_index(drop=True)
        return Fitted(pairs, model, presence, held, terms, self._is_joint)

    def _with_other_seats(self, model: Model) -> Model:
        """Under both invariants of "at a time", the value's timeline is solved first, and an anchor that it
        gives to another entity costs that much in the entity's timeline."""
        seat = self._seats(np.zeros_like(self._in_two_seats), self._in_two_seats)
        contested = (np.bincount(seat[distinct(model.anchors.pair)], minlength=len(seat)) > 1)[seat]
        anchors = Anchors(*(column[contested[model.anchors.pair]] for column in model.anchors))
        if not len(anchors.pair):
            return model
        held = replace(model, seat=seat, anchors=anchors).solve()[0]
        lost = Steps(anchors.pair, anchors.day, anchors.day, np.log(np.clip(held, 1e-9, 1)))
        return replace(model, steps=Steps.stacked(model.steps, lost))

    def _returns(self, is_usable: np.ndarray, hazard: np.ndarray) -> np.ndarray:
        """Whether the news has each pair in office twice within a year on each side of a break: a term's
        length in which it is only called "former" or "elect", or a rival is seen. Stray titles come singly,
        or all the time."""
        evidence = self._evidence
        is_news = is_usable & self.pairs.vouches & (evidence.signal == POST)
        has_begun = (evidence.says == Says.BEGINS) & ~np.isin(evidence.event, ANNOUNCED)
        is_in = is_news & (has_begun | np.isin(evidence.says, [Says.HOLDS, Says.ENDS]))
        is_out = is_news & np.isin(evidence.says, [Says.HELD, Says.WILL_HOLD])
        pair, day = unkeyed(distinct(keyed(evidence.pair, evidence.middle)[is_in]))
        gap = np.flatnonzero(pair[3:] == pair[:-3]) + 1
        gap = gap[(day[gap + 1] - day[gap]) * hazard[pair[gap]] > 1]
        gap = gap[np.maximum(day[gap] - day[gap - 1], day[gap + 2] - day[gap + 1]) < round(DAYS_IN_YEAR)]
        pair, first, last = pair[gap], day[gap] + 1, day[gap + 1]

        def within(group: np.ndarray, rows: np.ndarray) -> np.ndarray:
            keys = np.sort(keyed(group[evidence.pair], evidence.middle)[rows])
            return keys.searchsorted(keyed(group[pair], first)) < keys.searchsorted(keyed(group[pair], last))

        is_break = within(self._seat, is_in) | within(np.arange(evidence.pairs), is_out)
        return np.bincount(pair[is_break], minlength=evidence.pairs) > 0

    def _main_term(self, presence: Presence, is_usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The day of each pair's first sighting in the news, or else of its strongest presence; and that day
        or, if it is earlier, the first on which the pair is said to be out of office."""
        evidence = self._evidence
        strongest = distinct(leaders(presence.pair, presence.weight))
        main = np.full(evidence.pairs, OPEN_END)
        main[presence.pair[strongest]] = presence.day[strongest]
        is_posted = is_usable & self.pairs.vouches & (evidence.signal == POST)

        def first_day(rows: np.ndarray) -> np.ndarray:
            return least(evidence.pair[rows], evidence.middle[rows], evidence.pairs, OPEN_END)

        is_seen = is_posted & (evidence.says == Says.HOLDS)
        early = np.flatnonzero(is_seen & (evidence.middle - first_day(is_seen)[evidence.pair] <= FIRST_DAYS))
        pair, firsts, counts = np.unique(evidence.pair[early], return_index=True, return_counts=True)
        main[pair] = evidence.middle[early[firsts + counts // 2]]
        return main, np.minimum(main, first_day(is_posted & (evidence.says == Says.HELD)))
