"""Terms scored against a table of true ones, year by year."""

import logging
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import fold
from tfwin_kb.tables import is_among
from tfwin_kb.terminal import table
from tfwin_kb.time.years import each_year, held_years, spanned_years

_log = logging.getLogger(__name__)

WRONG_HOLDER, OUTSIDE_TERM, MISSED = "wrong holder", "outside the term", "missed"
UNLISTED = "not in the truth"  # all that can be said of a pair without years
_PAIR = ["entity_key", "value_key"]
_ERRORS_SHOWN = 10  # of each kind


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right: int, judged: int, true: int) -> Self:
        return cls(right / max(judged, 1), right / max(true, 1), 2 * right / max(judged + true, 1))


@dataclass(frozen=True)
class Evaluation:
    """The measures by year are None, and their curve is empty, where either side has no dates."""

    paper: Scores | None  # a year is judged only where the truth names a holder for it
    strict: Scores | None  # and also wherever it is given to a holder that the truth lists
    holders: Scores  # pairs of entity and value, whatever their years
    auc: float | None  # the area under `curve`
    curve: pd.DataFrame  # confidence, precision, recall, f1: the paper's measure down to each confidence
    errors: pd.DataFrame  # error, entity, value, first_year, last_year, confidence, instead

    def __str__(self) -> str:
        measures = {"paper": self.paper, "strict": self.strict, "holders": self.holders}
        rows = [[name, *map("{:.3f}".format, scores)] for name, scores in measures.items() if scores]
        notes = [] if self.auc is None else [f"AUC {self.auc:.3f} (paper measure, by falling confidence)"]
        notes.append("The holders measure ignores years, and assumes that the truth lists every holder.")
        parts = [table(["measure", "precision", "recall", "F1"], rows), "\n".join(notes)]
        for kind, errors in self.errors.groupby("error", sort=False):
            shown = (
                errors.head(_ERRORS_SHOWN)
                .drop(columns="error")
                .replace({"first_year": 0, "last_year": 0}, "")
            )
            shown = shown.loc[:, (shown.notna() & (shown != "")).any()]
            listing = table(list(shown.columns), shown.itertuples(index=False), indent="  ")
            more = f"\n  and {len(errors) - len(shown):,} more" if len(errors) > len(shown) else ""
            parts.append(f"{str(kind).capitalize()}: {len(errors):,}\n{listing}{more}")
        return "\n\n".join(parts)


def evaluate(
    terms: pd.DataFrame, truth: pd.DataFrame, attribute: Attribute, years: tuple[int, int] | None = None
) -> Evaluation:
    """Score one attribute's terms, within `years` if given. Both tables are `tables.TERMS`.

    As in TFWIN's format, a term's handover year goes to the successor. The truth counts as given.
    """
    if not len(truth):
        raise TfwinError(f"the truth table has no term for the attribute {attribute.name}")
    if years and years[0] > years[1]:
        raise TfwinError(f"the first year, {years[0]}, is after the last, {years[1]}")
    found = _keyed(terms.assign(**held_years(terms.assign(attribute=attribute.name), [attribute])))
    found = found[found["first_year"] <= found["last_year"]]
    true = _keyed(truth.assign(**spanned_years(truth)))
    if len(found) and not found["entity_key"].isin(true["entity_key"]).any():
        _log.warning(
            "The truth table names none of the entities: it has %r where the terms have %r",
            *(true["entity"].iloc[0], found["entity"].iloc[0]),
        )
    found_pairs, true_pairs = _each_once(found, _PAIR), _each_once(true, _PAIR)
    is_true, is_found = is_among(found_pairs, true_pairs, _PAIR), is_among(true_pairs, found_pairs, _PAIR)
    holders = Scores.of(int(is_true.sum()), len(found_pairs), len(true_pairs))
    if not true["first_year"].any() or (len(found) and not found["first_year"].any()):
        errors = _errors({UNLISTED: found_pairs[~is_true], MISSED: true_pairs[~is_found]})
        return Evaluation(None, None, holders, None, _curve(found.head(0).assign(right=False), 1), errors)

    first, last = years or (1, int(true["last_year"].max()))
    # A true term with a start and no sign of an end still runs.
    still_runs = (true["start"] != "") & (true["end"] == "") & (true["end_earliest"] == "")
    true_years = _by_year(true.assign(last_year=true["last_year"].mask(still_runs, last)), first, last)
    if not len(true_years):
        raise TfwinError(f"the truth table has no term in the years {first} to {last}")
    # Only the truth can say that two spellings are one holder; otherwise they are two wrong statements.
    value_key = found["value_key"].where(is_among(found, true_pairs, _PAIR), found["value"])
    found_years = _by_year(found.assign(value_key=value_key), first, last)
    right = is_among(found_years, true_years, [*_PAIR, "year"])
    covered = is_among(found_years, true_years, ["entity_key", "year"])
    listed = is_among(found_years, true[true["first_year"] > 0], _PAIR)
    missed = ~is_among(true_years, found_years, [*_PAIR, "year"])
    curve = _curve(found_years.assign(right=right)[covered], len(true_years))
    errors = _errors(
        {
            WRONG_HOLDER: _runs(found_years[covered & ~listed], true_years),
            OUTSIDE_TERM: _runs(found_years[listed & ~right], true_years),
            MISSED: _runs(true_years[missed], found_years).assign(confidence=np.nan),
        }
    )
    return Evaluation(
        paper=Scores.of(int(right.sum()), int(covered.sum()), len(true_years)),
        strict=Scores.of(int(right.sum()), int((covered | listed).sum()), len(true_years)),
        holders=holders,
        # As in the authors' script, the curve sets out from a precision of 1.
        auc=float(np.trapezoid([1, *curve["precision"]], [0, *curve["recall"]])),
        curve=curve,
        errors=errors,
    )


def _keyed(terms: pd.DataFrame) -> pd.DataFrame:
    keys = {
        f"{side}_key": terms[side]
        .map({name: fold(name) or name for name in terms[side].unique()})
        .astype("str")
        for side in ("entity", "value")
    }
    return terms.assign(**keys).reset_index(drop=True)


def _each_once(rows: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The most confident row of each key, in the keys' order."""
    order = {**dict.fromkeys(key, True), "confidence": False, "entity": True, "value": True}
    return rows.sort_values(list(order), ascending=list(order.values())).drop_duplicates(
        key, ignore_index=True
    )


def _by_year(terms: pd.DataFrame, first: int, last: int) -> pd.DataFrame:
    """A row for each year that each pair holds, from `first` to `last`."""
    row, year = each_year(terms["first_year"].clip(lower=first), terms["last_year"].clip(upper=last))
    rows = terms[[*_PAIR, "entity", "value", "confidence"]].iloc[row]
    return _each_once(rows.assign(year=year), [*_PAIR, "year"])


def _curve(judged: pd.DataFrame, true_years: int) -> pd.DataFrame:
    # A fact that states no confidence is simply asserted.
    levels = judged["right"].groupby(judged["confidence"].fillna(1)).agg(["sum", "size"])[::-1].cumsum()
    points = [(level, *Scores.of(right, count, true_years)) for level, right, count in levels.itertuples()]
    return pd.DataFrame(points, columns=["confidence", *Scores._fields], dtype="float64")


def _runs(years: pd.DataFrame, other_side: pd.DataFrame) -> pd.DataFrame:
    """Consecutive years of a pair as one row, with a holder whom the other side has `instead`."""
    theirs = other_side.drop_duplicates(["entity_key", "year"])[["entity_key", "year", "value"]]
    years = years.merge(theirs.rename(columns={"value": "instead"}), how="left").fillna({"instead": ""})
    same = [*_PAIR, "instead"]
    continues = (years[same] == years[same].shift()).all(axis=1) & (years["year"].diff() == 1)
    return years.groupby((~continues).cumsum()).agg(
        entity=("entity", "first"),
        value=("value", "first"),
        first_year=("year", "min"),
        last_year=("year", "max"),
        confidence=("confidence", "max"),
        instead=("instead", "first"),
    )


def _errors(by_kind: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """One table, with the longest errors of each kind first."""
    columns = ["error", "entity", "value", "first_year", "last_year", "confidence", "instead"]
    parts = [
        rows.assign(error=kind, shortness=rows["first_year"] - rows["last_year"])
        .sort_values("shortness", kind="stable")
        .reindex(columns=columns, fill_value="")
        for kind, rows in by_kind.items()
    ]
    return pd.concat(parts, ignore_index=True)
