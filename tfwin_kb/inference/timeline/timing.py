"""When: where each pattern's time falls, relative to the term of the pair that it names."""

import numpy as np

from tfwin_kb.inference.timeline.arrays import Floats, minimise
from tfwin_kb.inference.timeline.cells import Members
from tfwin_kb.inference.timeline.evidence import KINDS, POST, Evidence
from tfwin_kb.inference.timeline.wording import (
    CUES,
    EDGES,
    OTHER_ROLE,
    TIMING_CLASSES,
    UNRELATED,
    Features,
    Wordings,
)
from tfwin_kb.settings import SIGNALS

POSITIONS = 7
LONG_BEFORE, YEAR_BEFORE, START, INSIDE, END, YEAR_AFTER, LONG_AFTER = range(POSITIONS)
IN_TERM = slice(START, END + 1)

_PRIORS = np.array([[CUES["positions"][signal][name] for name in TIMING_CLASSES] for signal in SIGNALS])
_PRIORS = _PRIORS / _PRIORS.sum(2, keepdims=True)
_RELEVANT_PRECISION = 0.5
_STRAY_TAGS = 0.1  # the share of dates near a mention that are about something else
_CLASS_VARIANCE = 0.01
_WORD_VARIANCE = 0.2
_OWN_VARIANCE = 0.1
_MOST_CELLS = 4000  # more data of the same kind must not wear the priors away
_STEPS = 8


class TimingModel:
    """A usage is a pattern with a signal and a class of cue. Each has its chances of the seven positions.

    They start from the cue's prior and are regressed on the pattern's words, so that rare patterns borrow.
    """

    def __init__(self, evidence: Evidence, wordings: Wordings) -> None:
        key = evidence.pattern.astype("int64") * KINDS + evidence.kind
        seen = np.bincount(key) > 0
        self.usage = (np.cumsum(seen) - 1)[key]  # of each observation
        self.pattern, kind = np.divmod(np.flatnonzero(seen), KINDS)
        self.signal, self._class = np.divmod(kind, len(TIMING_CLASSES))
        words, usages = wordings.features.of_rows(self.pattern), np.arange(len(kind))
        sizes = [KINDS, len(SIGNALS) * words.size, len(usages)]
        features = [
            kind,
            KINDS + len(SIGNALS) * words.feature + self.signal[words.row],
            sum(sizes[:2]) + usages,
        ]
        self._design = Features(
            np.concatenate([usages, words.row, usages]), np.concatenate(features), len(usages), sum(sizes)
        )
        self._variance = np.tile(
            np.repeat([_CLASS_VARIANCE, _WORD_VARIANCE, _OWN_VARIANCE], sizes), POSITIONS
        )
        self._parameters: Floats = np.zeros(len(self._variance))

    def chances(self, precision: Floats) -> Floats:
        """Positions by usages, given each pattern's precision."""
        return np.exp(self._log_chances(self._log_prior(precision), self._parameters))

    def chances_of_cells(self, precision: Floats, members: Members) -> Floats:
        """Cells by positions."""
        usage = self.usage[members.row]
        return np.array(
            [np.bincount(members.cell, members.share * each[usage]) for each in self.chances(precision)],
            float,
        ).T

    def learn(self, precision: Floats, members: Members, positions: Floats) -> None:
        """`positions` says where each cell fell, as cells by positions; it is 0 for a cell of no term."""
        design, usage, log_prior = self._design, self.usage[members.row], self._log_prior(precision)
        share = members.share * min(1.0, _MOST_CELLS / max(positions.sum(), 1))
        fell = np.array([np.bincount(usage, share * each[members.cell], design.rows) for each in positions.T])
        total = fell.sum(0)

        def objective(parameters: Floats) -> tuple[float, Floats]:
            log_chances = self._log_chances(log_prior, parameters)
            slope = np.concatenate(
                [design.transposed_times(each) for each in fell - total * np.exp(log_chances)]
            )
            pull = parameters / self._variance
            return float((pull * parameters).sum() / 2 - (fell * log_chances).sum()), pull - slope

        curvature = 1 / self._variance + 0.3 * np.tile(design.transposed_times(total), POSITIONS)
        self._parameters = minimise(objective, self._parameters, 1 / curvature, _STEPS)

    def _log_prior(self, precision: Floats) -> Floats:
        # A pattern that does not name holders says little about their time.
        relevance = np.sqrt(np.minimum(precision[self.pattern] / _RELEVANT_PRECISION, 1))
        relevance[(self.signal != POST) & ~np.isin(self._class, EDGES)] *= 1 - _STRAY_TAGS
        relevance[self._class == OTHER_ROLE] = 1
        own, unrelated = _PRIORS[self.signal, self._class].T, _PRIORS[self.signal, UNRELATED].T
        return np.log(relevance * own + (1 - relevance) * unrelated)

    def _log_chances(self, log_prior: Floats, parameters: Floats) -> Floats:
        log_odds = log_prior + [self._design.times(each) for each in parameters.reshape(POSITIONS, -1)]
        return log_odds - np.log(np.exp(log_odds).sum(0))
