"""When: where each wording's time falls, relative to the term of the pair that it names."""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers, minimise, with_year
from tfwin_kb.inference.timeline.evidence import POST, Evidence, damped
from tfwin_kb.inference.timeline.wording import CUES, TIMING_CLASSES, Wordings
from tfwin_kb.inference.tuples import starts_run
from tfwin_kb.settings import SIGNALS

LONG_BEFORE, YEAR_BEFORE, START, INSIDE, END, YEAR_AFTER, LONG_AFTER = range(7)
POSITIONS = 7
IN_TERM = slice(START, END + 1)

_PRIORS = np.array([[CUES["positions"][signal][name] for name in TIMING_CLASSES] for signal in SIGNALS])
_PRIORS = _PRIORS / _PRIORS.sum(2, keepdims=True)
_CLASS_VARIANCE = 0.01
_WORD_VARIANCE = 0.05
_OWN_VARIANCE = 0.1
_MOST_CELLS = 4000
_STEPS = 8
_CELL_POWER = 0.6
_W = 1.3
_FLOOR = 0.1
_RELEVANCE_POWER = 0.5
_FUTURE = 0.01
_PAST = 2.0

_PROMINENCE_POWER = 0.6
_EDGES = [TIMING_CLASSES.index("start"), TIMING_CLASSES.index("end")]
_RELEVANT_PRECISION = 0.5
_THIN_YEAR = 0.1  # the evidence stops at the last year with this share of a usual year's mentions


@dataclass(frozen=True)
class Coverage:
    """How much the input says about each year, where a usual year has 1."""

    first_year: int
    volume: Floats  # by year; the first and last entries are 0, and stand for all years beyond
    horizon: int  # the year in which the evidence stops

    def at(self, years: Integers) -> Floats:
        return self.volume.take(years - self.first_year, mode="clip")


def measure_coverage(evidence: Evidence) -> Coverage:
    dated = (evidence.year != 0) & starts_run(evidence.pair, evidence.year)
    years = evidence.year[dated].astype(int)
    if not len(years):
        return Coverage(0, np.zeros(1), 0)
    first_year = int(years.min()) - 1
    volume = np.append(np.bincount(years - first_year), 0).astype(float)
    volume /= (volume**2).sum() / volume.sum()
    published = evidence.year[(evidence.signal == POST) & (evidence.year != 0)]
    horizon = published.max() if len(published) else first_year + np.flatnonzero(volume >= _THIN_YEAR * 2)[-1]
    return Coverage(first_year, volume, int(horizon))


@dataclass(frozen=True)
class Cells:
    """The mentions of one pair in one year, with one signal and one class of cue, sorted by pair and year.

    One sentence matches several patterns and one story is told many times, so a cell's weight grows slowly.
    """

    pair: Integers
    year: Integers
    signal: Integers
    weight: Floats
    chances: Floats  # cells by positions

    def only(self, chosen: Flags) -> "Cells":
        return Cells(*(column[chosen] for column in vars(self).values()))


class TimingModel:
    """A usage is a pattern with a signal and a class of cue. Each has its chances of the seven positions."""

    def __init__(self, evidence: Evidence, wordings: Wordings, coverage: Coverage) -> None:
        self._evidence, self._wordings, self._coverage = evidence, wordings, coverage
        self._kinds = len(SIGNALS) * len(TIMING_CLASSES)
        self._kind = evidence.signal * len(TIMING_CLASSES) + evidence.timing_class
        key = evidence.pattern.astype("int64") * self._kinds + self._kind
        seen = np.bincount(key) > 0
        self.usage = (np.cumsum(seen) - 1)[key]  # of each observation
        self.pattern, self._usage_kind = np.divmod(np.flatnonzero(seen), self._kinds)
        self.signal = self._usage_kind // len(TIMING_CLASSES)
        self._learned = np.zeros((POSITIONS, len(self.pattern)))
        self._parameters: Floats = np.zeros(
            POSITIONS * (self._kinds + 2 * wordings.features.size + len(self.pattern))
        )

    def attend_to(self, pairs: np.ndarray, precision: Floats) -> None:
        """Choose the pairs to be dated. A pattern that does not name holders says little about their time."""
        evidence = self._evidence
        rows = np.flatnonzero(pairs[evidence.pair] & (evidence.year != 0))
        key = with_year(evidence.pair[rows], evidence.year[rows]) * self._kinds + self._kind[rows]
        _, firsts, self._cell = np.unique(key, return_index=True, return_inverse=True)
        self._rows, self._firsts, self._row_usage = rows, rows[firsts], self.usage[rows]
        relevance = np.minimum(precision[self.pattern] / _RELEVANT_PRECISION, 1)[
            :, None
        ] ** _RELEVANCE_POWER * (
            1
            - _FLOOR
            * (self.signal[:, None] != POST)
            * ~np.isin(self._usage_kind % len(TIMING_CLASSES), _EDGES)[:, None]
        )
        unrelated = _PRIORS[self.signal, TIMING_CLASSES.index("unrelated")]
        self._prior = np.log(
            relevance * _PRIORS.reshape(-1, POSITIONS)[self._usage_kind] + (1 - relevance) * unrelated
        ).T

        weight = damped(evidence.count[rows])
        total = np.bincount(self._cell, weight)
        self._share = weight / total[self._cell]
        # Stray times grow with a pair's fame, so a year counts for little beside the pair's busy years.
        count = np.bincount(self._cell, evidence.count[rows])
        source = evidence.pair[self._firsts] * len(SIGNALS) + evidence.signal[self._firsts]
        busy = np.bincount(source, count**2)[source] / np.bincount(source, count)[source]
        is_edge = np.isin(evidence.timing_class[self._firsts], _EDGES)
        prominence = np.minimum(count / busy, 1)
        # Nothing that is written about a year to come shows who holds in it.
        prominence[evidence.year[self._firsts] > self._coverage.horizon + 1] *= _FUTURE
        year_of = np.cumsum(starts_run(evidence.pair[self._firsts], evidence.year[self._firsts])) - 1
        is_past = evidence.timing_class[self._firsts] == TIMING_CLASSES.index("past")
        prominence *= np.where(
            is_past, 1, count / (count + _PAST * np.bincount(year_of, count * is_past)[year_of])
        )
        prominence[is_edge] = 1
        self._weight = (
            _W
            * (damped(total) / np.median(damped(total) if len(total) else 1)) ** _CELL_POWER
            * prominence**_PROMINENCE_POWER
        )

    def chances(self) -> Floats:
        """Usages by positions."""
        odds = np.exp(self._prior + self._learned)
        return (odds / odds.sum(0)).T

    def cells(self) -> Cells:
        evidence, firsts = self._evidence, self._firsts
        chances = [
            np.bincount(self._cell, self._share * column[self._row_usage]) for column in self.chances().T
        ]
        return Cells(
            evidence.pair[firsts],
            evidence.year[firsts].astype(int),
            evidence.signal[firsts],
            self._weight,
            np.array(chances, float).T,
        )

    def of_observations(self, of_cell: Floats) -> Floats:
        """A number for each cell, spread over the observations; 0 for those in no cell."""
        spread = np.zeros(len(self.usage))
        spread[self._rows] = of_cell[self._cell]
        return spread

    def learn(self, positions: Floats) -> None:
        """Regress on the words, given where each cell fell (cells by positions; 0 for a cell of no term)."""
        usages = len(self.pattern)
        positions = positions * np.minimum(self._weight, 1)[:, None]
        worth = min(1.0, _MOST_CELLS / max(positions.sum(), 1))
        fell = worth * np.array(
            [np.bincount(self._row_usage, self._share * column[self._cell], usages) for column in positions.T]
        )
        total = fell.sum(0)
        words = self._wordings.features.of_rows(self.pattern)
        sizes = [self._kinds, 2 * words.size, usages]
        design = type(words)(
            np.concatenate([np.arange(usages), words.row, np.arange(usages)]),
            np.concatenate(
                [
                    self._usage_kind,
                    sizes[0] + 2 * words.feature + self.signal[words.row],
                    sizes[0] + sizes[1] + np.arange(usages),
                ]
            ),
            usages,
            sum(sizes),
        )
        variance = np.repeat([_CLASS_VARIANCE, _WORD_VARIANCE, _OWN_VARIANCE], sizes)

        def scores(parameters: Floats) -> Floats:
            return np.array([design.times(weights) for weights in parameters.reshape(POSITIONS, -1)])

        def objective(parameters: Floats) -> tuple[float, Floats]:
            log_odds = self._prior + scores(parameters)
            log_chances = log_odds - np.log(np.exp(log_odds).sum(0))
            slope = np.concatenate(
                [design.transposed_times(row) for row in fell - total * np.exp(log_chances)]
            )
            pull = parameters / np.tile(variance, POSITIONS)
            return float((pull * parameters).sum() / 2 - (fell * log_chances).sum()), pull - slope

        scale = np.tile(1 / (1 / variance + 0.3 * design.transposed_times(total)), POSITIONS)
        self._parameters = minimise(objective, self._parameters, scale, _STEPS)
        self._learned = scores(self._parameters)
