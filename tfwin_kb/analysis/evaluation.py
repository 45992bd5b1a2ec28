"""A knowledge base scored against a table of true terms."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from tfwin_kb import scoring
from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.scoring.matching import meant_attributes
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.terminal import table

_log = logging.getLogger(__name__)

_ERRORS_SHOWN = 10  # of each kind
_STATEMENT = ["attribute", "entity", "value", "start", "end", "confidence"]
_JUDGEMENT = ["right", "fault", "why", "true_start", "true_end", "start_right", "end_right", "wrong_bounds"]


@dataclass(frozen=True)
class Evaluation(scoring.YearScores):
    """The measures by year, and in `stated` those of the stated dates (None where a side has no dates)."""

    stated: scoring.DateScores | None

    @property
    def statements(self) -> pd.DataFrame:
        """Each judged statement, with whether it is right and why not."""
        columns = [*_STATEMENT, *_JUDGEMENT]
        return self.stated.judged[columns] if self.stated else pd.DataFrame(columns=columns)

    def __str__(self) -> str:
        parts = [str(self.stated)] if self.stated else []
        parts.append(super().__str__())
        if len(each := self.by_attribute) > 1:
            rows = each[["attribute", "precision", "recall", "f1"]].itertuples(index=False)
            parts.append(table(["paper measure", "precision", "recall", "F1"], rows))
        return "\n\n".join([*parts, *self._listings(several=len(each) > 1)])

    def _listings(self, several: bool) -> Iterator[str]:
        wrong = self.statements[~self.statements["right"].astype(bool)]
        wrong = wrong.sort_values("confidence", ascending=False, kind="stable")[[*_STATEMENT, "fault", "why"]]
        kinds = {"wrong statements": wrong}
        for kind, errors in self.errors.groupby("error", sort=False):
            kinds[str(kind)] = errors.drop(columns="error").replace({"first_year": 0, "last_year": 0}, "")
        for kind, errors in kinds.items():
            if len(errors):
                shown = errors.head(_ERRORS_SHOWN).drop(columns=[] if several else "attribute")
                shown = shown.loc[:, (shown.notna() & (shown != "")).any()]
                listing = table(list(shown.columns), shown.itertuples(index=False), indent="  ")
                more = f"\n  and {len(errors) - len(shown):,} more" if len(errors) > len(shown) else ""
                yield f"{kind.capitalize()}: {len(errors):,}\n{listing}{more}"


def evaluate_snapshot(
    snapshot: Snapshot,
    truth: str | Path | pd.DataFrame,
    attribute: str | None = None,
    years: tuple[int, int] | None = None,
    aliases: str | Path | Mapping[str, str] | None = None,
    exact_names: bool = False,
) -> Evaluation:
    """Score one attribute, or all that the truth has. `aliases` is a table of `alias` and `entity`."""
    from tfwin_kb.inputs import read_facts
    from tfwin_kb.inputs.table import read_rows

    if isinstance(aliases, str | Path):
        rows = read_rows(aliases, {"alias": ["spelling"], "entity": ["name"]}, ["alias", "entity"])
        aliases = dict(zip(rows["alias"], rows["entity"], strict=True))
    attributes = [snapshot.attributes[attribute]] if attribute else list(snapshot.attributes.values())
    terms = snapshot.table("terms")
    terms = terms[terms["attribute"].isin([each.name for each in attributes])]
    return evaluate(terms, read_facts(truth), attributes, years, aliases, exact_names)


def evaluate(
    terms: pd.DataFrame,
    truth: pd.DataFrame,
    attributes: Attribute | Iterable[Attribute],
    years: tuple[int, int] | None = None,
    aliases: Mapping[str, str] | None = None,
    exact_names: bool = False,
) -> Evaluation:
    """Score terms within `years`. Both tables are `tables.TERMS`. A lone attribute need not be named."""
    attributes = [attributes] if isinstance(attributes, Attribute) else list(attributes)
    if len(attributes) == 1:
        terms = terms.assign(attribute=attributes[0].name)
    truth = _of_attributes(truth, [each.name for each in attributes])
    matched = scoring.Matched.by_name(terms, truth, aliases, attributes, exact_names)
    if len(matched.terms) and not matched.terms["office_key"].isin(matched.truth["office_key"]).any():
        _log.warning(
            "The truth table names none of the entities: it has %r where the terms have %r",
            *(truth["entity"].iloc[0], matched.terms["entity"].iloc[0]),
        )
    by_year = scoring.score_years(matched, attributes, years)
    if years and by_year.paper and not by_year.by_year["true_years"].any():
        raise TfwinError("the truth table has no term in the years {} to {}".format(*years))
    return Evaluation(**vars(by_year), stated=by_year.paper and scoring.score_dates(matched, years))


def _of_attributes(truth: pd.DataFrame, attributes: list[str]) -> pd.DataFrame:
    """The true terms that can be asked of these attributes."""
    listed = joined(abridged(attributes, 8), "or")
    if len(attributes) > 1 and (truth["attribute"] == "").any():
        raise TfwinError(
            f"the truth table does not name the attribute of every term; choose {listed} with --attribute"
        )
    cells = [cell for cell in truth["attribute"].unique() if meant_attributes(cell, attributes)]
    if not cells:
        raise TfwinError(f"the truth table has no term for the attribute {listed}")
    if others := sorted(set(truth["attribute"].unique()) - set(cells)):
        _log.info("Left out: the truth's terms of %s", joined(abridged(others, 8)))
    return truth[truth["attribute"].isin(cells)]
