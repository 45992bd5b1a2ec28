"""The Python API. Methods import what they need, so that a query never waits for pandas."""

from __future__ import annotations

import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tfwin_kb.assembly import exports
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.rdf.vocabulary import prefixes
from tfwin_kb.settings import Settings
from tfwin_kb.storage.snapshot import CACHE, Snapshot

if TYPE_CHECKING:
    import pandas as pd
    import pyoxigraph
    import rdflib

    from tfwin_kb.analysis.evaluation import Evaluation
    from tfwin_kb.analysis.explanation import Explanation
    from tfwin_kb.questions import Answer
    from tfwin_kb.rdf.results import QueryResult
    from tfwin_kb.rdf.shacl import Report
    from tfwin_kb.wikidata.summary import Summary

    Input = str | Path | pd.DataFrame
    AttributeLike = str | Path | Attribute

WIKIDATA = "https://query.wikidata.org/sparql"


class _Table:
    """A stored table, as a DataFrame attribute. `tfwin_kb.tables` describes the columns."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, kb: KnowledgeBase | None, owner: type) -> pd.DataFrame:
        return self if kb is None else kb.snapshot().table(self.name)  # type: ignore[return-value]


class KnowledgeBase:
    """Terms with their evidence, kept in a folder. Every call sees the folder's newest version."""

    terms = _Table()
    patterns = _Table()
    candidates = _Table()
    spellings = _Table()
    invariants = _Table()
    references = _Table()
    links = _Table()
    wikidata_terms = _Table()

    def __init__(self, snapshot: Snapshot) -> None:
        self.path = snapshot.path
        self._snapshot = snapshot
        self._stores: dict[Path, pyoxigraph.Store] = {}

    @classmethod
    def open(cls, path: str | Path) -> Self:
        return cls(Snapshot(Path(path)))

    @classmethod
    def build(
        cls,
        inputs: Input | Iterable[Input],
        attributes: AttributeLike | Iterable[AttributeLike],
        out: str | Path | None = None,
        *,
        signal: str | None = None,
        columns: Mapping[str, str] | None = None,
        date_order: str | None = None,
        gazetteer: str | Path | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        **settings: Any,
    ) -> Self:
        """Build from documents, observations or facts, each a file, a folder or a DataFrame.

        Without `out`, the knowledge base lives as long as the object. `settings` are those of `Settings`.
        """
        from tfwin_kb.assembly import pipeline, revision
        from tfwin_kb.inputs import ReadOptions, gather
        from tfwin_kb.storage import writer

        chosen, sought = Settings(**settings), pipeline.load_attributes(_listed(attributes))
        pipeline.mention_idle_settings(chosen)
        if out is not None:
            writer.existing(Path(out))  # refuse a wrong folder before the long work
        names = pipeline.read_gazetteer(gazetteer)
        given = gather(_listed(inputs), ReadOptions(signal, dict(columns or {}), date_order))
        observations = pipeline.observe(given, None, sought, chosen, names, jobs, scheduler)
        derived = pipeline.derive(observations, pipeline.assign_facts(given.facts, sought), sought, chosen)
        manifest = {
            "settings": asdict(chosen),
            "attributes": list(map(asdict, sought)),
            "invariants": pipeline.invariants_used(derived["invariants"], sought),
            "inputs": given.digests,
        }
        path = Path(tempfile.mkdtemp(prefix="tfwin-kb-") if out is None else out)
        with writer.locked(path):
            revision.publish(path, writer.existing(path), manifest, derived | {"gazetteer": names})
        built = cls.open(path)
        if out is None:
            weakref.finalize(built, shutil.rmtree, path, ignore_errors=True)
        return built

    @staticmethod
    def extract(
        documents: Input | Iterable[Input],
        attributes: AttributeLike | Iterable[AttributeLike],
        *,
        columns: Mapping[str, str] | None = None,
        date_order: str | None = None,
        gazetteer: str | Path | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        tagger: str = Settings.tagger,
    ) -> pd.DataFrame:
        """The observations in some documents, without building anything from them."""
        from tfwin_kb import tables
        from tfwin_kb.assembly import pipeline
        from tfwin_kb.inputs import ReadOptions, gather

        chosen, sought = Settings(tagger=tagger), pipeline.load_attributes(_listed(attributes))
        names = pipeline.read_gazetteer(gazetteer)
        given = gather(_listed(documents), ReadOptions(None, dict(columns or {}), date_order))
        if given.documents is None or len(given.observations) or len(given.facts):
            raise TfwinError("extract reads only documents; give observations and facts to build")
        return tables.in_use(pipeline.observe(given, None, sought, chosen, names, jobs, scheduler))

    def add(
        self,
        inputs: Input | Iterable[Input],
        *,
        signal: str | None = None,
        columns: Mapping[str, str] | None = None,
        date_order: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Take in more inputs, with the result of a full rebuild. Gives the terms that changed."""
        from tfwin_kb import tables
        from tfwin_kb.assembly import pipeline, revision
        from tfwin_kb.inputs import ReadOptions, gather
        from tfwin_kb.storage import writer

        with writer.locked(self.path):
            old = Snapshot(self.path)
            sought, settings = old.declared_attributes, old.settings
            options = ReadOptions(signal, dict(columns or {}), date_order)
            given = gather(_listed(inputs), options, skip={each["sha256"] for each in old.manifest["inputs"]})
            earlier, names = old.table("observations"), old.table("gazetteer")
            observations = pipeline.observe(given, earlier, sought, settings, names, jobs, scheduler)
            facts = tables.concat(
                [old.table("facts"), pipeline.assign_facts(given.facts, sought)], tables.TERMS
            )
            derived = pipeline.derive(observations, facts, sought, settings)
            manifest = {
                "invariants": pipeline.invariants_used(derived["invariants"], sought),
                "inputs": old.manifest["inputs"] + given.digests,
            }
            revision.publish(self.path, old, manifest, derived)
        return pipeline.changes(old.table("terms"), derived["terms"])

    def snapshot(self) -> Snapshot:
        """The newest version, with any edits to links.csv applied."""
        if not self._snapshot.is_current():
            self._snapshot = Snapshot(self.path)
        if self._snapshot.has_new_link_edits():
            from tfwin_kb.assembly import revision
            from tfwin_kb.storage import writer

            with writer.locked(self.path):
                if (newest := Snapshot(self.path)).has_new_link_edits():
                    revision.publish(self.path, newest, {}, {})
                self._snapshot = Snapshot(self.path)
        return self._snapshot

    @property
    def observations(self) -> pd.DataFrame:
        from tfwin_kb import tables

        return tables.in_use(self.snapshot().table("observations"))

    @property
    def attributes(self) -> dict[str, Attribute]:
        return self.snapshot().attributes

    @property
    def prefixes(self) -> dict[str, str]:
        """The prefixes that queries need not declare."""
        return prefixes(self.snapshot().settings.base)

    @property
    def store(self) -> pyoxigraph.Store:
        """The read-only store behind `query`."""
        from tfwin_kb.rdf import store

        snapshot, stores = self.snapshot(), self._stores
        if snapshot.cache not in stores:
            stores = self._stores = {snapshot.cache: store.cached(snapshot.turtle, snapshot.cache)}
        return stores[snapshot.cache]

    @property
    def graph(self) -> rdflib.Graph:
        """A copy of the graph, for rdflib. Changing it does not change the knowledge base."""
        import rdflib

        from tfwin_kb.rdf.rdflib_graph import fill

        return fill(rdflib.Graph(), self.snapshot().turtle())

    def query(self, sparql: str) -> QueryResult:
        from tfwin_kb.rdf.results import QueryResult
        from tfwin_kb.rdf.sparql import run

        return QueryResult(run(self.store, sparql, self.prefixes), self.prefixes)

    def ask(self, question: str) -> Answer:
        """Answer a question in English. One that is not wholly understood raises QuestionError."""
        from tfwin_kb.questions import answer

        snapshot = self.snapshot()
        return answer(question, self.store, snapshot.attributes, snapshot.settings.base, snapshot.cache)

    def explain(self, entity: str, value: str | None = None) -> Explanation:
        from tfwin_kb.analysis.explanation import explain

        return explain(self.snapshot(), entity, value)

    def reliabilities(self, attribute: str | None = None) -> pd.DataFrame:
        """The paper's table: a row for each pattern, with its reliability per signal."""
        from tfwin_kb.analysis.reliability import by_pattern

        patterns = self.patterns
        return by_pattern(patterns[patterns["attribute"] == self.attribute(attribute).name])

    def check(self) -> Report:
        """Run the SHACL shapes on graph.ttl, as it is on the disk."""
        from tfwin_kb.rdf import shacl, store

        return shacl.check(store.from_file(self.snapshot().graph_file))

    def evaluate(
        self, truth: Input, attribute: str | None = None, years: tuple[int, int] | None = None
    ) -> Evaluation:
        """Score one attribute's terms against a table of true ones."""
        from tfwin_kb.analysis.evaluation import evaluate
        from tfwin_kb.inputs import read_facts

        chosen, true = self.attribute(attribute), read_facts(truth)
        terms = exports.Selection(self.snapshot(), chosen.name).terms()
        return evaluate(terms, true[true["attribute"].isin(["", chosen.name])], chosen, years)

    def attribute(self, name: str | None = None) -> Attribute:
        """The attribute of this name or, without a name, the only one."""
        known = self.attributes
        if name is None and len(known) == 1:
            return next(iter(known.values()))
        if name not in known:
            problem = f"has no attribute {name!r}" if name else "has several attributes"
            raise TfwinError(f"{self.path} {problem}; choose {' or '.join(known)} with --attribute")
        return known[name]

    def export(
        self, format: str | None = None, path: str | Path | None = None, attribute: str | None = None
    ) -> str | None:
        """Write an export to `path`, or return it. By default the path's ending names the format."""
        selection = exports.Selection(self.snapshot(), attribute and self.attribute(attribute).name)
        if path is None:
            return exports.as_text(selection, format or "turtle")
        exports.save(selection, format, Path(path))
        return None

    def validate(self, source: str | Path = WIKIDATA, refresh: bool = False) -> Summary:
        """Link the names and give each term a verdict, from a SPARQL endpoint or an RDF file.

        If the source fails, ServiceError is raised, and the more complete of this run and the last is kept.
        """
        from tfwin_kb.assembly import revision
        from tfwin_kb.errors import ServiceError
        from tfwin_kb.storage import writer
        from tfwin_kb.wikidata.validation import validate

        self.snapshot()
        with writer.locked(self.path):
            old = Snapshot(self.path)
            statements = revision.unlinked(old.table("terms"), old.attributes)
            attributes, cache = list(old.attributes.values()), self.path / CACHE / "wikidata"
            found = validate(statements, attributes, old.table("links"), str(source), cache, refresh)
            if found.failure and revision.checked(found.verdicts) < revision.checked(old.table("terms")):
                raise ServiceError(f"{found.failure}. Until then the earlier verdicts stand")
            changed = {name: getattr(found, name) for name in revision.FINDINGS}
            revision.publish(self.path, old, {"validation": found.run}, changed)
        if found.failure:
            raise ServiceError(found.failure)
        return self.summary()

    def summary(self) -> Summary:
        """How the terms compare with Wikidata's, as of the last validation."""
        from tfwin_kb.wikidata.summary import summarise

        snapshot = self.snapshot()
        attributes = list(snapshot.attributes.values())
        return summarise(snapshot.table("terms"), snapshot.table("wikidata_terms"), attributes)

    def report(self) -> str:
        """The comparison with Wikidata as a self-contained HTML page."""
        from tfwin_kb.views.report import report

        return report(self.snapshot(), self.summary())

    def timeline(self, entity: str, attribute: str | None = None) -> Any:
        """An entity's terms as a drawing, above Wikidata's. Notebooks display it; str() gives SVG."""
        from tfwin_kb.views.drawings import timeline

        return timeline(self.snapshot(), entity, attribute)

    def reliability_plot(self, attribute: str | None = None) -> Any:
        """The commonest patterns' reliability per signal, as a drawing."""
        from tfwin_kb.views.drawings import reliability_plot

        return reliability_plot(self.reliabilities(attribute))

    def push(self, url: str, graph: str | None = None) -> None:
        """Replace a named graph of a triple store, through the Graph Store Protocol."""
        from tfwin_kb.wikidata.push import push

        snapshot = self.snapshot()
        push(snapshot.turtle(), url, graph or snapshot.settings.graph)

    def __repr__(self) -> str:
        return f"KnowledgeBase.open({str(self.path)!r})"


def _listed(given: Any) -> list[Any]:
    """One input or attribute, or several."""
    is_single = isinstance(given, str | Path | Attribute) or hasattr(given, "columns")
    return [given] if is_single else list(given)
