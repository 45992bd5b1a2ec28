"""Which pairs are real: the value held the attribute at some time."""

from typing import NamedTuple

import numpy as np

from tfwin_kb.groups import least, numbered, ratio
from tfwin_kb.inference.timeline.constants import LEARNED_STEP, OTHER_ROLE_PRECISION, Constants
from tfwin_kb.inference.timeline.evidence import Evidence, damped
from tfwin_kb.inference.wording import Says
from tfwin_kb.mapping import INVARIANTS_BY_SIDE


class Pairs(NamedTuple):
    chance: np.ndarray  # by pair, that it is real
    alone: np.ndarray  # the same, before the invariants of "one ever"
    precision: np.ndarray  # by source, that a pair which it names is real
    vouches: np.ndarray  # by row: it speaks for its pair


def weigh_pairs(evidence: Evidence, constants: Constants) -> Pairs:
    """odds = (the odds of the titled rows + those of the untitled) / (1 + fame · the rows in other roles)."""
    is_claim = (evidence.says != Says.SEEKS) & (evidence.says != Says.OTHER) & ~evidence.has_other_title
    named = evidence.names_attribute & is_claim
    time = numbered(evidence.pair, evidence.first, named, is_claim)[0]
    count = evidence.count * ~evidence.is_echo
    total = np.bincount(time, count)
    amount = count * ratio(damped(total, constants), total)[time]

    def summed(by_row: np.ndarray) -> np.ndarray:
        return np.bincount(evidence.pair, amount * by_row)

    titled = constants.named_odds * summed(named)
    precision = _precision(
        evidence, _chance(titled / (1 + constants.fame * summed(~is_claim))), named, constants
    )
    # Without the title a pair is about as likely as its patterns are precise, however often they recur.
    learned, is_untitled = precision[evidence.source], is_claim & ~named & ~evidence.is_quoted
    mean = ratio(summed(is_untitled * learned), summed(is_untitled))
    untitled = (
        mean / (1 - mean) * summed(is_untitled) ** constants.recurrence * (mean >= constants.least_precision)
    )
    is_other = ~is_claim | (is_untitled & (learned < OTHER_ROLE_PRECISION))
    odds = (titled + untitled) / (1 + constants.fame * summed(is_other))
    vouches = named | (is_untitled & (learned >= constants.least_precision))
    return Pairs(_under_invariants(evidence, odds), _chance(odds), precision, vouches)


def _chance(odds: np.ndarray) -> np.ndarray:
    return odds / (1 + odds)


def _precision(evidence: Evidence, chance: np.ndarray, named: np.ndarray, constants: Constants) -> np.ndarray:
    """Capture and recapture: of a pattern's pairs, how many the attribute's own titles name, against how
    many they would if all were real. A real pair with many rows is nearly always named; a golfer is not."""
    rows = np.bincount(evidence.pair)
    # A pair is known to be real by one of its rows, so only its others show how often the titles are used.
    real_rows, real_named = (
        np.bincount(evidence.attribute, chance * np.maximum(each - 1, 0))
        for each in (rows, np.bincount(evidence.pair, named))
    )
    catch = 1 - (1 - ratio(real_named, real_rows))[evidence.attribute] ** (rows - 1)
    pattern, sources = numbered(evidence.source_attribute, evidence.source_pattern)
    uses = numbered(pattern[evidence.source], evidence.pair)[1]
    used, pair = pattern[evidence.source[uses]], evidence.pair[uses]
    caught, expected = np.bincount(used, chance[pair] * (rows[pair] > 1)), np.bincount(used, catch[pair])

    def estimate(group: np.ndarray, member: np.ndarray, prior: np.ndarray) -> np.ndarray:
        found, due = (np.bincount(group, each[member], len(prior)) for each in (caught, expected))
        return np.minimum((found + constants.pattern_prior * prior) / (due + constants.pattern_prior), 1)

    # A rare pattern is taken to be as good as its worst word, and a rare word as good as all patterns.
    attribute, each_pattern = evidence.source_attribute[sources], np.arange(len(sources))
    overall = estimate(attribute, each_pattern, np.zeros(len(evidence.attributes)))
    member, word = evidence.words_of(evidence.source_pattern[sources])
    word, firsts = numbered(attribute[member], word)
    by_word = estimate(word, member, overall[attribute[member[firsts]]])
    learned = estimate(each_pattern, each_pattern, least(member, by_word[word], len(sources), 1))
    titled = ratio(np.bincount(used, chance[pair] * named[uses]), np.bincount(used))
    rounded = np.round(learned / LEARNED_STEP) * LEARNED_STEP
    return np.minimum(np.maximum(rounded, titled), 1 - LEARNED_STEP / 2)[pattern]


def _under_invariants(evidence: Evidence, odds: np.ndarray) -> np.ndarray:
    """Under "one ever", the pairs of one entity, or of one value, share one chance between them."""
    chance = _chance(odds)
    for side, (ever, _) in INVARIANTS_BY_SIDE.items():
        obeys = np.array([each.obeys(ever) for each in evidence.attributes])[evidence.attribute]
        group = numbered(evidence.attribute, getattr(evidence, side))[0]
        # The odds are squared, so that a stray pair takes little from a well attested one.
        share = ratio(odds**2, np.bincount(group, odds**2)[group])
        chance = np.where(obeys, chance * share, chance)
    return chance
