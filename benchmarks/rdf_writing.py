"""50,000 facts to Turtle, as whole processes, beside rdflib and Morph-KGC.

Morph-KGC needs an older pandas, so it gets an environment of its own, which is made on first use.
"""

import subprocess
import sys
import venv
from pathlib import Path

import pandas as pd
from pyoxigraph import parse

from benchmarks.harness import COMMAND, cost, invented_facts, scratch, shared_folder
from tfwin_kb import KnowledgeBase
from tfwin_kb.rdf.vocabulary import PREFIXES
from tfwin_kb.terminal import table

_HERE = Path(__file__).parent
_MORPH = _HERE.parent / ".venv/morph-kgc"


def main(shared: Path) -> None:
    with scratch() as folder:
        facts = invented_facts(folder / "facts.txt", 50_000)
        ours = cost([*COMMAND, "build", facts, "--attribute", "president", "--out", folder / "kb"])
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
        rows = [("tfwin-kb build", *ours, 1.0, len(expected), 0)]
        for name, (command, output) in peers.items():
            theirs, written = cost(command, runs=1 if name == "rdflib" else 3), _triples(folder / output)
            rows.append((name, *theirs, theirs.seconds / ours.seconds, len(written), len(written - expected)))
    print(table(["50,000 facts", "seconds", "MB", "times ours", "triples", "not in ours"], rows))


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
