"""Reading text: its speed beside spaCy.

spaCy is timed in the Python that SPACY_PYTHON names, or else in this one; without it, its row is left out.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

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
        rate = words / min(_cpu_seconds(documents) for _ in range(3))
        peer = _spacy_rate(documents.take(list(range(0, len(documents), 50 * words // 3_000_000 + 1))))
        beside = f"; spaCy {peer:,.0f}, so {rate / peer:.0f} times as fast" if peer else ""
        print(f"  {name}, {words:,} words: {rate:,.0f} words per CPU second{beside}")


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


def _cpu_seconds(documents: pa.Table) -> float:
    attributes, started = [Attribute.load("president")], time.process_time()
    text.extract([documents], attributes, jobs=1)
    return time.process_time() - started


def _spacy_rate(sample: pa.Table) -> float | None:
    command = [os.environ.get("SPACY_PYTHON", sys.executable), "-c", _SPACY]
    texts = json.dumps(sample["text"].to_pylist())
    result = subprocess.run(command, input=texts, capture_output=True, text=True, check=False)
    return None if result.returncode else _words(sample) / float(result.stdout)


if __name__ == "__main__":
    main(harness.shared_folder())
