"""Facts to Turtle, as whole processes, beside rdflib and Morph-KGC; and the writing alone.

Morph-KGC needs an older pandas, so it gets an environment of its own, which is made on first use.
"""

import io
import subprocess
import sys
import time
import venv
from pathlib import Path

import pandas as pd
from pyoxigraph import parse

from benchmarks.harness import COMMAND, cost, invented_facts, scratch, shared_folder
from tfwin_kb import KnowledgeBase
from tfwin_kb.rdf.items import Contents
from tfwin_kb.rdf.turtle import write_turtle
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.terminal import table

_HERE = Path(__file__).parent
_MORPH = _HERE.parent / ".venv/morph-kgc"


def main(shared: Path) -> None:
    rows = [(count, *row) for count in (5_000, 50_000) for row in _rows(count, count < 10_000)]
    print(table(["facts", "", "s", "CPU s", "MB", "triples", "not in ours"], rows))


def _rows(count: int, with_rdflib: bool) -> list[tuple[object, ...]]:
    """rdflib would take a minute over the larger table."""
    with scratch() as folder:
        facts = invented_facts(folder / "facts.txt", count)
        ours = cost([*COMMAND, "build", facts, "--attribute", "president", "--out", folder / "kb"], 1)
        # The peers are spared the reading, ids and labels: they start from our finished table.
        terms = KnowledgeBase.open(folder / "kb").terms
        _peer_table(terms).to_csv(folder / "terms.csv", index=False)
        (folder / "morph.ini").write_text(
            f"[CONFIGURATION]\noutput_file={folder}/morph.nt\n"
            f"[terms]\nmappings={_HERE}/peers/terms.rml.ttl\nfile_path={folder}/terms.csv\n"
        )
        peers = {
            "rdflib": ([sys.executable, _HERE / "peers/with_rdflib.py", folder / "terms.csv"], "rdflib.ttl"),
            "Morph-KGC": ([_morph_python(), "-m", "morph_kgc", folder / "morph.ini"], "morph.nt"),
        }
        expected = _triples(folder / "kb/graph.ttl")
        rows = [
            ("tfwin-kb build", *ours, len(expected), ""),
            ("its writing", *_writing(folder / "kb"), "", "", ""),
        ]
        for name, (command, output) in peers.items():
            if with_rdflib or name != "rdflib":
                theirs, written = cost(command, runs=1), _triples(folder / output)
                rows.append((name, *theirs, len(written), len(written - expected)))
    return rows


def _writing(path: Path) -> tuple[float, float]:
    contents = Contents.of(KnowledgeBase.open(path).snapshot())
    wall, cpu = time.perf_counter(), time.process_time()
    write_turtle(io.BytesIO(), contents)
    return time.perf_counter() - wall, time.process_time() - cpu


def _peer_table(terms: pd.DataFrame) -> pd.DataFrame:
    return terms[["term", "entity", "value", "start", "end", "entity_label", "value_label", "office_label"]]


def _triples(path: Path) -> set[str]:
    # rdflib respells the time zone.
    return {
        str(quad.triple).replace(f'+00:00"^^<{PREFIXES["xsd"]}', f'Z"^^<{PREFIXES["xsd"]}')
        for quad in parse(path=path)
    }


def _morph_python() -> Path:
    python = _MORPH / "bin/python"
    if not python.exists():
        venv.create(_MORPH, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "morph-kgc"], check=True)
    return python


if __name__ == "__main__":
    main(shared_folder())
