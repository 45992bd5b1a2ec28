"""Filling the index of questions from a knowledge base's tables."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.mapping import Attribute
from tfwin_kb.names import NameIndex, Style
from tfwin_kb.questions import lexicon
from tfwin_kb.questions.index import dating, rows, spans
from tfwin_kb.questions.index.database import DETAILS, EVIDENCE
from tfwin_kb.questions.index.spans import Placed
from tfwin_kb.rdf import texts
from tfwin_kb.rdf.items import Contents, Items, iris
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.time.spans import OPEN_END, Span

_SURE_FROM = 0.9  # confidence


def fill(database: sqlite3.Connection, snapshot: Snapshot) -> None:
    def insert(table: str, width: int, cells: Iterable[Sequence[Any]]) -> None:
        database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", cells)

    def insert_columns(table: str, *columns: Sequence[Any]) -> None:
        insert(table, len(columns), zip(*columns, strict=True))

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
    numbers = {
        side: pc.index_in(nodes[side], labels["node"]).to_pylist() for side in ("entity", "value", "replaces")
    }
    flags = _flags(statements, evidence)
    times = dating.own_times(statements, flags & rows.GUESSED > 0)
    terms = _terms(statements, contents.attributes, numbers, dates, times._replace(flags=times.flags | flags))

    insert("terms", len(rows.TermRow._fields) + 6, _cells(terms, times))
    details = (statements[name].to_numpy().tolist() for name in DETAILS)
    insert_columns("statements", range(len(ids)), ids.to_pylist(), dates, *details)
    insert_columns("evidence", *(evidence[name].to_numpy().tolist() for name in evidence))
    insert_columns("items", range(len(labels)), iris(labels["node"]).to_pylist(), labels["name"].to_pylist())
    names = _names(labels, items.aliases, terms, contents.attributes)
    phrases = json.dumps(lexicon.phrases(contents.attributes), default=sorted, sort_keys=True)
    insert("words", 2, [(names.dumps(), phrases)])


def _sides(items: Items) -> pa.Array:
    return pa.concat_arrays([items.nodes[side].combine_chunks() for side in ("entity", "value")])


def _dates(statements: pd.DataFrame) -> list[str]:
    """Each statement's dates and estimated years, with commas between them."""
    columns = (texts.column(statements, name) for name in (*rows.DATES, *rows.YEARS))
    return pc.binary_join_element_wise(*columns, pa.scalar(",", texts.TEXT)).to_pylist()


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
    attributes: Mapping[str, Attribute],
    numbers: Mapping[str, list[Any]],
    dates: list[str],
    times: dating.Times,
) -> list[Placed]:
    """Every statement, and the mirror image of each that holds both ways, in the order of answers."""
    names, causes = (statements[name].to_numpy().tolist() for name in ("attribute", "end_cause"))
    turns = np.where(times.flags & rows.DATED, times.spans[0][0], OPEN_END)
    terms = list(
        map(
            Placed,
            *(range(len(names)), names, *numbers.values(), times.flags.tolist(), causes),
            *(times.years.tolist(), turns.tolist(), *(map(Span, *each.tolist()) for each in times.spans)),
        )
    )
    both_ways = [each for each in terms if attributes[each.attribute].symmetric]
    stated = {(each.attribute, each.entity, each.value, dates[each.statement]) for each in both_ways}
    for each in both_ways:
        is_copy = (each.attribute, each.value, each.entity, dates[each.statement]) in stated
        terms.append(replace(each, entity=each.value, value=each.entity, replaces=None, is_copy=is_copy))
    spans.place(terms, attributes)
    return sorted(terms, key=lambda term: (term.turn, term.seen.last, term.statement))


def _cells(terms: list[Placed], times: dating.Times) -> Iterator[tuple[object, ...]]:
    stated = list(zip(*times.stated, strict=True))
    for number, term in enumerate(terms):
        yield (
            *(number, term.attribute, term.entity, term.value, term.flags, term.end_cause),
            *(term.turn, term.years, *term.start, *term.end, *term.likely_start, *term.likely_end),
            *(term.presumed_until, term.is_copy, term.statement, *stated[term.statement]),
        )


def _names(
    labels: pa.Table, aliases: pa.Table, terms: list[Placed], attributes: Mapping[str, Attribute]
) -> NameIndex:
    by_attribute = {
        name: (each.entity_type.style, each.value_type.style) for name, each in attributes.items()
    }
    styles: dict[int, Style] = {}
    for term in terms:
        styles[term.entity], styles[term.value] = by_attribute[term.attribute]
    names = pa.concat_tables([labels, aliases])
    names = pa.table(
        {"number": pc.index_in(names["node"], labels["node"]), "name": names["name"]}
    ).drop_null()
    names = names.sort_by([("number", "ascending"), ("name", "ascending")])
    pairs = zip(names["name"].to_pylist(), names["number"].to_pylist(), strict=True)
    return NameIndex((name, str(number), styles[number]) for name, number in pairs)
