"""How many partners an entity or a value may have, and the heaviest pairs that fit those limits."""

from typing import NamedTuple

import numpy as np

from tfwin_kb.groups import leaders
from tfwin_kb.inference.tuples import Tuples
from tfwin_kb.mapping import INVARIANTS_BY_SIDE

HIGH_QUANTILE = 0.9
WELL_SUPPORTED_QUANTILE = 0.1  # of the seed pairs' weights


class Limit(NamedTuple):
    owner: np.ndarray  # of each pair: its entity, or its value
    partners: int
    exceeding_weight: float  # a pair of this weight may exceed the limit; infinite where the limit is hard


def learn_limits(
    tuples: Tuples, seeded: np.ndarray, weight: np.ndarray, invariants: frozenset[str]
) -> list[Limit]:
    """A limit is the seed pairs' median degree, and is hard if a high quantile equals it.

    The bar for exceeding a soft limit rises with the seed pairs' weights. A fixed one would let ever more
    pairs through as patterns are added.
    """
    well_supported = float(np.quantile(weight[seeded], WELL_SUPPORTED_QUANTILE))
    limits = []
    for side, (ever, _) in INVARIANTS_BY_SIDE.items():
        owner = tuples.owners[side]
        degrees = np.bincount(owner[seeded])
        median, high = map(int, np.quantile(degrees[degrees > 0], [0.5, HIGH_QUANTILE], method="higher"))
        if ever in invariants:
            median = high = 1
        limits.append(Limit(owner, median, np.inf if high == median else well_supported))
    return limits


def keep_heaviest(weight: np.ndarray, limits: list[Limit]) -> np.ndarray:
    """Which pairs are kept when those with any weight are taken, the heaviest first, as long as they fit."""
    kept = np.zeros(len(weight), bool)
    taken = [(limit, np.zeros(limit.owner.max() + 1, "int64")) for limit in limits]
    weighty = np.flatnonzero(weight > 0)
    for pair in weighty[np.argsort(-weight[weighty], kind="stable")].tolist():
        if all(
            partners[limit.owner[pair]] < limit.partners or weight[pair] >= limit.exceeding_weight
            for limit, partners in taken
        ):
            kept[pair] = True
            for limit, partners in taken:
                partners[limit.owner[pair]] += 1
    return kept


def find_rivals(weight: np.ndarray, kept: np.ndarray, limits: list[Limit]) -> np.ndarray:
    """For each pair that would break a limit, the heaviest kept pair under that limit; otherwise -1."""
    rival, held = np.full(len(weight), -1), np.flatnonzero(kept)
    for owner, partners, exceeding_weight in limits:
        is_full = np.bincount(owner, kept) >= partners
        heaviest = np.zeros(len(is_full), "int64")
        heaviest[owner[held]] = held[leaders(owner[held], weight[held])]
        rival = np.where(is_full[owner] & ~kept & (weight < exceeding_weight), heaviest[owner], rival)
    return rival
