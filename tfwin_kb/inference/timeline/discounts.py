"""Reports that do not mean what they seem to: plans, an incumbent's oath, a former holder's death."""

import numpy as np

from tfwin_kb.groups import leaders, least
from tfwin_kb.inference.timeline.boundaries import keyed
from tfwin_kb.inference.timeline.constants import (
    DAY_SLACK,
    INCUMBENT_SHARE,
    INCUMBENT_SIGHTINGS,
    TOO_SOON_DAYS,
    Constants,
)
from tfwin_kb.inference.timeline.evidence import ANNOUNCED, POST, Evidence
from tfwin_kb.inference.wording import EVENTS, Says
from tfwin_kb.time.calendar import DAYS_IN_YEAR
from tfwin_kb.time.spans import OPEN_END


def worth_of_reports(
    evidence: Evidence, reliability: np.ndarray, vouches: np.ndarray, constants: Constants
) -> np.ndarray:
    """By row, the share of its odds that a report keeps."""
    is_plan = evidence.first > evidence.published
    is_posted = (evidence.signal == POST) & evidence.is_dated
    is_void = evidence.says == Says.BEGINS
    is_void[is_void] = _is_incumbent(evidence, np.flatnonzero(is_void), is_posted & (reliability > 0))
    is_void |= (evidence.event == EVENTS.index("dies")) & _is_former(evidence, is_posted & vouches)
    is_void |= is_plan & _is_overtaken(evidence, evidence.is_reported & ~is_plan)
    return np.where(is_plan, constants.plan_share, 1) * ~is_void


def _is_incumbent(evidence: Evidence, rows: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    """Whether the pair of each of some rows was often seen in office in the year before its time."""
    keys, year = np.sort(keyed(evidence.pair[is_seen], evidence.middle[is_seen])), round(DAYS_IN_YEAR)
    pair, first, last = evidence.pair[rows], evidence.first[rows], evidence.last[rows]
    days = first - year, first - TOO_SOON_DAYS, last, last + year
    places = [np.searchsorted(keys, keyed(pair, day)) for day in days]
    before, after = places[1] - places[0], places[3] - places[2]
    return before >= np.maximum(INCUMBENT_SIGHTINGS, INCUMBENT_SHARE * after)


def _is_former(evidence: Evidence, is_told: np.ndarray) -> np.ndarray:
    """Whether each row's pair has been called "former" before its time."""
    rows = is_told & (evidence.says == Says.HELD)
    since = least(evidence.pair[rows], evidence.last[rows], evidence.pairs, OPEN_END)
    return since[evidence.pair] < evidence.first


def _is_overtaken(evidence: Evidence, is_deed: np.ndarray) -> np.ndarray:
    """Whether each row's start or end came after its document, and at another time than the row says."""
    is_deed = is_deed & ~np.isin(evidence.event, ANNOUNCED)
    # For each row, the deed of its pair and kind that is dated latest.
    deed = leaders(evidence.pair * len(Says) + evidence.says, np.where(is_deed, evidence.first, -OPEN_END))
    first, last = evidence.first[deed] - DAY_SLACK, evidence.last[deed] + DAY_SLACK
    return is_deed[deed] & (last >= evidence.published) & ((evidence.first > last) | (evidence.last < first))
