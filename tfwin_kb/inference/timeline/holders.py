"""Who: which pairs are real, whatever their time.

A pair's wording gives it odds of being real. The seeds then act as a second, independent catch: a real pair
that is mentioned often is caught by them too, and a pair that is not real almost never is. The weights of
the words are those that best explain which pairs the seeds caught and which pairs collide with known terms.
"""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.timeline.arrays import Floats, Integers, best_of, minimise, sigmoid
from tfwin_kb.inference.timeline.evidence import POST, Evidence, damped
from tfwin_kb.inference.timeline.wording import Wordings
from tfwin_kb.mapping import ONE_ENTITY_EVER, ONE_VALUE_EVER

# Priors, as log-odds, of a pattern: any, with the attribute's words, with a cue such as "vice", with a bystander.
_PRIOR_MEANS = np.array([-1.0, 3.0, -5.0, -2.0, -2.0])
_PRIOR_VARIANCE = 1.0
_WORD_VARIANCE = 0.5
_PATTERN_VARIANCE = 1.0
_SEED_LOG_ODDS = 2.5
_STRAY_SEED_RATE = 0.01  # how often the seeds name a pair that is not real, relative to a real one
_SEED_SHAPE = 0.7  # of the negative binomial: real pairs differ widely in how often the seeds name them
_VOLUME_POWER = 0.5
_MOST_SEEDED_PAIRS = 400
_STEPS = 40
_VETO = 3.0
_NAMED = 2.5
_KINSHIP = 0.3
_RATE_VARIANCE = 4.0
_BIAS = 0.0
_BIAS_VARIANCE = 1.0



@dataclass(frozen=True)
class Holders:
    # For each pair.
    log_odds: Floats
    wording_log_odds: Floats  # from the patterns alone
    best_pattern: Integers  # the one that speaks most for it
    mentions: Integers
    seed_mentions: Integers
    # For each pattern: the chance that a pair seen once, with it alone, is real.
    precision: Floats


class HolderModel:
    """Fits the weights of the words. Each fit starts from the one before."""

    def __init__(self, evidence: Evidence, wordings: Wordings) -> None:
        self._wordings, self._pairs = wordings, evidence.pairs
        patterns = wordings.features.rows
        keys, row = np.unique(evidence.pair * patterns + evidence.pattern, return_inverse=True)
        self._pair, self._pattern = keys // patterns, keys % patterns
        # One sentence may give both signals, so they are not added.
        by_post = np.bincount(row, evidence.count * (evidence.signal == POST))
        count = np.maximum(by_post, np.bincount(row, evidence.count) - by_post)
        is_seed = wordings.holds_seed[self._pattern]
        self._weight = damped(count)
        self._mentions = np.bincount(self._pair, count).astype(int)
        self._seed_mentions = np.bincount(self._pair, count * is_seed).astype(int)
        self._seed_weight = np.bincount(self._pair, self._weight * is_seed) ** _VOLUME_POWER
        self._other_weight = np.bincount(self._pair, self._weight * ~is_seed)
        self._traits = np.array(
            [np.ones(patterns), wordings.names_attribute, wordings.names_other, wordings.names_role, wordings.has_bystander]
        )
        self._variance = np.concatenate(
            [
                [_RATE_VARIANCE],
                [_BIAS_VARIANCE], np.full(len(_PRIOR_MEANS) - 1, _PRIOR_VARIANCE),
                np.full(wordings.features.size, _WORD_VARIANCE),
                np.full(patterns, _PATTERN_VARIANCE),
            ]
        )
        self._parameters: Floats = np.zeros(len(self._variance))

    def fit(self, clash: Floats) -> Holders:
        """`room` is each pair's likelihood of lying where it does among known terms, if it is real."""
        self._learn(clash)
        scores = np.where(self._wordings.holds_seed, _SEED_LOG_ODDS, self._scores(self._parameters))
        vetoed = self._wordings.names_other | self._wordings.names_role
        shares = self._weight * np.exp(scores)[self._pattern]
        wording = np.log(np.bincount(self._pair, shares) / np.bincount(self._pair, self._weight))
        real, stray, _, _ = _seed_likelihoods(self._seed_weight, self._volume() * np.exp(_KINSHIP * wording), self._parameters[0])
        return Holders(
            log_odds=wording + real - stray - _VETO * np.bincount(self._pair, self._weight * vetoed[self._pattern]) / np.bincount(self._pair, self._weight),
            wording_log_odds=wording,
            best_pattern=self._pattern[best_of(self._pair, shares, self._pairs)],
            mentions=self._mentions,
            seed_mentions=self._seed_mentions,
            precision=sigmoid(scores - _VETO * vetoed),
        )

    def _volume(self) -> Floats:
        return np.maximum(self._other_weight, 1) ** _VOLUME_POWER

    def _scores(self, parameters: Floats) -> Floats:
        _, traits, words, own = np.split(
            parameters, np.cumsum([1, len(_PRIOR_MEANS), self._wordings.features.size])
        )
        by_traits = ((_PRIOR_MEANS + traits)[:, None] * self._traits).sum(0)
        return np.clip(_BIAS + (_NAMED - 3) * self._traits[1] + by_traits + self._wordings.features.times(words) + own, -30, 30)

    def _learn(self, log_room: Floats) -> None:
        features = self._wordings.features
        taught = self._other_weight > 0
        rows = ~self._wordings.holds_seed[self._pattern]
        pair, pattern = (np.cumsum(taught) - 1)[self._pair[rows]], self._pattern[rows]
        share = self._weight[rows] / self._other_weight[self._pair[rows]]
        seed_weight, volume, log_room = self._seed_weight[taught], self._volume()[taught], log_room[taught]
        if not len(pair):
            return
        # The model is never exact, so more data of the same kind must not wear the priors away.
        worth = min(1.0, _MOST_SEEDED_PAIRS / np.count_nonzero(self._seed_weight))

        def by_parameter(rate: float, by_pattern: Floats) -> Floats:
            return np.concatenate(
                [
                    [rate],
                    (self._traits * by_pattern).sum(1),
                    features.transposed_times(by_pattern),
                    by_pattern,
                ]
            )

        def objective(parameters: Floats) -> tuple[float, Floats]:
            pattern_odds = np.exp(self._scores(parameters))
            odds = np.bincount(pair, share * pattern_odds[pattern])
            real, stray, real_slope, stray_slope = _seed_likelihoods(seed_weight, volume * odds**_KINSHIP, parameters[0])
            posterior_odds = odds * np.exp(np.minimum(real - stray + log_room, 200))
            posterior = posterior_odds / (1 + posterior_odds)
            likelihood = (stray + np.log((1 + posterior_odds) / (1 + odds))).sum()
            rate_slope = stray_slope + posterior * (real_slope - stray_slope)
            surprise = (posterior - odds / (1 + odds) + _KINSHIP * rate_slope) / odds
            by_pattern = np.bincount(pattern, share * surprise[pair], features.rows) * pattern_odds
            slope = by_parameter(rate_slope.sum(), by_pattern)
            pull = parameters / self._variance
            return float((pull * parameters).sum() / 2 - worth * likelihood), pull - worth * slope

        curvature = worth * 0.02 * by_parameter(len(volume), np.bincount(pattern, share, features.rows))
        self._parameters = minimise(objective, self._parameters, 1 / (1 / self._variance + curvature), _STEPS)


def _seed_likelihoods(
    seed_weight: Floats, volume: Floats, log_rate: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """Log-likelihoods of a pair's seed mentions if it is real and if not, then their slopes in `log_rate`."""
    likelihoods, slopes = [], []
    log_volume = np.log(volume)
    for log_scale in (log_rate, log_rate + np.log(_STRAY_SEED_RATE)):
        mean = volume * np.exp(log_scale)
        likelihoods.append(
            seed_weight * (log_volume + log_scale) - (seed_weight + _SEED_SHAPE) * np.log1p(mean)
        )
        slopes.append(seed_weight - (seed_weight + _SEED_SHAPE) * mean / (1 + mean))
    return likelihoods[0], likelihoods[1], slopes[0], slopes[1]


def exclusive_groups(evidence: Evidence, invariants: frozenset[str]) -> dict[str, Integers]:
    """For each invariant of the kind "ever" that is in force, the groups in which one pair at most is real."""
    groups = {ONE_VALUE_EVER: evidence.entity, ONE_ENTITY_EVER: evidence.value}
    return {name: group for name, group in groups.items() if name in invariants}


def one_in_each(log_odds: Floats, group: Integers) -> Floats:
    """The log-odds of pairs of which each group has one at most."""
    best = best_of(group, log_odds, group.max() + 1)[group]
    is_best = best == np.arange(len(group))
    rest = np.zeros(group.max() + 1)
    np.logaddexp.at(rest, group[~is_best], log_odds[~is_best])
    everyone = np.logaddexp(rest[group], log_odds[best])
    without_itself = everyone + np.log1p(-np.exp(np.minimum(log_odds - everyone, -0.5)))
    return log_odds - np.where(is_best, rest[group], without_itself)
