"""Validation against the slice of Wikidata: how well it links and judges, and what a run costs."""

import gzip
import os
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import pandas as pd

from benchmarks.harness import COMMAND, cost, scratch, shared_folder
from tests import servers
from tfwin_kb import KnowledgeBase
from tfwin_kb.terminal import table
from tfwin_kb.wikidata import graph_store, push
from tfwin_kb.wikidata.tables import CONFIRMED, HANDOVER

SLICE = "data/wikidata/slice.ttl.gz"
TRUE_TERMS, TFWIN_TERMS = "data/tfwin/groundtruth_president.txt", "data/tfwin/fact_president_x111.txt"
PAIR = ["entity", "value"]


def validated(shared: Path, facts: str) -> pd.DataFrame:
    kb = KnowledgeBase.build(shared / facts, "president")
    kb.validate(shared / SLICE)
    return kb.terms.assign(agrees=kb.terms["verdict"].isin([CONFIRMED, HANDOVER]))


def truth(shared: Path, name: str, *columns: str) -> pd.DataFrame:
    names = [*PAIR, *columns]
    return pd.read_csv(shared / "data/truth" / name, sep="\t", names=names, usecols=names)


def quality(shared: Path) -> dict[str, tuple[int, int]]:
    """Each measure as a count and its total."""
    true_terms, tfwin_terms = validated(shared, TRUE_TERMS), validated(shared, TFWIN_TERMS)
    names = truth(shared, "president-qids.tsv", "qid")
    linked = names.merge(true_terms[true_terms["value_qid"] != ""][[*PAIR, "value_qid"]].drop_duplicates())
    holders = pd.concat([truth(shared, f"ever-president{end}.tsv") for end in ("", "-unsure")])
    wrong = tfwin_terms.groupby(PAIR)["agrees"].any().drop(pd.MultiIndex.from_frame(holders), errors="ignore")
    return {
        "names linked": (len(linked.drop_duplicates(PAIR)), len(names)),
        "links right": (int((linked["qid"] == linked["value_qid"]).sum()), len(linked)),
        "true terms that agree": (int(true_terms["agrees"].sum()), len(true_terms)),
        "wrong pairs that agree": (int(wrong.sum()), len(wrong)),
    }


def measured(kb: KnowledgeBase, source: object) -> tuple[list[object], pd.DataFrame]:
    """The cost of a whole process without the cache and with it, and the verdicts that it gives."""
    row: list[object] = []
    for options in (["--refresh"], []):
        spent = cost([*COMMAND, "validate", kb.path, "--wikidata", source, *options])
        row += [kb.snapshot().manifest["validation"]["requests"], spent.seconds, spent.megabytes]
    return row, kb.terms[["verdict", "verdict_note", "entity_qid", "office_qid", "value_qid"]]


def costs(shared: Path, kb: KnowledgeBase) -> Iterator[list[object]]:
    """From the file, and from each server before and after the graph itself is pushed there."""
    row, expected = measured(kb, shared / SLICE)
    yield ["file", *row, True]
    turtle = gzip.decompress((shared / SLICE).read_bytes())
    for name, start in (("Oxigraph", servers.oxigraph), ("Virtuoso", servers.virtuoso)):
        with start() as server:
            account = {graph_store.USER: server.user, graph_store.PASSWORD: server.password}
            with mock.patch.dict(os.environ, account):
                push.push(turtle, server.store_url, "urn:example:slice")
                for state in (name, f"{name}, with our graph"):
                    row, verdicts = measured(kb, server.query_url)
                    yield [state, *row, verdicts.equals(expected)]
                    kb.push(server.store_url, replace=True)


def main(shared: Path) -> None:
    print(table(["measure", "count", "of"], [(name, *counts) for name, counts in quality(shared).items()]))
    with scratch() as folder:
        kb = KnowledgeBase.build(shared / TFWIN_TERMS, "president", folder / "kb")
        header = [f"{len(kb.terms):,} terms", "requests", "s", "MB", "again", "s", "MB", "same verdicts"]
        print(f"\n{table(header, list(costs(shared, kb)))}")


if __name__ == "__main__":
    main(shared_folder())
