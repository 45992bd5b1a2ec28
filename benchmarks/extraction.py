"""Reading text: its speed beside spaCy.

spaCy is timed in the Python that SPACY_PYTHON names, or else in this one; without it, its row is left out.
"""

import gc
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa

from benchmarks import harness
from tfwin_kb import text
from tfwin_kb.inputs import gather
from tfwin_kb.mapping import Attribute

_SHORT_ITEMS, _ARTICLES = (
    "data/news/wikipedia-current-events.jsonl.gz",
    "data/news/newswire-2006-2013.jsonl.gz",
)
_SPACY_WORDS = 60_000  # in its sample
_SPACY = """
import json, sys, time, spacy
texts, language = json.load(sys.stdin), spacy.load("en_core_web_sm", enable=["ner"])
started = time.process_time()
for document in language.pipe(texts):
    document.ents
print(time.process_time() - started)
"""


def main(shared: Path) -> None:
    gc.set_threshold(200_000)  # as the command line does
    print("Reading documents that are in memory, on one core, in words per CPU second")
    for name, file in (("short items", _SHORT_ITEMS), ("articles", _ARTICLES)):
        documents = _documents(shared / file)
        words = _words(documents)
        print(f"  {len(documents):,} {name}, {words:,} words")
        for sought, named in (("presidents", [Attribute.load("president")]), ("every office", [])):
            print(f"    {sought}: {words / _cpu_seconds(documents, named):,.0f}")
        if peer := _spacy_rate(documents.take(list(range(0, len(documents), words // _SPACY_WORDS)))):
            print(f"    spaCy: {peer:,.0f}")


def _documents(path: Path) -> pa.Table:
    return pa.concat_tables(gather([path]).documents or [])


def _words(documents: pa.Table) -> int:
    return sum(len(each.split()) for each in documents["text"].to_pylist())


def _cpu_seconds(documents: pa.Table, attributes: list[Attribute]) -> float:
    started = time.process_time()
    text.extract([documents], attributes, jobs=1)
    return time.process_time() - started


def _spacy_rate(sample: pa.Table) -> float | None:
    command = [os.environ.get("SPACY_PYTHON", sys.executable), "-c", _SPACY]
    texts = json.dumps(sample["text"].to_pylist())
    result = subprocess.run(command, input=texts, capture_output=True, text=True, check=False)
    return None if result.returncode else _words(sample) / float(result.stdout)


if __name__ == "__main__":
    main(harness.shared_folder())
