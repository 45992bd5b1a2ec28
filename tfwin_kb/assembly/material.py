"""What a knowledge base was given, as it was read. Everything else in it is derived from this."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from tfwin_kb import identity, keys, memory, tables
from tfwin_kb.assembly import attributes, repeats
from tfwin_kb.assembly.quoting import Texts
from tfwin_kb.inputs import Inputs, ReadOptions, gather
from tfwin_kb.mapping import Attribute
from tfwin_kb.parts import Parts
from tfwin_kb.sorting import among, distinct
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.workers import Workers, hired

Input = str | Path | pd.DataFrame

READINGS = {**tables.OBSERVATIONS, "input": "category"}  # `input` is the digest of an observation file
FACTS = {**tables.TERMS, **dict.fromkeys(("input", "office", "entity_qid", "value_qid"), "str")}
# Format version 1 kept no `input`. These mark its rows from observation files, and its sentences read again.
EARLIER_FILES, FRAGMENTS = "earlier files", "fragments"
_REPORT = {"sentence_key": "int64", "published": "category"}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReadingPlan:
    """How documents are read."""

    attributes: Sequence[Attribute]  # those that the user named, if any
    tagger: str
    gazetteer: pd.DataFrame
    jobs: int | None = None
    scheduler: str | None = None
    workers: Workers = field(default_factory=Workers)
    folder: Path | None = None

    @classmethod
    def asked_for(
        cls,
        named: Iterable[str | Path | Attribute],
        tagger: str,
        gazetteer: str | Path | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Self:
        """With the user's mappings and gazetteer read from their files."""
        loaded, names = attributes.load(named), pd.DataFrame()
        if gazetteer is not None:
            from tfwin_kb import text

            names = text.read_gazetteer(Path(gazetteer))
        return cls(loaded, tagger, names, jobs, scheduler)

    @contextmanager
    def at_work(self, folder: Path | None = None) -> Iterator["ReadingPlan"]:
        """With its workers, and with a folder for the parts."""
        memory.reuse_freed()
        with hired(self.jobs, self.scheduler) as workers:
            yield replace(self, workers=workers, folder=folder)

    def parts_of(self, documents: Iterable[Any] | None) -> Parts:
        if documents is None:
            return Parts()
        from tfwin_kb import text

        return text.read_parts(
            documents, self.attributes, self.workers, self.folder, self.tagger, self.gazetteer
        )


@dataclass(frozen=True)
class Material:
    """Names are not yet resolved in it."""

    readings: pd.DataFrame = field(default_factory=lambda: tables.empty(READINGS))  # of observation files
    parts: Parts = field(default_factory=Parts)  # of documents
    facts: pd.DataFrame = field(default_factory=lambda: tables.empty(FACTS))
    inputs: Sequence[Mapping[str, Any]] = ()  # each file's name and digest, and the options it was read with

    @classmethod
    def of(cls, version: Snapshot) -> Self:
        """An outdated knowledge base's is only good for its texts."""
        readings = version.table("observations" if version.manifest.get("outdated") else "readings")
        return cls(readings, version.parts(), version.table("facts"), version.manifest["inputs"])

    @property
    def texts(self) -> Texts:
        return Texts(self.readings, self.parts)

    def rows(self) -> pd.DataFrame:
        """All the readings, with keys in place of their texts."""
        # Format versions 1 and 2 kept the readings of documents with those of observation files.
        schema = identity.SCHEMA if self.parts or "fingerprint" in self.readings else keys.OBSERVATIONS
        return tables.concat([keys.keyed(self.readings), self.parts.rows(schema)], schema)

    def reports(self) -> np.ndarray:
        """The sentences, as `keys.of_reports` numbers them."""
        return distinct(np.append(_reports(keys.keyed(self.readings)), _reports(self.parts.rows(_REPORT))))

    def with_inputs(
        self, inputs: Sequence[Input], options: ReadOptions, reading: ReadingPlan, *, again: bool = False
    ) -> "Material":
        """This and the new inputs. With `again`, a file that was read with other options is read anew."""
        chosen = stated(options)
        skip = {each["sha256"] for each in self.inputs if not again or each.get("options") == chosen}
        given = gather(inputs, options, skip, reading.jobs)
        facts = attributes.with_named_attribute(tables.conform(given.facts, FACTS), reading.attributes)
        entries = [{**each, "options": chosen} for each in given.digests]
        read = reading.parts_of(given.documents)
        earlier = self._without_earlier_reading(inputs, given, reading, read)
        namesakes = repeats.namesakes(earlier.inputs, entries)
        unmarked = {each["sha256"] for each in earlier.inputs if "options" not in each}
        namesakes |= {(EARLIER_FILES, later) for old, later in namesakes if old in unmarked}
        names = {each["sha256"]: each["name"] for each in (*earlier.inputs, *entries)}
        readings = stacked(
            [_without_fragments_of(earlier.readings, read, keys.of_reports), given.observations]
        )
        grown = {later for _, later in namesakes}
        if earlier.parts and any(each["sha256"] in grown and each["kind"] == "documents" for each in entries):
            read = read.beyond(earlier.parts)  # or else a file that grows daily would be stored daily
        return Material(
            repeats.without_contained_files(readings, namesakes, names),
            earlier.parts + read,
            tables.concat([repeats.without_revised_facts(earlier.facts, facts, namesakes), facts], FACTS),
            [*earlier.inputs, *entries],
        )

    def _without_earlier_reading(
        self, inputs: Sequence[Input], given: Inputs, reading: ReadingPlan, read: Parts
    ) -> "Material":
        """Without what the files that are being read again gave the last time."""
        kinds = {each["sha256"]: each["kind"] for each in given.digests}
        again = [each for each in self.inputs if each["sha256"] in kinds]
        if not again:
            return self
        logger.info("Reading again, with the new options: %s", ", ".join(each["name"] for each in again[:5]))
        readings, parts = self.readings[~self.readings["input"].isin(kinds)], self.parts
        documents = [each for each in again if kinds[each["sha256"]] == "documents"]
        if documents:
            readings = _without_fragments_of(readings, read, lambda rows: rows["sentence_key"].to_numpy())
        # Rows do not say which file of documents they came from, so the file is read as before to find them.
        for options in repeats.distinct(each["options"] for each in documents if "options" in each):
            wanted = {each["sha256"] for each in documents if each.get("options") == options}
            others = {each["sha256"] for each in (*self.inputs, *given.digests)} - wanted
            tops = {re.split("[/:]", each["name"])[0] for each in given.digests if each["sha256"] in wanted}
            own = [each for each in inputs if not isinstance(each, str | Path) or Path(each).name in tops]
            before = reading.parts_of(gather(own or inputs, ReadOptions(**options), skip=others).documents)
            outdated = distinct(keys.of_quotations(before.rows(keys.KEYS)))
            readings = readings[~among(keys.of_quotations(keys.keyed(readings)), outdated)]
            parts = parts.without(before)
        return Material(
            readings,
            parts,
            self.facts[~self.facts["input"].isin(kinds)],
            [each for each in self.inputs if each["sha256"] not in kinds],
        )


def read_options(given: Mapping[str, Any], of_build: Mapping[str, Any] | None = None) -> ReadOptions:
    """The options that were given and, where they are silent, the build's as far as they fit a file."""
    chosen = {name: value for name, value in given.items() if value}
    options = ReadOptions(columns=dict(chosen.pop("columns", ())), **chosen)
    held = ReadOptions(**(of_build or {}))
    # --entity and --encoding describe one file, and would misread the next in silence.
    return replace(
        options,
        signal=options.signal or held.signal,
        date_order=options.date_order or held.date_order,
        usual_columns={role: name for role, name in held.columns.items() if role not in options.columns},
    )


def stated(options: ReadOptions) -> dict[str, Any]:
    """The options that are set, as the manifest keeps them."""
    return {name: value for name, value in asdict(options).items() if value}


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Readings in one table, with their texts and every further column that one of them has."""
    further = {str(name): str(kind) for frame in frames for name, kind in frame.dtypes.items()}
    further = {name: kind for name, kind in further.items() if name not in keys.KEYS}
    return tables.concat(frames, {**READINGS, **further, **READINGS})


def _reports(rows: pd.DataFrame) -> np.ndarray:
    return keys.of_reports(rows)[rows["sentence_key"] != 0]


def _without_fragments_of(
    readings: pd.DataFrame, read: Parts, numbers: Callable[[pd.DataFrame], np.ndarray]
) -> pd.DataFrame:
    """A whole document takes the place of the sentences that were kept of it. `numbers` tells which."""
    fragment = (readings["input"] == FRAGMENTS).to_numpy()
    if not fragment.any() or not read:
        return readings
    return readings[~(fragment & among(numbers(keys.keyed(readings)), distinct(numbers(read.rows(_REPORT)))))]
