"""The tables that say why: the candidates with their reasons, and the patterns."""

from functools import cache

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.english.grammar import counted
from tfwin_kb.groups import greatest, leaders, least, numbered, ratio
from tfwin_kb.inference.timeline import learning
from tfwin_kb.inference.timeline.boundaries import keyed
from tfwin_kb.inference.timeline.constants import LEAST_CONFIDENCE
from tfwin_kb.inference.timeline.evidence import Evidence
from tfwin_kb.inference.timeline.fitting import Fitted
from tfwin_kb.inference.wording import Says
from tfwin_kb.settings import SIGNALS
from tfwin_kb.sorting import distinct
from tfwin_kb.time import columns

_BASES = {
    tables.REPORTED: "is reported",
    tables.SUCCESSION: "follows from when the office is seen to change hands",
}


def named(evidence: Evidence, pair: np.ndarray) -> dict[str, pd.Index]:
    attributes = pd.Index([each.name for each in evidence.attributes], dtype="str")
    sides = {side: evidence.names[getattr(evidence, side)[pair]] for side in ("entity", "value")}
    return {"attribute": attributes[evidence.attribute[pair]], **sides}


def list_patterns(evidence: Evidence, fitted: Fitted) -> pd.DataFrame:
    position = learning.positions(evidence, fitted.terms)
    size, count = len(evidence.source_pattern), evidence.count * evidence.is_dated
    tally = np.bincount(
        evidence.source * len(learning.POSITIONS) + position, count, size * len(learning.POSITIONS)
    )
    tally = tally.reshape(size, len(learning.POSITIONS))
    total, inside = tally.sum(axis=1), tally[:, learning.AT_START : learning.AT_END + 1].sum(axis=1)
    patterns = pd.DataFrame(
        {
            "attribute": pd.Index([each.name for each in evidence.attributes])[evidence.source_attribute],
            "pattern": evidence.patterns[evidence.source_pattern],
            "signal": pd.Index(SIGNALS)[evidence.source_signal],
            "count": np.bincount(evidence.source, evidence.count),
            "pairs": np.bincount(evidence.source[numbered(evidence.source, evidence.pair)[1]]),
            "reliability": ratio(2 * inside - total, total).round(4),
            "precision": fitted.pairs.precision.round(4),
            "timing": np.where(total > 0, np.array(learning.POSITIONS)[tally.argmax(axis=1)], ""),
        }
    )
    return patterns[patterns["count"] > 0]


def list_candidates(
    evidence: Evidence, fitted: Fitted, terms: pd.DataFrame, rejected: list[int]
) -> pd.DataFrame:
    """A row for each term, and for each other pair that was weighed. `rejected` are people's rejections."""
    titled = np.bincount(evidence.pair, evidence.count * fitted.pairs.vouches).astype("int64")
    won = terms[["attribute", "entity", "value", "first_year", "last_year"]].assign(
        score=terms["confidence"], accepted=True, reason=_why_accepted(terms, titled[terms["pair"]])
    )
    is_lost = (evidence.fact == 0) & (np.bincount(evidence.pair, evidence.count) > 0)
    is_lost[rejected] = True
    is_lost[terms["pair"]] = False
    pair = np.flatnonzero(is_lost)
    # The years are those in which it is given the title, if it ever is.
    rows = evidence.is_dated & (fitted.pairs.vouches | (titled == 0)[evidence.pair])
    year = columns.years(evidence.middle[rows])
    last = greatest(evidence.pair[rows], year, evidence.pairs, 0)
    first = np.minimum(least(evidence.pair[rows], year, evidence.pairs, 1 << 15), last)
    held = greatest(fitted.model.anchors.pair, fitted.held, evidence.pairs, 0)
    is_weighed = fitted.pairs.chance > LEAST_CONFIDENCE
    score = np.minimum(fitted.pairs.chance * np.where(is_weighed, held, 1), LEAST_CONFIDENCE)
    lost = pd.DataFrame(named(evidence, pair)).assign(
        first_year=first[pair],
        last_year=last[pair],
        score=score[pair].round(4),
        accepted=False,
        reason=_why_not(evidence, fitted, titled, rejected)[pair],
    )
    return tables.concat([won, lost], tables.CANDIDATES)


def _why_accepted(terms: pd.DataFrame, titled: np.ndarray) -> list[str]:
    facts = [terms["held_from"] != "", terms["start_basis"], terms["end_basis"], terms["ended"]]
    cells = (each.to_numpy().tolist() for each in (*facts, terms["confidence"] < 0.9))
    return list(map(cache(_reason), titled.tolist(), *cells))


def _reason(titled: int, is_dated: bool, start_basis: str, end_basis: str, ended: bool, is_weak: bool) -> str:
    parts = []
    if titled:
        when = "" if is_dated else ", but never at a time in office"
        parts.append(f"In all, the sources give this pair the title {counted(titled, 'time')}{when}.")
    bases = {"start": start_basis, "end": end_basis}
    parts += [f"The {edge} {_BASES[basis]}." for edge, basis in bases.items() if basis]
    if is_dated and not end_basis:
        parts.append("It is over, but its end is not dated." if ended else "Nothing shows that it has ended.")
    if is_weak:
        parts.append("That is little to go on, or other sources disagree, so it may be wrong.")
    return " ".join(parts)


def _why_not(evidence: Evidence, fitted: Fitted, titled: np.ndarray, rejected: list[int]) -> np.ndarray:
    pairs = fitted.pairs
    seeks = np.bincount(evidence.pair, evidence.names_attribute & (evidence.says == Says.SEEKS)) > 0
    is_anchored = np.isin(np.arange(evidence.pairs), fitted.model.anchors.pair)
    rival = _rivals(evidence, fitted)
    cases = {
        "A person rejected this term.": np.isin(np.arange(evidence.pairs), rejected),
        "The sources only have it seek the office, or suppose that it has it.": (titled == 0) & seeks,
        "No source gives it the title; it is named only in other roles.": titled == 0,
        "It is given the title too seldom, beside how often it is named in other roles.": (
            pairs.alone <= LEAST_CONFIDENCE
        ),
        "An invariant allows one such pair ever, and another is as well attested or better.": (
            pairs.chance <= LEAST_CONFIDENCE
        ),
        "The sources only look back on it or ahead to it, and never show it in office.": ~is_anchored,
    }
    otherwise = "The evidence is too thin to place a term."
    reasons = np.array([*cases, otherwise], object)[
        np.select(list(cases.values()), range(len(cases)), len(cases))
    ]
    beaten = np.flatnonzero((reasons == otherwise) & (rival >= 0))
    rivals = named(evidence, rival[beaten])
    reasons[beaten] = [
        f"It is given the title at a time when {value} ({entity}) is better attested."
        for entity, value in zip(rivals["entity"].tolist(), rivals["value"].tolist(), strict=True)
    ]
    return reasons


def _rivals(evidence: Evidence, fitted: Fitted) -> np.ndarray:
    """For each pair, the one whose term covers its likeliest anchor; or -1."""
    anchors, seat, rival = fitted.model.anchors, fitted.model.seat, np.full(evidence.pairs, -1)
    if len(fitted.terms):
        best = distinct(leaders(anchors.pair, fitted.held))
        pair, day = anchors.pair[best], anchors.day[best]
        winner, start, end = (fitted.terms[name].to_numpy() for name in ("pair", "start", "end"))
        order = np.argsort(keyed(seat[winner], start), kind="stable")
        term = order[np.searchsorted(keyed(seat[winner], start)[order], keyed(seat[pair], day), "right") - 1]
        covers = (seat[winner[term]] == seat[pair]) & (start[term] <= day) & (day <= end[term])
        rival[pair] = np.where(covers & (winner[term] != pair), winner[term], -1)
    return rival
