"""The default method: one probabilistic model of who held what on which days. docs/timeline.md states it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tfwin_kb import keys, tables
from tfwin_kb.inference.interface import Inference, NothingFoundError, Task, warn_or_raise
from tfwin_kb.inference.invariants import SIGNIFICANCE, Seen, tested_invariants
from tfwin_kb.inference.selection import Selection, select
from tfwin_kb.inference.timeline import accounts, decisions, statements
from tfwin_kb.inference.timeline.constants import (
    HIGHEST_CONFIDENCE,
    PROVEN_SHARED_RATE,
    SHARED_OFFICE_RATE,
    Constants,
)
from tfwin_kb.inference.timeline.coverage import Coverage, horizon_of, yearly_totals
from tfwin_kb.inference.timeline.decisions import Decision
from tfwin_kb.inference.timeline.evidence import Evidence, gather
from tfwin_kb.inference.timeline.fitting import Fitted, fit
from tfwin_kb.inference.wording import Says
from tfwin_kb.mapping import ONE_ENTITY_AT_A_TIME, ONE_VALUE_AT_A_TIME
from tfwin_kb.tables import IMPORT, REJECT
from tfwin_kb.time import columns
from tfwin_kb.time.spans import Span


@dataclass(frozen=True)
class Prepared:
    """All that comes before the model is fitted."""

    totals: pd.DataFrame  # of the coverage
    evidence: Evidence  # whose attributes have the invariants that are in force
    decisions: list[Decision]
    invariants: pd.DataFrame
    selection: Selection  # of the task's own observations


def infer(task: Task) -> Inference:
    prepared = prepare(task)
    if not prepared.evidence.pairs:
        return Inference(
            tables.empty(tables.TERMS), tables.empty(tables.PATTERNS), tables.empty(tables.CANDIDATES)
        )
    evidence, fitted, terms = find_terms(prepared, Constants())
    rejected = [each.pair for each in prepared.decisions if each.action == REJECT]
    return Inference(
        terms,
        accounts.list_patterns(evidence, fitted),
        accounts.list_candidates(evidence, fitted, terms, rejected),
        invariants=prepared.invariants,
        selection=prepared.selection,
    )


def prepare(task: Task) -> Prepared:
    decided, observations = decisions.relevant(task), keys.keyed(task.observations)
    if len(decided):
        observations = tables.concat([observations, decisions.placeholders(decided, task)], keys.OBSERVATIONS)
    selection = select(observations, task.attributes)
    found = np.bincount(selection.attribute, minlength=len(task.attributes))
    failures = [
        NothingFoundError.of(each, observations[tables.of_types(observations, each)])
        for number, each in enumerate(task.attributes)
        if not found[number] and not (task.decisions["attribute"] == each.name).any()
    ]
    warn_or_raise(failures, task)

    # The rows that stand for the decisions follow the observations.
    number = np.maximum(selection.row - len(task.observations), -1)
    attribute = pd.Index([each.name for each in task.attributes]).get_indexer(pd.Index(decided["attribute"]))
    is_own = np.append(attribute, -1)[number] == selection.attribute
    is_fact = np.append(decided["action"] == IMPORT, False)[number]
    totals = yearly_totals(observations) if task.totals is None else task.totals
    fact = (number + 1) * (is_fact & is_own)
    evidence, pair = gather(observations, task.attributes, selection, fact, horizon_of(totals))
    rows = decided.iloc[number[is_own]].itertuples()
    evidence, invariants = _with_invariants(evidence)
    settled = list(map(Decision.of, rows, pair[is_own].tolist()))
    return Prepared(totals, evidence, settled, invariants, selection.kept(number < 0))


def find_terms(prepared: Prepared, constants: Constants) -> tuple[Evidence, Fitted, pd.DataFrame]:
    """The evidence that counted, the fitted model, and `tables.TERMS` with each term's `pair`."""
    evidence, decided = prepared.evidence, prepared.decisions
    coverage = Coverage(prepared.totals, evidence)
    count = evidence.count * decisions.counted_rows(decided, evidence)
    evidence = replace(evidence, count=count)
    fitted = fit(evidence, coverage, decided, constants)
    # Which observations a rejected term rests on is known only once it has been found.
    if rejections := [each for each in decided if each.action == REJECT and each.year]:
        for each in rejections:
            rows, span = decisions.rows_of(evidence, each.pair), _rejected_span(each, fitted.terms)
            count[rows] *= (evidence.first[rows] > span.last) | (evidence.last[rows] < span.first)
        fitted = fit(evidence, coverage, decided, constants)

    dated = statements.state(evidence, fitted)
    undated = statements.undated(evidence, fitted, dated)
    undated = undated[~undated["pair"].isin([each.pair for each in rejections])]
    numbers = {"pair": "int64", "before": "int64", "after": "int64"}
    terms = tables.concat([dated, undated], {**tables.TERMS, **numbers})
    terms["confidence"] = np.minimum(terms["confidence"].round(4), HIGHEST_CONFIDENCE)
    terms = terms[evidence.fact[terms["pair"]] == 0].reset_index(drop=True)
    pair = terms["pair"].to_numpy()
    terms = terms.assign(**accounts.named(evidence, pair))
    for column, side in (("replaces", "before"), ("replaced_by", "after")):
        other = terms[side].fillna(-1).to_numpy("int64")
        is_known = (other >= 0) & (evidence.value[other] != evidence.value[pair])
        terms[column] = evidence.names[evidence.value[other]].where(is_known, "")
    return evidence, fitted, terms.sort_values(["pair", "first_year", "held_from"], ignore_index=True)


def _rejected_span(decision: Decision, terms: pd.DataFrame) -> Span:
    """The year that a rejection names, and the whole of its pair's terms in that year."""
    span, own = Span.of(decision.dates[0]), terms[terms["pair"] == decision.pair]
    own = own[(own["start_estimate"] <= span.last) & (own["end_estimate"] >= span.first)]
    return span | Span(int(own["start_low"].min()), int(own["end_high"].max())) if len(own) else span


def _with_invariants(evidence: Evidence) -> tuple[Evidence, pd.DataFrame]:
    """The invariants in force, and their tests on the plain sightings.

    Where a mapping states none, an entity has one value at a time unless the data say otherwise. "One ever"
    is never taken from the data, since no archive can show that a successor will not come.
    """
    rows = evidence.names_attribute & (evidence.says == Says.HOLDS) & ~evidence.is_echo & (evidence.count > 0)
    rows = np.flatnonzero(rows & ~evidence.is_joint & ~evidence.is_acting)
    pair, year = evidence.pair[rows], columns.years(evidence.middle[rows]) * evidence.is_dated[rows]
    sides = evidence.entity[pair], evidence.value[pair]
    seen = Seen(evidence.attribute[pair], *sides, year, evidence.count[rows], evidence.names, evidence.names)
    attributes, tested = [], []
    for attribute, own in zip(evidence.attributes, tested_invariants(seen, evidence.attributes), strict=True):
        tests = {each["invariant"]: each for each in own}
        if attribute.invariants is None:
            single = tests[ONE_VALUE_AT_A_TIME]
            used = [ONE_ENTITY_AT_A_TIME] * tests[ONE_ENTITY_AT_A_TIME]["holds"]
            shared_rate = PROVEN_SHARED_RATE if single["p_value"] < SIGNIFICANCE else SHARED_OFFICE_RATE
            if single["holds"] or single["violation_rate"] < shared_rate:
                used = [ONE_VALUE_AT_A_TIME]
            attribute = replace(attribute, invariants=tuple(used))
        attributes.append(attribute)
        tested += [test | {"used": attribute.obeys(name)} for name, test in tests.items()]
    return replace(evidence, attributes=attributes), pd.DataFrame(tested)
