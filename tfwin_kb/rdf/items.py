"""The tables that a graph is made from, and the items in them: each one's IRI, label and aliases."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.mapping import Attribute
from tfwin_kb.names import readable
from tfwin_kb.rdf import texts, vocabulary
from tfwin_kb.rdf.vocabulary import NEIGHBOURS
from tfwin_kb.settings import Settings


class Stored(Protocol):
    """A version of a knowledge base."""

    @property
    def attributes(self) -> Mapping[str, Attribute]: ...
    @property
    def settings(self) -> Settings: ...
    def table(self, name: str) -> pd.DataFrame: ...


@dataclass(frozen=True)
class Contents:
    """The tables that a graph is written from."""

    statements: pd.DataFrame
    references: pd.DataFrame
    spellings: pd.DataFrame
    joined: pd.DataFrame  # statements that repeat one of the others under another spelling
    corrections: pd.DataFrame
    attributes: Mapping[str, Attribute]
    base: str

    @classmethod
    def of(cls, snapshot: Stored) -> Self:
        names = ("terms", "references", "spellings", "joined", "corrections")
        terms, references, spellings, joined, corrections = map(snapshot.table, names)
        return cls(
            terms, references, spellings, joined, corrections, snapshot.attributes, snapshot.settings.base
        )


class Items:
    """Items are given as nodes of Turtle: `wd:Q298` where they are linked, and else `<an IRI>`.

    `nodes` has a row for each statement, with its entity, value, office and neighbours, or nulls.
    `labels` has each node once, with the first label that it came with. `aliases` has its other names.
    """

    def __init__(self, contents: Contents) -> None:
        self._contents, statements = contents, contents.statements.reset_index(drop=True)
        self._names: list[pa.Table] = []
        self._aliases: list[pa.Table] = []
        nodes = {column: self._neighbours(statements, column) for column in NEIGHBOURS}
        turns = 3 * np.arange(len(statements))
        for turn, side in enumerate(("entity", "value", "office")):
            nodes[side] = self._named(statements, side, turns + turn)
        self.nodes = pa.table(nodes)
        self._name_manners(statements)
        self._respell(statements)
        names = pa.concat_tables(self._names).drop_null().sort_by("turn").drop_columns("turn")
        self.labels = names.filter(texts.is_first(names.select(["node"]))).sort_by("node")
        others = pa.concat_tables([names, *self._aliases])
        labels = texts.look_up(others["node"], self.labels["node"], self.labels["name"])
        others = others.filter(pc.not_equal(others["name"], labels))
        self.aliases = others.filter(texts.is_first(others)).sort_by(
            [("node", "ascending"), ("name", "ascending")]
        )

    def _named(self, rows: pd.DataFrame, side: str, turns: np.ndarray) -> pa.Array:
        """The nodes of one side of some statements. Of a node's labels, that with the lowest turn counts."""

        def folder(name: str) -> str | None:
            attribute, base = self._contents.attributes[name], self._contents.base
            if side == "office":
                return f"<{vocabulary.local_iri(base, 'office', name)}/" if attribute.is_office else None
            return f"<{vocabulary.local_iri(base, 'entity', getattr(attribute, side).lower())}/"

        folders = texts.each(folder, texts.column(rows, "attribute"))
        names, qids = texts.column(rows, side.replace("office", "entity")), texts.given(rows, f"{side}_qid")
        local = texts.joined(folders, texts.segments(names), ">")
        nodes = pc.coalesce(texts.where(folders.is_valid(), texts.joined("wd:", qids)), local)
        self._names.append(
            pa.table({"node": nodes, "name": texts.column(rows, f"{side}_label"), "turn": turns})
        )
        if side != "office":
            self._alias(nodes.filter(qids.is_valid()), names.filter(qids.is_valid()))
        return nodes

    def _neighbours(self, statements: pd.DataFrame, column: str) -> pa.Array:
        """For each statement, the node of the value before or after it."""
        named = statements[["attribute", "entity", "first_year", column]].rename(columns={column: "value"})
        named = named[named["value"] != ""].reset_index(names="row")
        if not len(named):
            return pa.nulls(len(statements), texts.TEXT)
        # One name may be linked to several people, so the term that is nearest in time is meant.
        held = statements[["attribute", "entity", "value", "first_year", "value_qid", "value_label"]]
        is_named = pc.is_in(texts.column(held, "value"), texts.column(named, "value"))  # sooner than `isin`
        found = pd.merge_asof(
            named.sort_values("first_year", kind="stable"),
            held[is_named.to_numpy(zero_copy_only=False)].sort_values("first_year", kind="stable"),
            on="first_year",
            by=["attribute", "entity", "value"],
            direction="nearest",
        ).fillna("")
        unknown = found["value_label"] == ""
        found.loc[unknown, "value_label"] = found.loc[unknown, "value"].map(readable)
        nodes = self._named(found, "value", np.full(len(found), -1))
        return texts.look_up(pa.array(statements.index), pa.array(found["row"]), nodes)

    def _name_manners(self, statements: pd.DataFrame) -> None:
        used = [(vocabulary.ACTING, "acting")] if statements["acting"].any() else []
        causes = set(statements["end_cause"].unique())
        used += [item for cause, item in vocabulary.END_CAUSES.items() if cause in causes]
        nodes, labels = texts.array(f"wd:{qid}" for qid, _ in used), texts.array(label for _, label in used)
        turns = np.full(len(used), 3 * len(statements))
        self._names.append(pa.table({"node": nodes, "name": labels, "turn": turns}))

    def _respell(self, statements: pd.DataFrame) -> None:
        spellings, pair = self._contents.spellings, ["attribute", "entity", "value"]
        if len(spellings):
            # An entity's spelling has no value.
            for side, rows in (("entity", statements[pair].assign(value="")), ("value", statements[pair])):
                found = spellings.merge(rows.drop_duplicates().reset_index(names="row"), on=pair)
                nodes = self.nodes[side].take(found["row"].to_numpy())
                self._alias(nodes, texts.column(found, "spelling"))
        for side in ("entity", "value"):
            rows = self._contents.joined
            self._alias(texts.joined("wd:", texts.given(rows, f"{side}_qid")), texts.column(rows, side))

    def _alias(self, nodes: pa.Array, spellings: pa.Array) -> None:
        self._aliases.append(pa.table({"node": nodes, "name": texts.each(readable, spellings)}))


def iris(nodes: pa.Array) -> pa.Array:
    """The whole IRI of each node."""
    linked = texts.joined(vocabulary.PREFIXES["wd"], pc.utf8_slice_codeunits(nodes, len("wd:")))
    return pc.if_else(pc.starts_with(nodes, "<"), pc.utf8_trim(nodes, "<>"), linked)
