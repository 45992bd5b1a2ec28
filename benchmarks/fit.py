"""Fits the default method's constants, or with `--ablate` shows what each one is worth.

The search sees only half the entities, chosen by a hash of the name. The other half is held out.
"""

import argparse
import zlib
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import corpora
from tfwin_kb import scoring, tables
from tfwin_kb.inference import timeline
from tfwin_kb.inference.interface import Task
from tfwin_kb.inference.timeline.constants import Constants
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings
from tfwin_kb.terminal import table
from tfwin_kb.time import columns
from tfwin_kb.time.calendar import DAYS_IN_YEAR

_WRONG = 10  # what a wrong statement or date costs, against a right one
_SURE_YEAR = 0.2  # what a year of a sure span is worth, against a right term
_YEARS = 8  # what F1 by year is worth, against the mean of the two above
_LEAST_GAIN = 0.002  # of the objective, for a constant to move
_SHARES = {
    "least_precision",
    "burst",
    "written",
    "tag_reliability",
    "reach",
    "present",
    "misreported",
}
# One clear report of an oath must date a start to the day, whatever a few wrong ones cost.
_AT_LEAST = {"prompt_odds": 200}
_AT_MOST = {"misreported": 0.035}
# The value at which a constant's part of the model does nothing.
_IDLE = {
    **dict.fromkeys(["misreported", "fame", "crowd", "former", "recurrence", "lasting", "present"], 0),
    **dict.fromkeys(["witness", "appointed_share", "announced_share"], 0),
    **dict.fromkeys(["direct", "announced_odds", "hint_odds", "prompt_odds", "cue_share"], 1e-9),
    "tag_reliability": 1e-9,
    **dict.fromkeys(["least_precision", "burst", "comeback", "loose_share", "plan_share"], 1),
    "long_comeback": Constants.comeback,
    "pattern_prior": 1e9,
    "reach": 0.5,
}

_cases: list["Case"] = []  # made before the workers are forked


class Case:
    def __init__(
        self,
        corpus: corpora.Corpus,
        shared: Path,
        observations: pd.DataFrame,
        attributes: Sequence[Attribute],
    ) -> None:
        self.judge, self.is_dated = corpus.judge(shared, attributes), corpus in corpora.DATED
        self.corpus, self.shared = corpus, shared
        task = Task(observations, self.judge.attributes, Settings(), tables.empty(tables.DECISIONS))
        self.prepared = timeline.prepare(task)

    def objective(self, constants: Constants, half: int | None) -> float:
        terms = timeline.find_terms(self.prepared, constants)[2]
        matched = self.judge.match(terms)
        if half is not None:
            matched = scoring.Matched(*(rows[_half(rows) == half] for rows in (matched.terms, matched.truth)))
        if not self.is_dated:
            scores = scoring.score_years(matched, self.judge.attributes, self.judge.years)
            # Neither measure sees a golfer listed as president in a year that the truth does not cover.
            real = corpora.real_holders(self.shared, terms).mean() if self.corpus.holders else 1
            return _YEARS * ((scores.paper.f1 + scores.strict.f1) / 2 + real - 1)
        stated = scoring.score_dates(matched, self.judge.years)
        wrong = sum(each.of - each.right for each in (stated.statements, stated.dates))
        wrong += (stated.bounds.of - stated.bounds.right) / 4
        # Confidence should say how often a statement is right: the Brier score.
        wrong += ((stated.judged["confidence"] - stated.judged["right"]) ** 2).sum()
        right = stated.terms.right + stated.found.right + stated.found_fine.right
        right += _SURE_YEAR * _sure_years(stated.judged[stated.judged["right"]]).clip(0, 10).sum()
        # A corpus counts by the root of its size, so that the small ones are heard but cannot rule.
        return (right - _WRONG * wrong) / (30 * stated.terms.of**0.5)


def _sure_years(terms: pd.DataFrame) -> np.ndarray:
    return (columns.spans(terms["held_until"])[0] - columns.spans(terms["held_from"])[0]) / DAYS_IN_YEAR


def _half(rows: pd.DataFrame) -> pd.Series:
    return rows["office_key"].map(lambda key: zlib.crc32(key.rpartition("\x1f")[2].encode()) % 2)


def objective(constants: Constants, half: int | None = 0) -> float:
    return sum(case.objective(constants, half) for case in _cases)


def moved(constants: Constants, name: str, factor: float) -> Constants:
    """A share moves on the scale of its odds."""
    value = getattr(constants, name)
    is_share = name in _SHARES or name.endswith("_share")
    value = value * factor / (1 - value + value * factor) if is_share else value * factor
    value = round(value, 3) if 0.9 < value < 1 else float(f"{value:.2g}")
    return replace(constants, **{name: max(min(value, _AT_MOST.get(name, value)), _AT_LEAST.get(name, 0))})


def search(pool: ProcessPoolExecutor, constants: Constants, factors: list[float]) -> Constants:
    """Move one constant at a time, for as long as that helps; then again in smaller steps."""
    best = objective(constants)
    for factor in factors:
        for name in asdict(constants):
            ways = [factor, 1 / factor]
            while True:
                tries = [moved(constants, name, way) for way in ways]
                score, place = max(zip(pool.map(objective, tries), range(len(tries)), strict=True))
                if score < best + _LEAST_GAIN:
                    break
                best, constants, ways = score, tries[place], [ways[place]]
                print(f"{name} = {getattr(constants, name)}: {best:.3f}", flush=True)
    return constants


def ablate(pool: ProcessPoolExecutor, constants: Constants) -> str:
    whole = partial(objective, half=None)
    full, rows = whole(constants), []
    for name, value in asdict(constants).items():
        tries = [moved(constants, name, factor) for factor in (1 / 4, 4)]
        tries += [replace(constants, **{name: _IDLE[name]})] if name in _IDLE else []
        changes = [f"{score - full:+.3f}" for score in pool.map(whole, tries)]
        rows.append([name, str(value), *changes, ""][:5])
    return f"Objective {full:.3f}\n" + table(
        ["constant", "value", "a quarter", "four times", "switched off"], rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--ablate", action="store_true")
    arguments = parser.parse_args()
    for corpus in [*corpora.DATED, *corpora.BY_YEAR[2:]]:
        built = corpus.build(arguments.shared)
        _cases.append(Case(corpus, arguments.shared, built.observations, [*built.attributes.values()]))
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        if arguments.ablate:
            print(ablate(pool, Constants()))
        else:
            fitted = search(pool, Constants(), [2, 1.4])
            print(fitted, *(f"Half {half}: {objective(fitted, half):.3f}" for half in (0, 1)), sep="\n")


if __name__ == "__main__":
    main()
