"""Reading text: its speed beside spaCy, and how it scales.

spaCy is timed in the Python that SPACY_PYTHON names, or else in this one; without it, its row is left out.
"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks import harness
from tfwin_kb import text
from tfwin_kb.inputs import gather
from tfwin_kb.mapping import Attribute

_SHORT_ITEMS, _ARTICLES = "data/news/wikipedia-current-events.jsonl.gz", "data/news/wikinews_2019.csv"
_SPACY = """
import json, sys, time, spacy
texts, language = json.load(sys.stdin), spacy.load("en_core_web_sm", enable=["ner"])
started = time.process_time()
for document in language.pipe(texts):
    document.ents
print(time.process_time() - started)
"""


def main(shared: Path) -> None:
    items, articles = (_documents(shared / name) for name in (_SHORT_ITEMS, _ARTICLES))
    print("Extraction of presidents, documents in memory, best of three")
    for name, documents in (("short items", items), ("articles", _distinct_copies(articles, 50))):
        words = _words(documents)
        rate = words / min(_timed(documents, 1)[0] for _ in range(3))
        peer = _spacy_rate(documents.take(list(range(0, len(documents), 50 * words // 3_000_000 + 1))))
        beside = f"; spaCy {peer:,.0f}, so {rate / peer:.0f} times as fast" if peer else ""
        print(f"  {name}, {words:,} words: {rate:,.0f} words per CPU second{beside}")
    _scaling(items)


def _documents(path: Path) -> pa.Table:
    return pa.concat_tables(gather([path]).documents or [])


def _distinct_copies(documents: pa.Table, copies: int) -> pa.Table:
    """The corpus several times over, with an ending that keeps each copy from counting as a duplicate."""
    place = documents.column_names.index("text")
    return pa.concat_tables(
        documents.set_column(place, "text", pc.binary_join_element_wise(documents["text"], f"#{copy}", " "))
        for copy in range(copies)
    )


def _words(documents: pa.Table) -> int:
    return sum(len(each.split()) for each in documents["text"].to_pylist())


def _timed(documents: pa.Table, jobs: int) -> tuple[float, float]:
    """CPU seconds, the workers' included, and wall seconds."""

    def spent() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    attributes, cpu, wall = [Attribute.load("president")], spent(), time.perf_counter()
    text.extract([documents], attributes, jobs=jobs)
    return spent() - cpu, time.perf_counter() - wall


def _spacy_rate(sample: pa.Table) -> float | None:
    command = [os.environ.get("SPACY_PYTHON", sys.executable), "-c", _SPACY]
    texts = json.dumps(sample["text"].to_pylist())
    result = subprocess.run(command, input=texts, capture_output=True, text=True, check=False)
    return None if result.returncode else _words(sample) / float(result.stdout)


def _scaling(items: pa.Table) -> None:
    large = _distinct_copies(items, 10)
    for name, documents in (("the corpus", items), ("ten copies", large)):
        one, two = (min(_timed(documents, jobs)[1] for _ in range(3)) for jobs in (1, 2))
        print(f"  {name}: {one:.2f} s on one core, {two:.2f} s on two, so {one / two:.2f} times as fast")
    print("The extract command on one core, whole process")
    with harness.scratch() as folder:
        for name, documents in (("the corpus", items), ("ten copies", large)):
            pq.write_table(documents, folder / "documents.parquet", row_group_size=50_000)
            arguments = [folder / "documents.parquet", "--attribute", "president", "--jobs", 1]
            cost = harness.cost([*harness.COMMAND, "extract", *arguments, "--out", folder / "out.parquet"], 1)
            print(f"  {name}: {cost.seconds:.1f} s, {cost.megabytes} MB")


if __name__ == "__main__":
    main(harness.shared_folder())
