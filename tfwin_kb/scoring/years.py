"""What the terms estimate, measured year by year as in the TFWIN paper."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from tfwin_kb.mapping import Attribute
from tfwin_kb.scoring.matching import Matched, check_years
from tfwin_kb.tables import is_among
from tfwin_kb.terminal import table
from tfwin_kb.time.years import each_year, held_years, spanned_years

WRONG_HOLDER, OUTSIDE_TERM, MISSED = "wrong holder", "outside the term", "missed"
UNLISTED = "not in the truth"  # all that can be said of a pair without years
_PAIR = ["office_key", "value_key"]
_NAMES = ["attribute", "entity", "value"]
_COUNTS = ["our_years", "right_years", "true_years", "found_years"]
_ERROR_COLUMNS = ["error", *_NAMES, "first_year", "last_year", "confidence", "instead"]


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: int, judged: int, found: int, true: int) -> Self:
        precision, recall = right / max(judged, 1), found / max(true, 1)
        return cls(precision, recall, 2 * precision * recall / (precision + recall or 1))


@dataclass(frozen=True)
class YearScores:
    """The measures by year are None, and their tables are empty, where either side has no dates."""

    paper: Scores | None  # a year is judged only where the truth names a value for it
    strict: Scores | None  # and also wherever it is given to a value that the truth lists
    holders: Scores  # pairs of entity and value, whatever their years
    auc: float | None  # the area under `curve`
    curve: pd.DataFrame  # confidence, precision, recall, f1: the paper's measure down to each confidence
    errors: pd.DataFrame  # error, attribute, entity, value, first_year, last_year, confidence, instead
    by_year: pd.DataFrame  # attribute, year, the four counts of years, and the paper's measure

    @property
    def by_attribute(self) -> pd.DataFrame:
        return _with_ratios(self.by_year.groupby("attribute", as_index=False)[_COUNTS].sum())

    def __str__(self) -> str:
        measures = {"paper": self.paper, "strict": self.strict, "holders": self.holders}
        rows = [[name, *map("{:.3f}".format, scores)] for name, scores in measures.items() if scores]
        notes = [] if self.auc is None else [f"AUC {self.auc:.3f} (paper measure, by falling confidence)"]
        notes.append("The holders measure ignores years, and assumes that the truth lists every holder.")
        return "\n".join([table(["estimated, by year", "precision", "recall", "F1"], rows), *notes])


def score_years(
    matched: Matched,
    attributes: Iterable[Attribute],
    years: tuple[int, int] | None = None,
    shared_handover: bool = False,
) -> YearScores:
    """Score the estimates within `years`, which by default stop at the truth's last.

    A term's handover year goes to the successor, and the truth counts as given. `shared_handover` is for a
    truth with real dates, which is silent on much: such a year is then asked of the successor and is right
    for either value; acting terms, and years beyond those of the attribute's terms, are not asked for; and
    where values may stand side by side, only those that the truth lists are judged.
    """
    check_years(years)
    attributes = list(attributes)
    terms, truth = matched.terms.reset_index(drop=True), matched.truth.reset_index(drop=True)
    held = terms.assign(**held_years(terms, attributes))
    held = held[held["first_year"] <= held["last_year"]]
    truth = truth.assign(**spanned_years(truth))
    our_pairs, true_pairs = _each_once(held, _PAIR), _each_once(truth, _PAIR)
    is_true, is_found = is_among(our_pairs, true_pairs, _PAIR), is_among(true_pairs, our_pairs, _PAIR)
    holders = Scores.of(int(is_true.sum()), len(our_pairs), int(is_found.sum()), len(true_pairs))
    if not truth["first_year"].any() or (len(held) and not held["first_year"].any()):
        nothing = _by_year(held.head(0), 0, 0).assign(right=False, found=False)
        faults = _errors({UNLISTED: our_pairs[~is_true], MISSED: true_pairs[~is_found]})
        return YearScores(None, None, holders, None, _curve(nothing, 1), faults, _count(nothing, nothing))

    first, last = years or (1, int(truth["last_year"].max()))
    if not shared_handover:  # such a truth brings its own estimate of how long an open term has run
        is_open = (truth["start"] != "") & (truth["end"] == "") & (truth["end_earliest"] == "")
        truth["last_year"] = truth["last_year"].mask(is_open & ~truth["ended"], last)
    # Only the truth can say that two spellings are one value; otherwise they are two wrong statements.
    is_named = is_among(held, true_pairs, _PAIR) | shared_handover
    ours = _by_year(held.assign(value_key=held["value_key"].where(is_named, held["value"])), first, last)
    true = asked = _by_year(truth, first, last)
    covered = is_among(ours, true, ["office_key", "year"])
    listed = is_among(ours, truth[truth["first_year"] != 0], _PAIR)
    ours["right"], offered = is_among(ours, true, [*_PAIR, "year"]), ours
    if shared_handover:
        offered = _by_year(terms.assign(**spanned_years(terms)), first, last)
        asked = _asked(truth[~truth["acting"]], offered, attributes, first, last)
        exclusive = ours["attribute"].isin([each.name for each in attributes if each.is_exclusive])
        covered = np.where(exclusive, covered, listed)
    asked = asked.assign(found=is_among(asked, offered, [*_PAIR, "year"]))

    right, found = int(ours["right"].sum()), int(asked["found"].sum())
    curve = _curve(ours[covered], len(asked))
    errors = {
        WRONG_HOLDER: _runs(ours[covered & ~listed], true),
        OUTSIDE_TERM: _runs(ours[listed & ~ours["right"]], true),
        MISSED: _runs(asked[~asked["found"]], ours).assign(confidence=np.nan),
    }
    return YearScores(
        paper=Scores.of(right, int(covered.sum()), found, len(asked)),
        strict=Scores.of(right, int((covered | listed).sum()), found, len(asked)),
        holders=holders,
        # As in the authors' script, the curve sets out from a precision of 1.
        auc=float(np.trapezoid([1, *curve["precision"]], [0, *curve["recall"]])),
        curve=curve,
        errors=_errors(errors),
        by_year=_count(ours[covered], asked),
    )


def _asked(
    truth: pd.DataFrame, ours: pd.DataFrame, attributes: list[Attribute], first: int, last: int
) -> pd.DataFrame:
    """The true years, a handover's under the successor, within the years of each attribute's terms."""
    by_key = truth.assign(entity=truth["office_key"], value=truth["value_key"])
    asked = _by_year(truth.assign(**held_years(by_key, attributes)), first, last)
    era = ours.groupby("attribute")["year"].agg(["min", "max"]).reindex(asked["attribute"])
    return asked[asked["year"].between(era["min"].to_numpy(), era["max"].to_numpy())]


def _each_once(rows: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The most confident row of each key, in the keys' order."""
    order = {**dict.fromkeys(key, True), "confidence": False, "entity": True, "value": True}
    ordered = rows.sort_values(list(order), ascending=list(order.values()))
    return ordered.drop_duplicates(key, ignore_index=True)


def _by_year(terms: pd.DataFrame, first: int, last: int) -> pd.DataFrame:
    """A row for each year that each pair holds, from `first` to `last`."""
    terms = terms[terms["last_year"] != 0]
    row, year = each_year(terms["first_year"].clip(lower=first), terms["last_year"].clip(upper=last))
    rows = terms[[*_PAIR, *_NAMES, "confidence"]].iloc[row]
    return _each_once(rows.assign(year=year), [*_PAIR, "year"])


def _count(judged: pd.DataFrame, asked: pd.DataFrame) -> pd.DataFrame:
    key = ["attribute", "year"]
    ours = judged.groupby(key).agg(our_years=("right", "size"), right_years=("right", "sum"))
    true = asked.groupby(key).agg(true_years=("found", "size"), found_years=("found", "sum"))
    return _with_ratios(ours.join(true, how="outer").fillna(0).astype("int64").reset_index())


def _with_ratios(counts: pd.DataFrame) -> pd.DataFrame:
    precision = counts["right_years"] / counts["our_years"]
    recall = counts["found_years"] / counts["true_years"]
    harmonic = (2 * precision * recall / (precision + recall)).mask(precision + recall == 0, 0)
    return counts.assign(precision=precision, recall=recall, f1=harmonic)


def _curve(judged: pd.DataFrame, true_years: int) -> pd.DataFrame:
    # A fact that states no confidence is simply asserted.
    levels = judged["right"].groupby(judged["confidence"].fillna(1)).agg(["sum", "size"])[::-1].cumsum()
    points = [
        (level, *Scores.of(right, count, min(right, true_years), true_years))
        for level, right, count in levels.itertuples()
    ]
    return pd.DataFrame(points, columns=["confidence", *Scores._fields], dtype="float64")


def _runs(years: pd.DataFrame, other_side: pd.DataFrame) -> pd.DataFrame:
    """Consecutive years of a pair as one row, with a value that the other side has `instead`."""
    theirs = other_side.drop_duplicates(["office_key", "year"])[["office_key", "year", "value"]]
    years = years.merge(theirs.rename(columns={"value": "instead"}), how="left").fillna({"instead": ""})
    same = [*_PAIR, "instead"]
    continues = (years[same] == years[same].shift()).all(axis=1) & (years["year"].diff() == 1)
    return years.groupby((~continues).cumsum()).agg(
        **{name: (name, "first") for name in (*_NAMES, "instead")},
        first_year=("year", "min"),
        last_year=("year", "max"),
        confidence=("confidence", "max"),
    )


def _errors(by_kind: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """One table, with the longest errors of each kind first."""
    parts = [
        rows.assign(error=kind, shortness=rows["first_year"] - rows["last_year"])
        .sort_values("shortness", kind="stable")
        .reindex(columns=_ERROR_COLUMNS, fill_value="")
        for kind, rows in by_kind.items()
    ]
    return pd.concat(parts, ignore_index=True)
