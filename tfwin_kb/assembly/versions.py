"""Knowledge bases of format version 1, shown in today's form. Opening one changes nothing on disk.

Its terms stand as they were stored until inputs are added or a term is corrected. Until then the manifest
says that it is `outdated`, even once a validation has rewritten it in today's format.
"""

from __future__ import annotations

import io
import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfwin_kb.mapping import Attribute
from tfwin_kb.storage.snapshot import CACHE, Snapshot, digest

if TYPE_CHECKING:
    import pandas as pd

    from tfwin_kb.assembly.material import Material, ReadingPlan
    from tfwin_kb.tables import Schema

# The digests of the mappings and of the demo's documents that shipped with format version 1.
_SHIPPED = {
    *("502462a54892", "ce90b9208ef5", "5bd231150f76", "e32092f29afe"),
    *("66fe445a0641", "6462e5cf89c8", "4d02d1debeac", "71f9136175d1"),
}
_DEMO = (["6499bb1d8fd5"], ["president", "prime_minister"])


def newest(path: Path) -> Snapshot:
    """The version of a knowledge base that is on the disk now."""
    found = Snapshot(path)
    while found.manifest["format_version"] == 1 and not isinstance(found, Version1):
        again = Version1(path)
        found = again if again.manifest["format_version"] == 1 else Snapshot(path)
    return found


def schemas() -> dict[str, Schema]:
    """The tables that every knowledge base has, outdated or not."""
    from tfwin_kb import tables
    from tfwin_kb.assembly.corrections import CORRECTIONS
    from tfwin_kb.inference.interface import SCHEMAS
    from tfwin_kb.wikidata.tables import LINKS, VERDICTS, WIKIDATA_TERMS

    return {
        **SCHEMAS,
        "terms": tables.STATEMENTS,
        "joined": tables.STATEMENTS,
        "observations": tables.OBSERVATIONS,
        "references": tables.REFERENCES,
        "corrections": CORRECTIONS,
        "links": LINKS,
        "verdicts": VERDICTS,
        "wikidata_terms": WIKIDATA_TERMS,
    }


class Version1(Snapshot):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        declared, inputs = self.manifest["attributes"], self.manifest["inputs"]
        self.manifest |= {
            "outdated": True,
            "demo": ([each["sha256"][:12] for each in inputs], [each["name"] for each in declared]) == _DEMO,
            "shipped": [each["name"] for each in declared if _digest(each) in _SHIPPED],
        }

    @property
    def cache(self) -> Path:
        return self.path / CACHE / f"graph-{self.manifest['graph_id']}-as-2"

    def turtle(self) -> bytes:
        return self._turtle

    @cached_property
    def _turtle(self) -> bytes:
        from tfwin_kb.rdf.items import Contents
        from tfwin_kb.rdf.turtle import write_turtle

        write_turtle(file := io.BytesIO(), Contents.of(self))
        return file.getvalue()

    def _load(self, name: str) -> pd.DataFrame:
        import pandas as pd

        from tfwin_kb import tables
        from tfwin_kb.assembly.terms import completed

        stored = pd.DataFrame() if name in ("joined", "corrections") else super()._load(name)
        if name not in schemas():
            return stored
        table = tables.conform(stored, schemas()[name])
        if name == "observations":  # the next `add` needs to know which rows were read from which document
            return table.assign(
                **{each: stored[each] for each in ("fingerprint", "position") if each in stored}
            )
        return completed(table) if name == "terms" else table


def named_attributes(version: Snapshot) -> list[Attribute]:
    """The attributes to infer anew. One that shipped with version 1 gives way to today's of that name."""
    if version.manifest.get("discovered"):
        return []
    shipped = version.manifest.get("shipped", ())
    return [
        Attribute.load(each.name) if each.name in shipped else each for each in version.declared_attributes
    ]


def material_read_again(version: Snapshot, reading: ReadingPlan) -> Material:
    """An outdated knowledge base's material. What it read lacks roles and holds guesses from datelines.

    So the sentences that it kept of each document are read again, as a short document.
    """
    import pandas as pd
    import pyarrow as pa

    from tfwin_kb import tables, text
    from tfwin_kb.assembly.material import EARLIER_FILES, FACTS, FRAGMENTS, READINGS, Material, stacked

    observations = version.table("observations")
    from_text = observations.get("fingerprint", pd.Series(0, observations.index)) != 0
    given = tables.conform(observations[~from_text], READINGS).assign(input=EARLIER_FILES)
    parts = [given.astype({"input": "category"})]
    if from_text.any():
        source = {"document": "id", "published": "date", "title": "title", "url": "url"}
        rows = observations[from_text].sort_values(["fingerprint", "position"], kind="stable")
        rows = rows.drop_duplicates(["fingerprint", "sentence"]).astype(
            dict.fromkeys([*source, "sentence"], "str")
        )
        # The title is read as the document's first sentence in any case.
        rows["text"] = rows["sentence"].mask(rows["sentence"] == rows["title"], "")
        texts = rows.groupby(["fingerprint", *source])["text"].agg(
            lambda each: "\n\n".join(filter(None, each))
        )
        documents = texts.reset_index().rename(columns=source)[[*source.values(), "text"]]
        read = text.extract(
            [pa.Table.from_pandas(documents, preserve_index=False)],
            reading.attributes,
            jobs=reading.jobs,
            tagger=reading.tagger,
            gazetteer=reading.gazetteer,
        )
        parts.append(read.assign(input=FRAGMENTS).astype({"input": "category"}))
    facts = tables.conform(version.table("facts").assign(input=EARLIER_FILES), FACTS)
    return Material(stacked(parts), facts=facts, inputs=version.manifest["inputs"])


def _digest(declared: Mapping[str, Any]) -> str:
    return digest(json.dumps(declared, sort_keys=True).encode())[:12]
