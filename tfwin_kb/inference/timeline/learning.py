"""What the terms found so far teach: when each pattern is used, and how long terms last."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tfwin_kb.groups import numbered, ratio, starts_run
from tfwin_kb.inference.timeline.boundaries import keyed
from tfwin_kb.inference.timeline.constants import LEARNED_STEP, LEAST_LEAN, NEAR_DAYS, Constants
from tfwin_kb.inference.timeline.discounts import worth_of_reports
from tfwin_kb.inference.timeline.evidence import POST, Evidence, damped
from tfwin_kb.inference.timeline.presence import Anchors
from tfwin_kb.inference.wording import EVENTS, LASTING, Says

POSITIONS = ("before", "start", "inside", "end", "after", "unrelated")
BEFORE, AT_START, INSIDE, AT_END, AFTER, UNRELATED = range(len(POSITIONS))
_LENGTHS = 2 ** (np.arange(-6, 11) / 2)  # the lengths that can be learned, as multiples of the usual one


class Lessons(NamedTuple):
    reliability: np.ndarray  # by row, from -1 to 1: how far it shows its pair in office at its time
    event: np.ndarray  # by row
    telling: np.ndarray  # by row, from 0 to 1: how far it is a report of that event
    length: np.ndarray  # by attribute, in days


def first_lessons(evidence: Evidence, vouches: np.ndarray, constants: Constants) -> Lessons:
    """What the wording alone says."""
    says = evidence.says
    posted = np.select(
        [says == Says.HOLDS, np.isin(says, [Says.HELD, Says.WILL_HOLD, Says.SEEKS])], [1, -1], 0
    )
    tagged = np.select([says == Says.HOLDS, (says == Says.HELD) | (says == Says.RECALLED)], [1, 0.5], 0)

    reliability = np.where(evidence.signal == POST, posted, tagged * constants.tag_reliability)
    reliability *= vouches | (evidence.names_attribute & (reliability < 0))
    is_cued = ~evidence.is_reported & (evidence.signal != POST)
    telling = np.where(is_cued, constants.cue_share, 1) * (
        vouches | (evidence.event == EVENTS.index(LASTING))
    )
    telling *= worth_of_reports(evidence, reliability, vouches, constants)
    return Lessons(
        reliability, evidence.event, telling, np.full(len(evidence.attributes), constants.length_days)
    )


def positions(evidence: Evidence, terms: pd.DataFrame) -> np.ndarray:
    """Where each row's time lies, in or beside its pair's nearest term. Terms are sorted by pair and time."""
    if not len(terms):
        return np.full(len(evidence.pair), UNRELATED)
    pair, start, end = (terms[name].to_numpy() for name in ("pair", "start", "end"))
    first, last = evidence.first, evidence.last
    following = np.searchsorted(keyed(pair, end), keyed(evidence.pair, first))
    own = np.minimum(following, len(pair) - 1)
    own = np.where(pair[own] == evidence.pair, own, np.maximum(following - 1, 0))
    start, end = start[own], end[own]
    margin = np.where(last - first < NEAR_DAYS, NEAR_DAYS, 0)
    at_start, at_end = ((first - margin <= each) & (each <= last + margin) for each in (start, end))
    cases = {
        UNRELATED: (pair[own] != evidence.pair) | ~evidence.is_dated,
        BEFORE: last < start,
        AFTER: first > end,
        AT_START: at_start & ~at_end,
        AT_END: at_end & ~at_start,
    }
    return np.select(list(cases.values()), list(cases), INSIDE)


def learn_timing(evidence: Evidence, position: np.ndarray, first: Lessons, constants: Constants) -> Lessons:
    """TFWIN's reliability, r = Σ ±vote / Σ vote, with the wording as its prior.

    Each pair has one vote for each source, less the share of its term that rests on that source alone.
    """
    rows = np.flatnonzero((position != UNRELATED) & ~evidence.is_echo)
    pair, source, count = (
        evidence.pair[rows],
        evidence.source[rows],
        damped(evidence.count, constants)[rows],
    )
    use = numbered(source, pair)[0]
    support = count * np.maximum(first.reliability[rows], 0)
    independent = 1 - ratio(np.bincount(use, support)[use], np.bincount(pair, support)[pair])
    vote = independent * ratio(count, np.bincount(use, count)[use])
    size = len(evidence.source_pattern)
    tally = np.bincount(source * len(POSITIONS) + position[rows], vote, size * len(POSITIONS)).reshape(
        size, -1
    )
    votes, prior = tally.sum(axis=1), constants.pattern_prior
    member, word = evidence.words_of(evidence.source_pattern)
    word = numbered(evidence.source_attribute[member], evidence.source_signal[member], word)[0]

    def learned(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """By row: what the wording gives, moved by what the source's words, and then the source, show."""
        surplus = observed - np.bincount(source, vote * expected[rows], size)
        by_word = np.bincount(word, surplus[member]) / (np.bincount(word, votes[member]) + prior)
        by_words = ratio(np.bincount(member, by_word[word], size), np.bincount(member, minlength=size) ** 0.5)
        shift = (surplus + prior * by_words) / (votes + prior)
        return np.clip(expected + np.round(shift / LEARNED_STEP)[evidence.source] * LEARNED_STEP, -1, 1)

    reliability = learned(votes - 2 * tally[:, [BEFORE, AFTER]].sum(axis=1), first.reliability)
    # Another office can only speak against a term.
    reliability = np.where(evidence.says == Says.OTHER, np.minimum(reliability, 0), reliability)
    lean = learned(tally[:, AT_START] - tally[:, AT_END], np.zeros(len(evidence.pair)))
    # A title at its document's date means what it says, and so does what a reader found in a sentence.
    is_settled = (evidence.names_attribute & (evidence.signal == POST)) | evidence.is_reported
    marks_edge = ~is_settled & ~evidence.is_quoted & (np.abs(lean) > LEAST_LEAN) & (first.event == 0)
    edge = np.where(lean > 0, EVENTS.index("takes_office"), EVENTS.index("leaves"))
    return first._replace(
        reliability=np.where(is_settled, first.reliability, reliability),
        event=np.where(marks_edge, edge, first.event),
        telling=np.where(marks_edge, np.abs(lean) * constants.cue_share, first.telling),
    )


def learn_lengths(
    evidence: Evidence, held: Anchors, seat: np.ndarray, is_shared: np.ndarray, constants: Constants
) -> np.ndarray:
    """Each attribute's mean length of term, from how often two anchors of a seat, so many days apart, have
    the same pair. That needs no boundary and no full list of holders, and a seat seen once plays no part."""
    order = np.lexsort((held.pair, held.day, seat[held.pair]))
    pair, day = held.pair[order], held.day[order]
    later = np.flatnonzero(~starts_run(seat[pair]) & is_shared[pair])
    hazards = np.maximum(day[later] - day[later - 1], 1)[:, None] / (constants.length_days * _LENGTHS)
    fits = np.where((pair[later] == pair[later - 1])[:, None], -hazards, np.log(-np.expm1(-hazards)))
    total = np.tile(-(np.log(_LENGTHS) ** 2), (len(evidence.attributes), 1))
    np.add.at(total, evidence.attribute[pair[later]], fits)
    return constants.length_days * _LENGTHS[total.argmax(axis=1)]
