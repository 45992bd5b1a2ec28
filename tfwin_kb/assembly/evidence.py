"""Which observations speak for a term, and how well."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tfwin_kb import keys
from tfwin_kb.groups import sorted_runs
from tfwin_kb.inference.rows import Rows
from tfwin_kb.inference.selection import Selection, codes
from tfwin_kb.inference.timeline.evidence import spans_of
from tfwin_kb.inference.wording import Says
from tfwin_kb.mapping import Attribute
from tfwin_kb.time import columns
from tfwin_kb.time.years import spanned_years

EDGES = {"start": Says.BEGINS, "end": Says.ENDS}
_NOTICE_DAYS, LATE_DAYS = 180, 7  # a handover is reported at most so long before and after it
_KEPT = ["pattern", "signal", "year", "month", "day", "slack", "event", "count", "published", *keys.KEYS]


def weigh(
    observations: pd.DataFrame,
    attributes: Sequence[Attribute],
    chosen: Selection,
    statements: pd.DataFrame,
    patterns: pd.DataFrame,
) -> pd.DataFrame:
    """The chosen observations of the statements' pairs, each with the nearest of its pair's terms.

    Adds `term`, whose codes are the statements' places; what it `says`; the `first` and the `last` day of its
    time; the pattern's `precision` and `reliability`; and `trusted` (it names the attribute, or its pattern
    mostly names real pairs), `inside` (its time meets the term), `fits` (its time lies where its wording puts
    it) and `dates` (it reports the stated start or end).
    """
    attribute_names = pd.Index([each.name for each in attributes])
    entry, options, statement = _of_the_same_pair(chosen, attribute_names, statements)
    weighed = observations[_KEPT].take(chosen.row[entry]).reset_index(drop=True)
    (first, last), says = spans_of(weighed), chosen.says[entry]

    # The sure span decides first, as two terms' estimates may share a year.
    (sure_from, sure_until), (begins, ends) = sure_spans(statements), _likely_spans(statements)
    distance = np.maximum(
        sure_from[statement] - options.repeated(last), options.repeated(first) - sure_until[statement]
    )
    ranks = np.maximum(distance, 0) * len(statements) + statement  # of equals, the first wins
    statement = options.reduced(np.minimum, ranks) % len(statements)
    learned = _behaviour(weighed, chosen.attribute[entry], attribute_names, patterns)

    inside = (first <= ends[statement]) & (begins[statement] <= last)
    is_posted = (weighed["signal"] == "post").to_numpy()
    fits = np.select(
        [says == Says.SEEKS, is_posted & (says == Says.HELD), is_posted & (says == Says.WILL_HOLD)],
        [last <= sure_from[statement], last >= sure_until[statement], first <= sure_from[statement]],
        inside
        | (says == Says.RECALLED)
        | ((says == Says.BEGINS) & (last >= begins[statement] - _NOTICE_DAYS)),
    )
    dates = np.zeros(len(entry), bool)
    for edge, reading in EDGES.items():
        earliest, latest = (each[statement] for each in columns.spans(statements[edge]))
        is_near = (last >= earliest - _NOTICE_DAYS) & (first <= latest + LATE_DAYS)
        dates |= (says == reading) & (statements[edge] != "").to_numpy()[statement] & is_near
    is_dated = (weighed["year"] != 0).to_numpy()
    is_claim = (says != Says.OTHER) & (says != Says.SEEKS)
    return weighed.assign(
        term=pd.Categorical.from_codes(statement, pd.Index(statements["term"])),
        says=pd.Categorical.from_codes(says, pd.Index([each.name.lower() for each in Says])),
        first=first,
        last=last,
        **learned,
        trusted=is_claim & (chosen.names_attribute[entry] | (learned["precision"] >= 0.5)),
        inside=inside & is_dated,
        fits=fits | ~is_dated | (statements["held_from"] == "").to_numpy()[statement],
        dates=dates & is_dated,
    )


def _of_the_same_pair(
    chosen: Selection, attribute_names: pd.Index, statements: pd.DataFrame
) -> tuple[np.ndarray, Rows, np.ndarray]:
    """The entries whose pairs have statements, and for each a row with the places of those statements."""
    attribute = attribute_names.get_indexer(pd.Index(statements["attribute"]))
    entity, value = (chosen.names.get_indexer(pd.Index(statements[side])) for side in ("entity", "value"))
    pairs = _key(len(chosen.names), attribute, entity, value)
    order, opens = sorted_runs(pairs)
    firsts = np.flatnonzero(opens)
    wanted = _key(len(chosen.names), chosen.attribute, chosen.entity, chosen.value)
    pair = pd.Index(pairs[order[firsts]]).get_indexer(pd.Index(wanted))
    entry = np.flatnonzero(pair >= 0)
    rows = Rows(np.diff(firsts, append=len(order))[pair[entry]])
    return entry, rows, order[rows.counted_from(firsts[pair[entry]])]


def _key(size: int, attribute: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """One number for an attribute and two places among so many names. Each may be -1."""
    return (attribute.astype("int64") * (size + 1) + one) * (size + 1) + other


def sure_spans(statements: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return columns.spans(statements["held_from"])[0], columns.spans(statements["held_until"])[1]


def _likely_spans(statements: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The estimated years, cut down to the stated dates and the limits."""
    years = spanned_years(statements)
    starts = [columns.spans(statements[name])[0] for name in ("start", "start_earliest")]
    ends = [columns.spans(statements[name])[1] for name in ("end", "end_latest")]
    return (
        np.max([columns.first_days(years["first_year"]), *starts], axis=0),
        np.min([columns.last_days(years["last_year"]), *ends], axis=0),
    )


def _behaviour(
    weighed: pd.DataFrame, attribute: np.ndarray, names: pd.Index, patterns: pd.DataFrame
) -> dict[str, np.ndarray]:
    """What the method learned of each row's pattern; NaN if nothing."""
    sides = weighed["pattern"], weighed["signal"]
    size = max(len(each.cat.categories) for each in sides)
    listed = (each.cat.categories.get_indexer(pd.Index(patterns[each.name])) for each in sides)
    known, firsts = np.unique(
        _key(size, names.get_indexer(pd.Index(patterns["attribute"])), *listed), return_index=True
    )
    place = pd.Index(known).get_indexer(pd.Index(_key(size, attribute, *map(codes, sides))))
    return {
        name: np.append(patterns[name].to_numpy()[firsts], np.nan)[place]
        for name in ("precision", "reliability")
    }
