"""How many of the first terms in the review queue are wrong, beside the share in the whole graph."""

from pathlib import Path

from benchmarks.corpora import DATED, Corpus
from benchmarks.harness import shared_folder
from tfwin_kb import KnowledgeBase

_FIRST = 20


def main(shared: Path) -> None:
    print(f"| corpus | judged terms | wrong | wrong in the first {_FIRST} | times the share |")
    print("|---|--:|--:|--:|--:|")
    for corpus in DATED:
        print(row(shared, corpus, corpus.build(shared)))


def row(shared: Path, corpus: Corpus, kb: KnowledgeBase) -> str:
    """Only terms that the truth table judges count, in the queue as in the graph. Nothing is validated."""
    terms = kb.terms
    right = corpus.judge(shared, kb.attributes.values()).dates(terms).judged["right"]
    wrong = ~right.set_axis(terms["term"][right.index])
    queue = kb.review(top=0).table["term"]
    first = wrong[queue[queue.isin(wrong.index)][:_FIRST]]
    counts = f"{len(wrong):,} | {wrong.mean():.1%} | {first.sum()}"
    return f"| {corpus.name} | {counts} | {first.sum() / _FIRST / wrong.mean():.1f} |"


if __name__ == "__main__":
    main(shared_folder())
