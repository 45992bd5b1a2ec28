"""Validation against the slice of Wikidata: how well it links and judges, and what a run costs."""

import gzip
import os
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


def costs(shared: Path, sources: dict[str, object]) -> list[list[object]]:
    """Whole processes on TFWIN's own output, without the cache and with it."""
    rows, verdicts = [], []
    with scratch() as folder:
        kb = KnowledgeBase.build(shared / TFWIN_TERMS, "president", folder / "kb")
        for name, source in sources.items():
            row: list[object] = [name, len(kb.terms)]
            for options in (["--refresh"], []):
                spent = cost([*COMMAND, "validate", kb.path, "--wikidata", source, *options])
                row += [kb.snapshot().manifest["validation"]["requests"], spent.seconds, spent.megabytes]
            verdicts.append(kb.terms[["verdict", "verdict_note", "value_qid"]])
            rows.append([*row, verdicts[-1].equals(verdicts[0])])
    return rows


def main(shared: Path) -> None:
    print(table(["measure", "count", "of"], [(name, *counts) for name, counts in quality(shared).items()]))
    with servers.oxigraph(shared / SLICE) as oxigraph, servers.virtuoso() as virtuoso:
        with mock.patch.dict(os.environ, {graph_store.USER: virtuoso.user, graph_store.PASSWORD: virtuoso.password}):
            push.push(gzip.decompress((shared / SLICE).read_bytes()), virtuoso.store_url, "urn:example:slice")
        sources = {"file": shared / SLICE, "Oxigraph": oxigraph.query_url, "Virtuoso": virtuoso.query_url}
        header = ["source", "terms", "requests", "s", "MB", "requests again", "s", "MB", "same verdicts"]
        print(f"\n{table(header, costs(shared, sources))}")


if __name__ == "__main__":
    main(shared_folder())
