"""Filling the index of questions from a knowledge base's tables."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.groups import sorted_runs
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import NameIndex
from tfwin_kb.questions import lexicon
from tfwin_kb.questions.index import dating, rows, spans
from tfwin_kb.questions.index.database import DETAILS, EVIDENCE, SEARCHED
from tfwin_kb.questions.index.spans import FIRST, LAST, Placed
from tfwin_kb.rdf import texts
from tfwin_kb.rdf.items import Contents, Items, iris
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time.spans import OPEN_END, OPEN_START

_SURE_FROM = 0.9  # confidence
_BLOCK = 8192  # the terms whose cells are Python's objects at once


def fill(database: sqlite3.Connection, snapshot: Snapshot) -> None:
    def insert(table: str, *columns: Sequence[Any]) -> None:
        marks = ", ".join("?" * len(columns))
        database.executemany(f"INSERT INTO {table} VALUES ({marks})", zip(*columns, strict=True))

    contents = Contents.of(snapshot)
    items = Items(contents)
    # Statements are numbered in the order of their IRIs, by which a query breaks ties.
    order = pc.sort_indices(texts.column(contents.statements, "term")).to_numpy()
    statements, nodes = contents.statements.iloc[order].copy(), items.nodes.take(order)
    # As the graph gives it.
    statements["confidence"] = [round(chance, 4) for chance in statements["confidence"].tolist()]
    ids, dates = texts.column(statements, "term"), _dates(statements)
    evidence = _evidence(contents.references, ids)
    labels = items.labels.filter(pc.is_in(items.labels["node"], _sides(items)))
    numbers = [
        pc.index_in(nodes[side], labels["node"]).fill_null(-1).to_numpy().astype("int64")
        for side in ("entity", "value", "replaces")
    ]
    flags = _flags(statements, evidence)
    times = dating.own_times(statements, flags & rows.GUESSED > 0)
    attributes = list(contents.attributes.values())
    terms = _terms(statements, attributes, numbers, dates, times._replace(flags=times.flags | flags))

    for first in range(0, len(terms.statement), _BLOCK):
        block = np.arange(first, min(first + _BLOCK, len(terms.statement)))
        insert("terms", *_cells(block, terms.taken(block), statements, times))
    details = (statements[name].to_numpy().tolist() for name in DETAILS)
    insert("statements", range(len(ids)), ids.to_pylist(), dates.to_pylist(), *details)
    insert("evidence", *(evidence[name].to_numpy().tolist() for name in evidence))
    insert("items", range(len(labels)), iris(labels["node"]).to_pylist(), labels["name"].to_pylist())
    names = _names(labels, items.aliases, terms, attributes)
    phrases = json.dumps(lexicon.phrases(contents.attributes), default=sorted, sort_keys=True)
    insert("words", [names.dumps()], [phrases])


def _sides(items: Items) -> pa.Array:
    return pa.concat_arrays([items.nodes[side].combine_chunks() for side in ("entity", "value")])


def _dates(statements: pd.DataFrame) -> pa.Array:
    """Each statement's dates and estimated years, with commas between them."""
    columns = (texts.column(statements, name) for name in (*rows.DATES, *rows.YEARS))
    return pc.binary_join_element_wise(*columns, pa.scalar(",", texts.TEXT))


def _evidence(references: pd.DataFrame, ids: pa.Array) -> pd.DataFrame:
    """The references, each with its statement's number. A document counts once."""
    places = pc.index_in(texts.column(references, "term"), ids).fill_null(-1).to_numpy()
    counts = references["count"].where(references["document"] == "", 1)
    return references.assign(statement=places, count=counts).loc[places >= 0, ["statement", *EVIDENCE]]


def _flags(statements: pd.DataFrame, evidence: pd.DataFrame) -> np.ndarray:
    def has(*columns: str) -> np.ndarray:
        return np.any([(statements[name] != "").to_numpy() for name in columns], axis=0)

    is_inferred = np.isin(np.arange(len(statements)), evidence["statement"])
    marked = {
        rows.INFERRED: is_inferred,
        # Version 1 and the paper's methods wrote their best guesses as starts and ends, with no basis.
        rows.GUESSED: is_inferred & has("start", "end") & ~has("start_basis", "end_basis"),
        rows.ENDED: statements["ended"] | has("end"),
        rows.ACTING: statements["acting"],
        rows.DOUBTFUL: (statements["confidence"] < _SURE_FROM) | (statements["verdict"] == "contradicted"),
    }
    return np.sum([flag * np.asarray(is_marked) for flag, is_marked in marked.items()], axis=0)


def _terms(
    statements: pd.DataFrame,
    attributes: Sequence[Attribute],
    numbers: Sequence[np.ndarray],
    dates: pa.Array,
    times: dating.Times,
) -> Placed:
    """Every statement, and the mirror image of each that holds both ways, in the order of answers."""
    attribute = pd.Index([each.name for each in attributes]).get_indexer(pd.Index(statements["attribute"]))
    (entity, value, replaces), count = numbers, len(statements)
    turn = np.where(times.flags & rows.DATED, times.spans[0][FIRST], OPEN_END)
    terms = Placed(
        *(np.arange(count), attribute, entity, value, replaces, np.zeros(count, bool)),
        *(times.flags, turn, np.full(count, OPEN_START), *times.spans),
    )
    both_ways = np.flatnonzero(np.array([each.symmetric for each in attributes], bool)[attribute])
    terms, mirrored = terms.taken(np.append(terms.statement, both_ways)), slice(count, None)
    terms.entity[mirrored], terms.value[mirrored] = value[both_ways], entity[both_ways]
    terms.replaces[mirrored] = -1
    when = dates.take(both_ways).to_pylist()

    def said(places: np.ndarray | slice) -> Iterator[tuple[object, ...]]:
        return zip(
            *(each[places].tolist() for each in (terms.attribute, terms.entity, terms.value)),
            when,
            strict=True,
        )

    stated = set(said(both_ways))
    terms.is_copy[mirrored] = [each in stated for each in said(mirrored)]
    spans.place(terms, attributes)
    return terms.taken(sorted_runs(terms.turn, terms.seen[LAST], terms.statement)[0])


def _cells(ids: np.ndarray, terms: Placed, statements: pd.DataFrame, times: dating.Times) -> list[list[Any]]:
    """The columns of the index's terms."""
    own = terms.statement
    columns = (
        *(statements[name].take(own).to_numpy() for name in ("attribute", "end_cause")),
        *(ids, terms.entity, terms.value, terms.flags, terms.turn, times.years[own]),
        *(*terms.start, *terms.end, *terms.likely_start, *terms.likely_end, terms.presumed_until),
    )
    cells = {name: column.tolist() for name, column in zip(rows.TermRow._fields, columns, strict=True)}
    _, _, *numbers = cells.values()
    return [
        *(cells["id"], cells["attribute"], cells["end_cause"], list(map(rows.NUMBERS.pack, *numbers))),
        *(cells[name] for name in SEARCHED),
        # sqlite3 takes several times as long over a bool as over an int.
        *(each.tolist() for each in (terms.is_copy.astype("int8"), own, *(day[own] for day in times.stated))),
    ]


def _names(labels: pa.Table, aliases: pa.Table, terms: Placed, attributes: Sequence[Attribute]) -> NameIndex:
    by_attribute = np.array([(each.entity_type.style, each.value_type.style) for each in attributes], object)
    items = np.column_stack([terms.entity, terms.value]).ravel().tolist()
    styles = dict(zip(items, by_attribute[terms.attribute].ravel(), strict=True))
    names = pa.concat_tables([labels, aliases])
    names = pa.table(
        {"number": pc.index_in(names["node"], labels["node"]), "name": names["name"]}
    ).drop_null()
    names = names.sort_by([("number", "ascending"), ("name", "ascending")])
    pairs = zip(names["name"].to_pylist(), names["number"].to_pylist(), strict=True)
    return NameIndex((name, str(number), styles[number]) for name, number in pairs)
