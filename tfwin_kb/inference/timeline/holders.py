"""Who: which pairs are real, whatever their time.

A pair's wording gives it odds of being real. The seeds then act as a second, independent catch: a real pair
that is mentioned often is caught by them too, and a pair that is not real almost never is. The weights of
the words are those that best explain which pairs the seeds caught and which pairs clash with known terms.
"""

from dataclasses import dataclass

import numpy as np

from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Flags, Floats, Integers, best_of, minimise, sigmoid
from tfwin_kb.inference.timeline.evidence import POST, Evidence, damped
from tfwin_kb.inference.timeline.wording import Wordings

# Priors, as log-odds.
_ANY_PATTERN = -1.0
_NAMES_ATTRIBUTE = 2.5
_NAMES_OTHER = -4.0
_HAS_BYSTANDER = -2.0
_SEED = 2.5
_PLAIN = 1.0  # the least for a pattern that names the attribute plainly, however seldom it meets a seed
_VETO = 3.0  # what a pair loses if all its mentions name another role, whatever the seeds say

_TRAIT_VARIANCE = 1.0
_WORD_VARIANCE = 1.0
_PATTERN_VARIANCE = 1.0
_RATE_VARIANCE = 4.0
_STRAY_SEED_RATE = 0.01  # how often the seeds name a pair that is not real, relative to a real one
_SEED_SHAPE = 0.7  # of the negative binomial: real pairs differ widely in how often the seeds name them
_VOLUME_POWER = 0.5  # patterns overlap, so twice the mentions are not twice the chances of a catch
_CATCH_POWER = 0.7  # nor are they twice the catches
_LOYALTY_POWER = 0.5
_PERSISTENCE_POWER = 0.5
_PROVED_LOG_ODDS, _PROVED_PAIRS = 0.7, 3
_MOST_SEEDED_PAIRS = 400
_STEPS = 40

# A vague seed, such as "$PERSON of the $TEAM", has no word for the attribute. It favours wordings like its
# own, so a wording that it seldom meets may still be good; and it also catches people in other roles.
_VAGUE_KINSHIP = 0.45
_VAGUE_DOUBT_POWER = 4


@dataclass(frozen=True)
class Holders:
    # For each pair.
    log_odds: Floats
    best_pattern: Integers  # the one that speaks most for it
    mentions: Integers
    seed_mentions: Integers
    # For each pattern: the chance that a pair seen once, with it alone, is real.
    precision: Floats


class HolderModel:
    """Fits the weights of the words. Each fit starts from the one before."""

    def __init__(self, evidence: Evidence, wordings: Wordings) -> None:
        self._wordings = wordings
        patterns = wordings.features.rows
        keys, row = np.unique(evidence.pair * patterns + evidence.pattern, return_inverse=True)
        self._pair, self._pattern = np.divmod(keys, patterns)
        # One sentence may give both signals, so they are not added.
        by_post = np.bincount(row, evidence.count * (evidence.signal == POST))
        count = np.maximum(by_post, np.bincount(row, evidence.count) - by_post)
        self._weight = damped(count)
        self._total = np.bincount(self._pair, self._weight)
        self._mentions = np.bincount(self._pair, count).astype(int)
        self._seed_mentions = np.bincount(self._pair, count * wordings.holds_seed[self._pattern]).astype(int)
        self._seeds, self._seed_scores = wordings.holds_seed, np.full(patterns, _SEED)
        is_vague = not wordings.names_attribute[wordings.holds_seed].all()
        self._kinship, self._doubt_power = is_vague * _VAGUE_KINSHIP, is_vague * _VAGUE_DOUBT_POWER
        # A name that goes with many entities is less likely to belong to the one that it is rarely seen with.
        busiest = self._total[best_of(evidence.value, self._total, evidence.value.max() + 1)[evidence.value]]
        self._loyalty = (self._total / busiest) ** _LOYALTY_POWER
        # A pair that comes up in several years is more than one story.
        self._persistence = _PERSISTENCE_POWER * np.log(
            np.bincount(evidence.pair, starts_run(evidence.pair, evidence.year))
        )
        self._traits = np.array(
            [np.ones(patterns), wordings.names_attribute, wordings.names_other, wordings.has_bystander]
        )
        self._prior = np.array([_ANY_PATTERN, _NAMES_ATTRIBUTE, _NAMES_OTHER, _HAS_BYSTANDER])
        sizes = [1, len(self._traits), wordings.features.size, patterns]
        self._sections = np.cumsum(sizes)[:-1]
        self._variance = np.repeat(
            [_RATE_VARIANCE, _TRAIT_VARIANCE, _WORD_VARIANCE, _PATTERN_VARIANCE], sizes
        )
        self._parameters: Floats = np.zeros(sum(sizes))

    def fit(self, clash_log_ratio: Floats) -> Holders:
        """`clash_log_ratio` says how much likelier each pair's place among known terms is if it is real."""
        other_weight = self._by_pair(~self._seeds)
        caught = self._by_pair(self._seeds) ** _CATCH_POWER
        volume = np.maximum(other_weight, 1) ** _VOLUME_POWER
        if other_weight.any():
            self._learn(caught, volume, other_weight, clash_log_ratio)
        scores = np.where(self._seeds, self._seed_scores, self._scores(self._parameters))
        scores = np.where(self._wordings.names_plainly, np.maximum(scores, _PLAIN), scores)
        # Odds are averaged, not log-odds, so that one telling pattern outweighs many that say nothing.
        odds = self._by_pair(np.exp(scores)) / self._total * self._loyalty
        best = best_of(self._pair, self._weight * np.exp(scores)[self._pattern], len(odds))
        real, stray, _, _ = _seed_likelihoods(caught, volume * odds**self._kinship, self._parameters[0])
        vetoed = self._wordings.names_other
        other_role = self._by_pair(vetoed)
        doubt = other_role / (other_role + self._by_pair(sigmoid(scores) * ~vetoed))
        catch = np.minimum(real - stray, (real - stray) * (1 - doubt) ** self._doubt_power)
        return Holders(
            log_odds=np.log(odds) + catch - _VETO * doubt + self._persistence,
            best_pattern=self._pattern[best],
            mentions=self._mentions,
            seed_mentions=self._seed_mentions,
            precision=sigmoid(scores - _VETO * vetoed),
        )

    def widen_seeds(self) -> None:
        """Let the patterns that have proved as good as the seeds catch pairs too."""
        scores, wordings = self._scores(self._parameters), self._wordings
        seeded_pairs = np.bincount(self._pattern, self._seed_mentions[self._pair] > 0)
        proved = (scores > _PROVED_LOG_ODDS) & (seeded_pairs >= _PROVED_PAIRS)
        proved &= ~self._seeds & ~wordings.names_other & ~wordings.has_bystander
        self._seeds = self._seeds | proved
        self._seed_scores = np.where(proved, np.minimum(scores, _SEED), self._seed_scores)

    def _by_pair(self, of_pattern: Floats | Flags) -> Floats:
        return np.bincount(self._pair, self._weight * of_pattern[self._pattern])

    def _scores(self, parameters: Floats) -> Floats:
        _, traits, words, own = np.split(parameters, self._sections)
        by_traits = ((self._prior + traits)[:, None] * self._traits).sum(0)
        return np.clip(by_traits + self._wordings.features.times(words) + own, -30, 30)

    def _learn(self, caught: Floats, volume: Floats, other_weight: Floats, clash: Floats) -> None:
        features = self._wordings.features
        taught, rows = other_weight > 0, ~self._seeds[self._pattern]
        pair, pattern = (np.cumsum(taught) - 1)[self._pair[rows]], self._pattern[rows]
        share = self._weight[rows] * (self._loyalty / np.maximum(other_weight, 1))[self._pair[rows]]
        # The model is never exact, so more data of the same kind must not wear the priors away.
        worth = min(1.0, _MOST_SEEDED_PAIRS / int(np.count_nonzero(caught) or 1))
        caught, volume, clash = caught[taught], volume[taught], clash[taught]

        def by_parameter(rate: float, by_pattern: Floats) -> Floats:
            by_trait = (self._traits * by_pattern).sum(1)
            return np.concatenate([[rate], by_trait, features.transposed_times(by_pattern), by_pattern])

        def objective(parameters: Floats) -> tuple[float, Floats]:
            pattern_odds = np.exp(self._scores(parameters))
            odds = np.bincount(pair, share * pattern_odds[pattern])
            real, stray, real_slope, stray_slope = _seed_likelihoods(
                caught, volume * odds**self._kinship, parameters[0]
            )
            posterior_odds = odds * np.exp(np.minimum(real - stray + clash, 200))
            posterior = posterior_odds / (1 + posterior_odds)
            likelihood = (stray + np.log((1 + posterior_odds) / (1 + odds))).sum()
            rate_slope = stray_slope + posterior * (real_slope - stray_slope)
            odds_slope = (posterior - odds / (1 + odds) + self._kinship * rate_slope) / odds
            by_pattern = np.bincount(pattern, share * odds_slope[pair], features.rows) * pattern_odds
            pull = parameters / self._variance
            loss = (pull * parameters).sum() / 2 - worth * likelihood
            return float(loss), pull - worth * by_parameter(rate_slope.sum(), by_pattern)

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


def one_in_each(log_odds: Floats, group: Integers) -> Floats:
    """The log-odds of pairs of which each group has one at most."""
    best = best_of(group, log_odds, group.max() + 1)[group]
    is_best = best == np.arange(len(group))
    rest = np.zeros(group.max() + 1)
    np.logaddexp.at(rest, group[~is_best], log_odds[~is_best])
    everyone = np.logaddexp(rest[group], log_odds[best])
    without_itself = everyone + np.log1p(-np.exp(np.minimum(log_odds - everyone, -0.5)))
    return log_odds - np.where(is_best, rest[group], without_itself)
