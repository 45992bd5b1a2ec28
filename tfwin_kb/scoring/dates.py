"""What the terms state, measured date by date."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tfwin_kb.scoring import judging
from tfwin_kb.scoring.judging import SIDES, TrueTerm
from tfwin_kb.scoring.matching import Matched, check_years
from tfwin_kb.terminal import table
from tfwin_kb.time.dates import YEAR, date_or_none

SURE = 0.9  # the confidence from which a statement counts as sure
_BANDS = (0, 0.5, 0.7, 0.8, SURE, 0.95, 0.99, 1)
_JUDGEMENT = {
    "right": "bool",
    "fault": "str",
    "why": "str",
    "true_start": "str",
    "true_end": "str",
    "start_right": "boolean",
    "end_right": "boolean",
    "bounds": "int64",
    "bounds_right": "int64",
    "wrong_bounds": "str",
}


class Share(NamedTuple):
    right: int
    of: int

    @property
    def ratio(self) -> float:
        return self.right / self.of if self.of else math.nan


@dataclass(frozen=True)
class DateScores:
    """docs/evaluation.md defines the measures."""

    years: tuple[int, int]  # those that were judged
    statements: Share
    sure: Share
    dates: Share
    bounds: Share
    terms: Share  # of the true terms
    found: Share  # of the true starts and ends
    found_fine: Share  # the same, counting only dates stated to the month or the day
    undated: int  # terms of the truth's offices that have no time, and so cannot be judged
    # The judged terms, under their own index, with: right, fault, why, true_start, true_end, start_right,
    # end_right (NA unless judged), bounds and bounds_right (counts), and wrong_bounds (the columns' names).
    judged: pd.DataFrame
    missed: pd.DataFrame  # the true terms that no term meets

    @property
    def calibration(self) -> pd.DataFrame:
        """For each band of confidence that occurs: its statements, their mean confidence, the share right."""
        confidence = self.judged["confidence"].fillna(1)
        band = np.searchsorted(_BANDS[1:-1], confidence, side="right")
        rows = self.judged.assign(confidence=confidence).groupby(band)
        found = rows.agg(
            statements=("right", "size"), confidence=("confidence", "mean"), right=("right", "mean")
        )
        limits = pd.DataFrame({"low": _BANDS[:-1], "high": _BANDS[1:]})
        return limits.join(found, how="inner").reset_index(drop=True)

    def as_dict(self) -> dict[str, dict[str, float]]:
        shares = {
            "statements": self.statements,
            "sure": self.sure,
            "dates": self.dates,
            "bounds": self.bounds,
        }
        return {
            **{
                name: {"right": round(share.ratio, 3) if share.of else 0, "of": share.of}
                for name, share in shares.items()
            },
            "terms": {"count": self.terms.right, "of": self.terms.of},
            "found": {"count": self.found.right, "fine": self.found_fine.right, "of": self.found.of},
            "undated": {"count": self.undated},
        }

    def __str__(self) -> str:
        measures = {
            "statements": (self.statements, "the holder, the time and every stated date are right"),
            "sure": (self.sure, f"the same, for a confidence of {SURE} or more"),
            "dates": (self.dates, "stated starts and ends that are right"),
            "bounds": (self.bounds, "limits, and ends of the sure span, that are true"),
            "terms": (self.terms, "true terms that are in the graph"),
            "found": (
                self.found,
                f"true starts and ends stated; {self.found_fine.right:,} to the month or day",
            ),
        }
        rows = [
            (name, f"{share.ratio:.3f}" if share.of else "", f"{share.right:,} of {share.of:,}", meaning)
            for name, (share, meaning) in measures.items()
        ]
        parts = [table(["stated, {} to {}".format(*self.years), "share", "count", "meaning"], rows)]
        if self.undated:
            parts[0] += f"\nNot judged, as they have no time: {self.undated:,}"
        if self.judged["confidence"].notna().any():
            bands = [
                (f"{low:.2f} to {high:.2f}", f"{count:,}", mean, right)
                for low, high, count, mean, right in self.calibration.itertuples(index=False)
            ]
            parts.append(table(["confidence", "statements", "mean", "share right"], bands))
        return "\n\n".join(parts)


def score_dates(matched: Matched, years: tuple[int, int] | None = None) -> DateScores:
    """Judge the terms of the truth's offices that touch `years`: by default those that both sides reach."""
    check_years(years)
    terms, truth = list(matched.terms.itertuples()), list(matched.truth.itertuples())
    claimed, true_years = (list(map(judging.claimed_years, rows)) for rows in (terms, truth))
    first, last = years or _common_years(claimed, true_years)
    judge = _Judge(truth, true_years, range(first, last + 1))
    # The most confident first, so that a repeat is charged to the weaker term.
    order = np.argsort(-matched.terms["confidence"].fillna(1).to_numpy(), kind="stable")
    judgements = {place: found for place in order if (found := judge.judge(terms[place], claimed[place]))}
    places = sorted(judgements)
    columns = pd.DataFrame([judgements[place] for place in places], columns=list(_JUDGEMENT))
    columns = columns.astype(_JUDGEMENT)
    judged = matched.terms.iloc[places]
    judged = judged.assign(**{name: columns[name].array for name in _JUDGEMENT})

    sure = judged["confidence"].fillna(1) >= SURE
    dates = judged[["start_right", "end_right"]]
    asked = [term for term in judge.all_terms() if term.shared_years(judge.window)]
    true_dates = sum(judge.in_window(term, side) for term in judge.all_terms() for side in SIDES)
    missed = sorted((term for term in asked if term.row not in judge.met), key=lambda term: term.row)
    return DateScores(
        years=(first, last),
        statements=Share(int(judged["right"].sum()), len(judged)),
        sure=Share(int(judged["right"][sure].sum()), int(sure.sum())),
        dates=Share(int(dates.sum().sum()), int(dates.count().sum())),
        bounds=Share(int(judged["bounds_right"].sum()), int(judged["bounds"].sum())),
        terms=Share(len(judge.met), len(asked)),
        found=Share(len(judge.found), true_dates),
        found_fine=Share(sum(judge.found.values()), true_dates),
        undated=sum(
            not span and term.office_key in judge.mandates for term, span in zip(terms, claimed, strict=True)
        ),
        judged=judged,
        missed=matched.truth.iloc[[term.row for term in missed]].assign(
            end=pd.array([str(term.end or "") for term in missed], dtype="str")
        ),
    )


def _common_years(claimed: list[range], true: list[range]) -> tuple[int, int]:
    """From the terms' first year to the last that both they and the truth name."""
    ours, theirs = list(filter(None, claimed)), list(filter(None, true))
    if not ours or not theirs:
        return min((span[0] for span in theirs), default=0), max((span[-1] for span in theirs), default=0)
    return min(span[0] for span in ours), min(max(span[-1] for span in side) for side in (ours, theirs))


class _Judge:
    """Judges statements one by one, and remembers which true terms and dates they have met."""

    def __init__(self, truth: list[Any], true_years: list[range], window: range) -> None:
        self.window, self.last = window, window.stop - 1
        self.mandates: dict[str, dict[str, list[TrueTerm]]] = defaultdict(dict)  # by office, then value
        for place, (row, years) in enumerate(zip(truth, true_years, strict=True)):
            own = self.mandates[row.office_key].setdefault(row.value_key, [])
            if years:
                own.append(TrueTerm.of(place, row, years, self.last))
        self.terms = {
            (office, value): judging.joined(own)
            for office, by_value in self.mandates.items()
            for value, own in by_value.items()
        }
        self.names = [row.value for row in truth]
        self.met: Counter[int] = Counter()
        self.found: dict[tuple[int, str], bool] = {}  # whether the date is stated more finely than the year

    def all_terms(self) -> list[TrueTerm]:
        return [term for terms in self.terms.values() for term in terms]

    def in_window(self, term: TrueTerm, side: str) -> bool:
        date = getattr(term, side)
        return date is not None and date.year in self.window

    def judge(self, term: Any, claimed: range) -> dict[str, Any] | None:
        """None where the truth is silent: it names nobody for those years, or the value without a date."""
        years = range(max(claimed.start, self.window.start), min(claimed.stop, self.window.stop))
        office = self.mandates.get(term.office_key, {})
        mandates = office.get(term.value_key)
        if not claimed or not years or mandates == []:
            return None
        if mandates is None:
            others = [each for own in office.values() for each in own if each.shared_years(years)]
            if not others:
                return None
            instead = self.names[max(others, key=lambda each: each.shared_years(years)).row]
            stated = {side: self._date_is_right(term, side, [], None) for side in SIDES}
            return _judgement(judging.NOT_HOLDER, f"the truth has {instead} then", None, stated, {})

        true_terms = self.terms[term.office_key, term.value_key]
        nearest = max(true_terms, key=lambda each: each.shared_years(years))
        stated = {side: self._date_is_right(term, side, mandates, nearest) for side in SIDES}
        self._note_found(term, true_terms)
        limits = judging.limits_that_hold(term, nearest, self.last)
        if not nearest.shared_years(years):
            why = f"the true term is {' and '.join(map(str, true_terms))}"
            return _judgement(judging.OTHER_TIME, why, nearest, stated, limits)
        self.met[nearest.row] += 1
        # A graph may give each mandate a term of its own.
        if self.met[nearest.row] > len(mandates):
            return _judgement(judging.REPEATED, f"another term stands for {nearest}", nearest, stated, limits)
        for side, fault in zip(SIDES, (judging.WRONG_START, judging.WRONG_END), strict=True):
            if stated[side] is False:
                return _judgement(fault, f"the true term is {nearest}", nearest, stated, limits)
        return _judgement("", "", nearest, stated, limits)

    def _date_is_right(
        self, term: Any, side: str, mandates: list[TrueTerm], nearest: TrueTerm | None
    ) -> bool | None:
        return judging.date_is_right(date_or_none(getattr(term, side)), side, mandates, nearest, self.last)

    def _note_found(self, term: Any, true_terms: list[TrueTerm]) -> None:
        for side in SIDES:
            if (stated := date_or_none(getattr(term, side))) and stated.year <= self.last:
                for true in true_terms:
                    if self.in_window(true, side) and judging.agree(stated, getattr(true, side)):
                        self.found[true.row, side] = stated.precision > YEAR


def _judgement(
    fault: str, why: str, true: TrueTerm | None, stated: dict[str, bool | None], limits: dict[str, bool]
) -> dict[str, Any]:
    return {
        "right": not fault,
        "fault": fault,
        "why": why,
        "true_start": str((true and true.start) or ""),
        "true_end": str((true and true.end) or ""),
        "start_right": stated["start"],
        "end_right": stated["end"],
        "bounds": len(limits),
        "bounds_right": sum(limits.values()),
        "wrong_bounds": " ".join(name for name, holds in limits.items() if not holds),
    }
