"""TFWIN (Wang et al., WWW 2019): patterns and tuples vouch for each other under the invariants."""

import itertools

import numpy as np

from tfwin_kb import progress
from tfwin_kb.groups import leaders, ratio, starts_run
from tfwin_kb.inference import findings
from tfwin_kb.inference.holdings import Holdings
from tfwin_kb.inference.interface import Inference, Problem
from tfwin_kb.inference.tuples import Tuples
from tfwin_kb.settings import Settings

# Trust is rounded, so that equal trusts tie whatever the order in which their sums were taken.
TRUST_DECIMALS = 9


def infer(problem: Problem) -> Inference:
    tuples = Tuples.dated(problem)
    holdings = Holdings(tuples, problem.invariants)
    scores = _Scores(tuples, problem.settings)
    seed_count = tuples.sum_by_tuple(tuples.row_count * tuples.source_is_seed[tuples.row_source])
    seeds = np.flatnonzero(seed_count)
    accepted = seeded = holdings.accept_until_conflict(seeds[np.argsort(-seed_count[seeds], kind="stable")])
    for _ in progress.track(itertools.count(), "TFWIN rounds"):
        # Intervals only grow, so a label never changes once it is given.
        touched = holdings.touched_by(tuples.pair[accepted])[tuples.pair]
        unlabelled = np.flatnonzero(touched & (scores.label == 0))
        scores.add_labels(unlabelled, holdings.label(unlabelled))
        accepted = holdings.accept_until_conflict(scores.ranked())
        if not len(accepted):
            break
    return _report(tuples, holdings, scores, seeded)


class _Scores:
    """The labels of the tuples, and the reliability and trust that follow from them."""

    def __init__(self, tuples: Tuples, settings: Settings) -> None:
        self._tuples, self.alpha = tuples, settings.alpha
        count, once = tuples.row_count.astype("float64"), np.ones(len(tuples.row_count))
        self._reliability_weight = count if settings.counts in ("both", "reliability") else once
        self._trust_weight = count if settings.counts in ("both", "trust") else once
        # Sources of one group share a reliability.
        sources = np.arange(len(tuples.source_pattern))
        self._source_group = tuples.source_pattern if settings.shared_reliability else sources
        self._row_group = self._source_group[tuples.row_source]
        self._agreeing, self._labelled = np.zeros((2, self._source_group.max() + 1))
        self.label = np.zeros(len(tuples.pair), "int8")
        self.support = tuples.sum_by_tuple(self._trust_weight)
        self._contending_rows = np.flatnonzero(self.support[tuples.row_tuple] >= self.alpha)

    def add_labels(self, numbers: np.ndarray, labels: np.ndarray) -> None:
        self.label[numbers] = labels
        is_new = np.zeros(len(self.label), bool)
        is_new[numbers] = labels != 0
        row_tuple = self._tuples.row_tuple
        rows = np.flatnonzero(is_new[row_tuple])
        np.add.at(self._labelled, self._row_group[rows], self._reliability_weight[rows])
        np.add.at(
            self._agreeing,
            self._row_group[rows],
            self._reliability_weight[rows] * self.label[row_tuple[rows]],
        )
        self._contending_rows = self._contending_rows[~is_new[row_tuple[self._contending_rows]]]

    @property
    def reliability(self) -> np.ndarray:
        """r = Σ c·w / Σ c·|w|, for each source."""
        return ratio(self._agreeing, self._labelled)[self._source_group]

    def trust(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The tuples of some rows, their trust Σ c·r / Σ c, and their support Σ c.

        A pattern has no say until its labelled tuples have support α, as in the authors' program.
        """
        row_tuple, group = self._tuples.row_tuple[rows], self._row_group[rows]
        opens_tuple = starts_run(row_tuple)
        place = np.cumsum(opens_tuple) - 1
        weight = self._trust_weight[rows] * (self._labelled[group] >= self.alpha)
        support = np.bincount(place, weight)
        vouched = np.bincount(place, weight * ratio(self._agreeing[group], self._labelled[group]))
        return row_tuple[opens_tuple], ratio(vouched, support).round(TRUST_DECIMALS), support

    def ranked(self) -> np.ndarray:
        """The unlabelled tuples that may be accepted, by falling trust and then by falling support."""
        numbers, trust, support = self.trust(self._contending_rows)
        fit = (trust >= 0) & (support >= self.alpha)
        return numbers[fit][np.lexsort((-support[fit], -trust[fit]))]


def _report(tuples: Tuples, holdings: Holdings, scores: _Scores, seeded: np.ndarray) -> Inference:
    numbers, trust, support = scores.trust(np.arange(len(tuples.row_tuple)))
    is_held = holdings.is_held
    # A term is scored by the tuples inside it, a loser by all of its tuples.
    weight = support * ((scores.label > 0) | ~is_held[tuples.pair])
    score = (1 + ratio(np.bincount(tuples.pair, weight * trust), np.bincount(tuples.pair, weight))) / 2
    held = np.flatnonzero(is_held)
    spans = findings.Spans(held, holdings.first[held], holdings.last[held], score[held])

    strongest = numbers[leaders(tuples.pair, scores.support) == numbers]
    rival = holdings.rival(strongest)
    reason = findings.first_reason(
        tuples,
        (np.isin(tuples.pair[strongest], tuples.pair[seeded]), "accepted from the seed pattern"),
        (is_held, "accepted on the trust that reliable patterns give it"),
        (rival >= 0, "an invariant rules it out, given the term of {rival}"),
        (trust[strongest] < 0, "its trust is negative: the patterns that name it are unreliable"),
        rival=rival,
        otherwise=f"no year has the support of {scores.alpha} from patterns of known reliability",
    )
    return findings.report(tuples, spans, scores.reliability, score, reason)
