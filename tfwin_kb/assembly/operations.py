"""What changes a knowledge base: building it, adding to it, applying people's edits and validating it."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from tfwin_kb import keys
from tfwin_kb.assembly import attributes as attribute_sets
from tfwin_kb.assembly import changes, decisions, linking, losses, partial, pipeline, revision, versions
from tfwin_kb.assembly.material import Input, Material, ReadingPlan, read_options, stated
from tfwin_kb.assembly.pipeline import Known, Tables
from tfwin_kb.assembly.revision import Sheets
from tfwin_kb.english.grammar import abridged, counted
from tfwin_kb.errors import KnowledgeBaseError, ServiceError, TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.parts import Parts
from tfwin_kb.settings import Settings
from tfwin_kb.storage import guard, unfinished, writer
from tfwin_kb.storage.snapshot import CACHE, Snapshot
from tfwin_kb.workers import Workers

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Build:
    """What a user asks `build` for."""

    inputs: Sequence[Input]
    options: Mapping[str, Any]  # for reading files
    reading: ReadingPlan
    settings: Settings
    other_files: Sequence[str | Path]  # mappings and the like, which no output may overwrite either
    replace: bool
    is_demo: bool = False


@dataclass(frozen=True)
class _Draft:
    """The parts of a new version that differ from the last."""

    manifest: dict[str, Any]
    tables: Tables
    sheets: Sheets
    attributes: Sequence[Attribute]
    parts: Parts | None = None

    def publish(self, path: Path, previous: Snapshot | None, **manifest: Any) -> None:
        revision.publish(path, previous, self.manifest | manifest, self.tables, self.sheets, self.parts)


@contextmanager
def revising(path: Path) -> Iterator[Snapshot]:
    """The newest version, with the right to replace it."""
    with writer.locked(path):
        yield versions.newest(path)


def build(path: Path, request: Build) -> None:
    pipeline.mention_idle_settings(request.settings)
    previous = _existing(path)
    if request.is_demo:
        guard.refuse_loss(path, losses.to_a_demo(previous), request.replace)
    if named := request.reading.attributes:  # what can be refused before the long work, is
        guard.refuse_loss(path, losses.of_attributes(previous, named), request.replace)
    sheets = Sheets.read(path, previous)
    with unfinished.folder(path) as folder, request.reading.at_work(folder) as reading:
        _build(path, replace(request, reading=reading), sheets)


def _build(path: Path, request: Build, sheets: Sheets) -> None:
    inputs, reading, settings = request.inputs, request.reading, request.settings
    named, options = reading.attributes, read_options(request.options)
    material = Material().with_inputs(inputs, options, reading)
    has_documents = any(each["kind"] == "documents" for each in material.inputs)
    if not (has_documents or len(material.facts) or len(material.readings) or sheets.corrections):
        raise TfwinError("the input has a header, but no rows")
    draft = _derived(material, reading, settings, sheets, material.facts)
    if not draft.attributes:
        raise TfwinError("no office has enough holders in the input; name what to find with --attribute")
    places = guard.places([*_paths(inputs), *request.other_files], path)
    with writer.locked(path):
        previous = _existing(path)
        lost = losses.of_inputs(previous, material, places, draft.tables["terms"])
        if not (previous and previous.manifest.get("discovered") and not named):
            lost = losses.of_attributes(previous, draft.attributes) + lost
        guard.refuse_loss(path, lost, request.replace)
        if revision.saved_sheets(path) != sheets.saved:
            draft = _derived(material, reading, settings, Sheets.read(path, previous), material.facts)
        findings = {name: revision.surviving(previous, name) for name in ("verdicts", "wikidata_terms")}
        draft = replace(draft, tables=draft.tables | findings | {"gazetteer": reading.gazetteer})
        marks = guard.places(_paths(inputs), path)
        draft.publish(
            path,
            previous,
            settings=asdict(settings),
            reading=stated(options),
            places=marks,
            other_places=places[len(marks) :],
            demo=request.is_demo,
        )


def add(
    path: Path, inputs: Sequence[Input], given: Mapping[str, Any], jobs: int | None, scheduler: str | None
) -> pd.DataFrame:
    with (
        revising(path) as old,
        unfinished.folder(path) as folder,
        _reading(old, jobs, scheduler).at_work(folder) as reading,
    ):
        sheets, earlier = Sheets.read(path, old), _material(old, reading)
        options = read_options(given, old.manifest.get("reading"))
        material = earlier.with_inputs(inputs, options, reading, again=any(given.values()))
        new_facts = material.facts[~material.facts["input"].isin(earlier.facts["input"])]
        is_new = material.inputs != earlier.inputs
        if is_new or old.manifest.get("outdated"):
            known = old.manifest.get("places", [])
            marks = [
                mark for each in _paths(inputs) for mark in _new_marks(guard.places([each], path), known)
            ]
            draft = _derived(material, reading, old.settings, sheets, new_facts, old)
            draft.publish(path, old, places=known + marks, demo=bool(old.manifest.get("demo")) and not is_new)
        return changes.between(old, versions.newest(path))


def apply_edits(path: Path, old: Snapshot, sheets: Sheets | None = None, **changed: Any) -> None:
    """Publish what the sheets now say, inferring again only what they touch. The caller holds the lock."""
    sheets = sheets or Sheets.read(path, old)
    manifest = {"validation": changed.pop("validation")} if "validation" in changed else {}
    if not old.manifest.get("outdated"):
        draft = _revised(old, sheets)
    elif sheets.corrections:
        reading = _reading(old)
        draft = _derived(_material(old, reading), reading, old.settings, sheets)
    else:
        draft = _Draft({}, {}, sheets, old.declared_attributes)
    replace(draft, tables=draft.tables | changed).publish(path, old, **manifest)


def validate(path: Path, source: str | None, refresh: bool) -> None:
    """If the source fails, ServiceError is raised, and the more complete of this run and the last is kept."""
    from tfwin_kb.wikidata import validation

    with revising(path) as old:
        sheets, terms = Sheets.read(path, old), revision.all_terms(old)
        found = validation.validate(
            revision.unlinked(terms, old.attributes),
            list(old.attributes.values()),
            linking.under_labels(sheets.links, old.table("spellings")),
            source,
            path / CACHE / "wikidata",
            refresh,
        )
        if found.failure and revision.checked(found.verdicts) < revision.checked(terms):
            raise ServiceError(f"{found.failure}. Until then the earlier verdicts stand")
        sheets = replace(sheets, links=linking.after_validation(found.links, sheets.links))
        apply_edits(
            path,
            old,
            sheets,
            validation=found.run,
            verdicts=found.verdicts,
            wikidata_terms=found.wikidata_terms,
        )
    if found.failure:
        raise ServiceError(found.failure)


def stored_evidence(version: Snapshot) -> Known:
    """An outdated knowledge base's is only good for looking names up."""
    if "evidence" not in version.derived:
        names = ("terms", "spellings") if version.manifest.get("outdated") else ("imported", "aliases")
        observations, (imported, aliases) = (
            keys.keyed(version.table("observations")),
            map(version.table, names),
        )
        version.derived["evidence"] = Known(
            version.declared_attributes, observations, imported, aliases, Material.of(version).texts
        )
    return version.derived["evidence"]


def _derived(
    material: Material,
    reading: ReadingPlan,
    settings: Settings,
    sheets: Sheets,
    new_facts: pd.DataFrame | None = None,
    old: Snapshot | None = None,
) -> _Draft:
    """Everything, from the material."""
    named = reading.attributes
    if new_facts is not None:
        own = attribute_sets.filed(new_facts, attribute_sets.to_read(named), quietly=True)
        sheets = replace(sheets, links=linking.with_given_items(sheets.links, own))
    judgements = decisions.judgements(sheets.corrections, sheets.links)
    known = pipeline.resolve(material, named, settings, judgements, reading.workers)
    if old:
        with suppress(KnowledgeBaseError):  # a damaged table is about to be replaced
            known = replace(known, texts=replace(known.texts, cited=old.table("references")))
    if used := int((known.observations["entity_type"] != "").sum()):
        logger.info("Inferring from %s", counted(used, "observation"))
    draft = _inferred(known, settings, sheets, None, (), reading.workers)
    manifest = {"inputs": list(material.inputs), "discovered": not named, "outdated": False, "shipped": []}
    stored = known.tables | {"readings": material.readings, "facts": material.facts}
    return replace(
        draft, manifest=draft.manifest | manifest, tables=draft.tables | stored, parts=material.parts
    )


def _revised(old: Snapshot, sheets: Sheets) -> _Draft:
    judgements = decisions.judgements(sheets.corrections, sheets.links)
    same_names = list(map(list, judgements)) == old.manifest["judgements"]
    if same_names and not sheets.corrections and not len(old.table("corrections")):
        return _Draft({}, {}, sheets, old.declared_attributes)
    before, workers = stored_evidence(old), Workers(1)  # a server's threads make forking unsafe
    if same_names:
        return _inferred(before, old.settings, sheets, old, (), workers)
    known = pipeline.resolve(
        Material.of(old), versions.named_attributes(old), old.settings, judgements, workers
    )
    touched = partial.touched_by_names(before, known, old.table("decisions"))
    if old.settings.method != Settings.method:  # the paper's methods weigh all observations of their types
        touched |= old.attributes.keys()
    draft = _inferred(known, old.settings, sheets, old, touched, workers)
    return replace(draft, tables=draft.tables | known.tables)


def _inferred(
    known: Known,
    settings: Settings,
    sheets: Sheets,
    old: Snapshot | None,
    touched: Collection[str],
    workers: Workers,
) -> _Draft:
    """The findings. Those of `old` are kept for each attribute that is not touched, nor decided anew."""
    in_force, meant = decisions.decide(sheets.corrections, known.attributes, known.pairs)
    decided = decisions.as_table(in_force)
    if old is None:
        found = whole = pipeline.infer(known, settings, in_force, workers)
    else:
        only = {*touched, *partial.touched_by_decisions(old.table("decisions"), decided)}
        whole = {name: old.table(name) for name in pipeline.FINDINGS} | {"terms": revision.all_terms(old)}
        found = {}
        if only:
            found = partial.spliced(whole, pipeline.infer(known, settings, in_force, workers, only), only)
        whole |= found
    found |= {"spellings": pipeline.spellings(known.aliases, whole)}
    corrections = pipeline.corrections_table(sheets.corrections, meant, known, whole["terms"])
    idle = [
        str(each)
        for each, matched in zip(sheets.corrections, corrections["matched"], strict=True)
        if not matched
    ]
    if idle:
        logger.warning("kept, but matching nothing, in corrections.csv: %s", "; ".join(abridged(idle, 10)))
    manifest = {
        "attributes": list(map(asdict, known.attributes)),
        "invariants": pipeline.invariants_used(whole["invariants"], known.attributes),
        "judgements": decisions.judgements(sheets.corrections, sheets.links),
    }
    return _Draft(
        manifest, found | {"corrections": corrections, "decisions": decided}, sheets, known.attributes
    )


def _reading(version: Snapshot, jobs: int | None = None, scheduler: str | None = None) -> ReadingPlan:
    named = versions.named_attributes(version)
    return ReadingPlan(named, version.settings.tagger, version.table("gazetteer"), jobs, scheduler)


def _material(version: Snapshot, reading: ReadingPlan) -> Material:
    if version.manifest.get("outdated"):
        logger.info("%s was built by an earlier release, so all its terms are inferred anew", version.path)
        return versions.material_read_again(version, reading)
    return Material.of(version)


def _existing(path: Path) -> Snapshot | None:
    return writer.existing(path) and versions.newest(path)


def _paths(inputs: Sequence[Input]) -> list[str | Path]:
    return [each for each in inputs if isinstance(each, str | Path)]


def _new_marks(marks: list[str], known: Sequence[str]) -> list[str]:
    return [] if set(marks) <= set(known) else marks
