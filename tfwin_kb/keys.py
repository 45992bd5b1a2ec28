"""Numbers that stand for a sentence and for its document, so that the texts can stay on the disk.

A key depends only on the text. So it is the same in every process and every release, and it breaks a tie
without regard to the order of the input.
"""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import tables

TEXTS = ("document", "title", "url", "sentence")
KEYS = {"document_key": "int64", "sentence_key": "int64"}  # 0 where there is no text
# Observations as the stages hold them.
OBSERVATIONS = {name: kind for name, kind in tables.OBSERVATIONS.items() if name not in TEXTS} | KEYS

_LONG_SENTENCE = 100  # characters
_ODD = np.int64(0x2545F4914F6CDD1D)


def keyed(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with the keys of their texts, unless they have keys."""
    if "sentence_key" in rows:
        return rows
    texts = tables.conform(rows, dict.fromkeys((*TEXTS, "published"), "category"))
    return rows.assign(**of_texts({name: _encoded(texts[name]) for name in texts.columns}))


def of_texts(columns: Mapping[str, pa.DictionaryArray]) -> dict[str, np.ndarray]:
    """The KEYS of some rows, from their TEXTS and `published`."""
    document = mixed(*(_of(columns[name]) for name in ("document", "title", "url")))
    sentences = columns["sentence"]
    long = (pc.utf8_length(sentences.dictionary).to_numpy() >= _LONG_SENTENCE)[sentences.indices.to_numpy()]
    return {
        "document_key": mixed(document, _of(columns["published"]) * (document != 0)),
        "sentence_key": _of(sentences) & ~1 | long,
    }


def is_long(sentence_key: np.ndarray) -> np.ndarray:
    """Whether a sentence is too long to have been written twice by chance."""
    return np.asarray(sentence_key & 1 == 1)


def of_quotations(rows: pd.DataFrame | pa.Table) -> np.ndarray:
    """One number for each sentence of each document."""
    return mixed(*(rows[name].to_numpy() for name in KEYS))


def of_reports(rows: pd.DataFrame) -> np.ndarray:
    """One number for each sentence on each date, whatever its document is called."""
    return mixed(rows["sentence_key"].to_numpy(), _of(_encoded(rows["published"])))


def mixed(*columns: np.ndarray) -> np.ndarray:
    """One number for each row of some columns of integers. It is 0 where all of them are."""
    number = np.zeros(len(columns[0]), "int64")
    for column in columns:
        number += column
        number *= _ODD
        number ^= number >> 29
    return number


def _encoded(column: pd.Series) -> pa.DictionaryArray:
    return pa.DictionaryArray.from_arrays(column.cat.codes.to_numpy(), tables.as_arrow(column.cat.categories))


def _of(column: pa.DictionaryArray) -> np.ndarray:
    texts = column.dictionary.cast(pa.large_binary()).to_pylist()
    digests = b"".join([blake2b(each, digest_size=8).digest() if each else bytes(8) for each in texts])
    return np.frombuffer(digests, "<i8")[column.indices.to_numpy()]
