"""The default method: who held what and when, learned together with what each pattern means."""

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.inference.boundaries import refine
from tfwin_kb.inference.interface import Inference, Problem
from tfwin_kb.inference.spellings import merge_spellings
from tfwin_kb.inference.timeline.arrays import Integers, sigmoid
from tfwin_kb.inference.timeline.candidates import list_candidates
from tfwin_kb.inference.timeline.evidence import gather_evidence
from tfwin_kb.inference.timeline.fitting import fit
from tfwin_kb.inference.timeline.reliability import list_patterns
from tfwin_kb.inference.timeline.terms import LEAST_CONFIDENCE, rounded, spell_dates
from tfwin_kb.inference.timeline.wording import read_wordings
from tfwin_kb.mapping import INVARIANTS_BY_SIDE

_TRUSTED_PRECISION = 0.5  # of a pattern whose months and days are believed


def infer(problem: Problem) -> Inference:
    observations = problem.observations
    entities, values, patterns = (
        observations[name].cat.categories for name in ("entity", "value", "pattern")
    )
    holder = merge_spellings(observations)
    wordings = read_wordings(patterns.tolist(), problem.attribute)
    evidence = gather_evidence(observations, holder, wordings)
    fitted = fit(evidence, wordings, problem.invariants)

    pairs = pd.DataFrame({"entity": entities[evidence.entity], "value": values[evidence.value]})
    chance = sigmoid(fitted.log_odds)
    undated = (chance > LEAST_CONFIDENCE) & (np.bincount(evidence.pair, evidence.year != 0) == 0)
    dated = pairs.iloc[fitted.terms["pair"]].assign(
        **spell_dates(fitted.terms, fitted.coverage),
        confidence=rounded(fitted.terms["confidence"].to_numpy()),
    )
    terms = tables.concat([dated, pairs[undated].assign(confidence=rounded(chance[undated]))], tables.TERMS)

    trusted = (fitted.holders.precision >= _TRUSTED_PRECISION)[observations["pattern"].cat.codes.to_numpy()]
    trusted &= observations["month"].to_numpy() > 0
    terms = refine(
        terms.sort_values(["entity", "start", "first_year", "last_year", "end", "value"], ignore_index=True),
        observations[trusted].assign(value=values[holder[trusted]]),
        exclusive=not problem.invariants.isdisjoint(INVARIANTS_BY_SIDE["entity"]),
        seeds=problem.attribute.seeds,
    )
    return Inference(
        terms,
        list_patterns(evidence, fitted, patterns),
        list_candidates(evidence, fitted, undated, pairs, patterns),
        _list_spellings(observations, holder),
    )


def _list_spellings(observations: pd.DataFrame, holder: Integers) -> pd.DataFrame:
    spelling = observations["value"]
    merged = spelling.cat.codes.to_numpy() != holder
    columns = {
        "entity": observations["entity"][merged],
        "spelling": spelling[merged],
        "value": spelling.cat.categories[holder[merged]],
    }
    return pd.DataFrame(columns).drop_duplicates(ignore_index=True)
