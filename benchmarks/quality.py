"""How right the default method is on real data: what it states, how well it knows that, and its estimates."""

import zlib
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from benchmarks import corpora, harness
from tfwin_kb import KnowledgeBase, scoring
from tfwin_kb.inputs import gather
from tfwin_kb.terminal import table

_STATED = ["statements", "sure", "dates", "bounds", "terms", "found", "to the month or day"]


def _stated(scores: scoring.DateScores) -> list[str]:
    shares = scores.statements, scores.sure, scores.dates, scores.bounds
    counts = scores.terms, scores.found, scores.found_fine
    return [*(f"{each.ratio:.3f} of {each.of}" for each in shares), *(str(each.right) for each in counts)]


def _dates(shared: Path, corpus: corpora.Corpus, built: KnowledgeBase) -> scoring.DateScores:
    return corpus.judge(shared, built.attributes.values()).dates(built.terms)


def _tenth(shared: Path, corpus: corpora.Corpus) -> KnowledgeBase:
    """Of the documents, chosen by a hash of their text."""
    documents = pa.concat_tables(gather([shared / "data" / corpus.source]).documents).to_pandas()
    chosen = documents["text"].map(lambda text: zlib.crc32(text.encode()) % 10 == 0)
    return KnowledgeBase.build(documents[chosen], corpus.attributes)


def stated(shared: Path) -> None:
    scores = {each.name: _dates(shared, each, each.build(shared)) for each in corpora.DATED}
    calibration = pd.concat({name: each.calibration for name, each in scores.items()}, names=["corpus"])
    for each in corpora.DATED[:3]:
        every_office = replace(each, attributes=()).build(shared)
        scores[f"{each.name}, every office"] = _dates(shared, each, every_office)
    newswire = corpora.DATED[1]
    scores["a tenth of the newswire"] = _dates(shared, newswire, _tenth(shared, newswire))
    print(table(["corpus", *_STATED], [[name, *_stated(each)] for name, each in scores.items()]))
    print("\nThe share of statements that is right, by their confidence:")
    cells = calibration.assign(
        band=[f"{low:.2f} to {high:.2f}" for low, high in calibration[["low", "high"]].to_numpy()],
        cell=[
            f"{right:.2f} of {count:.0f}" for right, count in calibration[["right", "statements"]].to_numpy()
        ],
    )
    print(cells.reset_index().pivot(index="band", columns="corpus", values="cell").fillna("").to_string())


def estimated(shared: Path) -> None:
    rows = []
    for corpus in [*corpora.BY_YEAR, *corpora.MINISTERS]:
        built = corpus.build(shared)
        scores = corpus.judge(shared, built.attributes.values()).by_year(built.terms)
        holders = f"{corpora.real_holders(shared, built.terms).mean():.3f}" if corpus.holders else ""
        rows.append([corpus.name, *(f"{each:.3f}" for each in (*scores.paper, scores.strict.f1)), holders])
    print(table(["by year", "paper precision", "recall", "F1", "strict F1", "real holders"], rows))


def main(shared: Path) -> None:
    stated(shared)
    print()
    estimated(shared)


if __name__ == "__main__":
    main(harness.shared_folder())
