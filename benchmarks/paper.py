"""Reproduce the tag-only column of the TFWIN paper, and time the loop against its plain transcription.

The authors' files are read from data/tfwin in the real data's folder. The picture in docs is redrawn.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.harness import shared_folder
from benchmarks.precision_recall import draw
from benchmarks.validation import PAIR, truth
from tests.inference import transcription
from tfwin_kb import Attribute, KnowledgeBase
from tfwin_kb.analysis.evaluation import Evaluation
from tfwin_kb.inference import infer
from tfwin_kb.inputs import ReadOptions, gather
from tfwin_kb.settings import Settings
from tfwin_kb.terminal import table

OBSERVATIONS, TRUTH = "data_text_CP.txt.zip", "groundtruth_president.txt"
SPORTS = "data_text_SP.txt.zip"
PICTURE = Path(__file__).parents[1] / "docs" / "precision-recall.svg"


class Run(NamedTuple):
    settings: dict[str, Any]  # for `KnowledgeBase.build`
    published_auc: float | None = None
    published_f1: float | None = None
    drawn: bool = True


RUNS = {
    "TruthFinder": Run({"method": "truthfinder"}, None, 0.001),
    "Majority vote, years": Run({"method": "majority"}, 0.136, 0.282),
    "Majority vote, intervals": Run({"method": "majority-intervals"}, 0.167, 0.346),
    "TFWIN α=10, no counts": Run({"method": "tfwin", "alpha": 10, "counts": "none"}, 0.082, 0.153, False),
    "TFWIN α=10, counts in reliability only": Run(
        {"method": "tfwin", "alpha": 10, "counts": "reliability"}, 0.109, 0.200, False
    ),
    "TFWIN α=10, counts in trust only": Run(
        {"method": "tfwin", "alpha": 10, "counts": "trust"}, 0.234, 0.397, False
    ),
    "TFWIN α=10": Run({"method": "tfwin", "alpha": 10}, 0.270, 0.434, False),
    "TFWIN α=7": Run({"method": "tfwin", "alpha": 7}, 0.296, 0.467),
    "TFWIN α=5": Run({"method": "tfwin", "alpha": 5}, 0.298, 0.465, False),
    "Timeline": Run({"method": "timeline"}),
}


def reproduce(folder: Path) -> dict[str, Evaluation]:
    """Build and score each run through the public API."""
    return {
        name: KnowledgeBase.build(folder / OBSERVATIONS, "president", **run.settings).evaluate(
            folder / TRUTH, exact_names=True
        )
        for name, run in RUNS.items()
    }


def compare(evaluations: dict[str, Evaluation]) -> pd.DataFrame:
    """Our figures beside the published ones."""
    return pd.DataFrame(
        {
            "method": name,
            "published AUC": RUNS[name].published_auc,
            "AUC": scored.auc,
            "published F1": RUNS[name].published_f1,
            "F1": scored.paper.f1,
            "precision": scored.paper.precision,
            "recall": scored.paper.recall,
            "strict F1": scored.strict.f1,
        }
        for name, scored in evaluations.items()
        if scored.paper and scored.strict
    )


def violations(folder: Path) -> pd.DataFrame:
    """The tests of the invariants on the authors' two files. A star marks those that hold."""
    files = {OBSERVATIONS: ["president", "prime_minister"], SPORTS: ["player", "coach"]}
    tested = pd.concat(
        KnowledgeBase.build(folder / name, attributes, method="tfwin").invariants
        for name, attributes in files.items()
    )
    cells = [
        f"{each.violation_rate * each.cases:.0f} of {each.cases}{'*' * each.holds}"
        for each in tested.itertuples()
    ]
    return (
        tested.assign(cell=cells).pivot(index="attribute", columns="invariant", values="cell").reset_index()
    )


def truepie_holders(shared: Path) -> tuple[int, int]:
    """How many of TruePIE's pairs ever held the presidency, and how many the lists judge."""
    found = KnowledgeBase.build(shared / "data/tfwin" / OBSERVATIONS, "president", method="truepie").terms
    pairs = pd.MultiIndex.from_frame(found[PAIR])
    holders, unsure = (
        pairs.isin(pd.MultiIndex.from_frame(truth(shared, f"ever-president{end}.tsv")))
        for end in ("", "-unsure")
    )
    return int(holders.sum()), int((~unsure).sum())


def time_inference(folder: Path) -> tuple[float, float]:
    """The CPU seconds of `--method tfwin` and of its transcription, from observations in memory to terms."""
    attribute = Attribute.load("president")
    observations = gather([folder / OBSERVATIONS], ReadOptions()).observations
    rows = observations[["pattern", "signal", "entity", "value", "year", "count"]].to_numpy().tolist()
    ours, found = _best_of_five(lambda: infer(observations, attribute, Settings(method="tfwin")))
    plain, (intervals, _) = _best_of_five(
        lambda: transcription.tfwin(rows, attribute.seeds, attribute.invariants)
    )
    if intervals != {
        (term.entity, term.value): (int(term.start), int(term.end)) for term in found.terms.itertuples()
    }:
        raise RuntimeError("the transcription found other terms, so the times cannot be compared")
    return ours, plain


def _best_of_five(work: Callable[[], Any]) -> tuple[float, Any]:
    seconds = []
    for _ in range(5):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def main(shared: Path) -> None:
    folder = shared / "data" / "tfwin"
    evaluations = reproduce(folder)
    figures = compare(evaluations).set_index("method").map("{:.3f}".format, na_action="ignore").reset_index()
    print(table(list(figures.columns), figures.itertuples(index=False)))
    PICTURE.write_text(
        draw({name: evaluations[name].curve for name, run in RUNS.items() if run.drawn}), "utf-8"
    )
    tested = violations(folder)
    print(f"\n{table(list(tested.columns), tested.itertuples(index=False))}")
    print("\nTruePIE: {} of {} judged pairs held the presidency".format(*truepie_holders(shared)))
    ours, plain = time_inference(folder)
    print(
        f"\nTFWIN inference {ours:.3f} s, plain transcription {plain:.2f} s: {plain / ours:.0f} times as fast"
    )


if __name__ == "__main__":
    main(shared_folder())
