"""The Python API. Methods import what they need, so that a query never waits for pandas."""

from __future__ import annotations

import shutil
import tempfile
import weakref
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

from tfwin_kb.assembly import exports
from tfwin_kb.assembly.versions import newest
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
    from tfwin_kb.analysis.review import Review
    from tfwin_kb.assembly.correcting import Outcome
    from tfwin_kb.assembly.operations import Build
    from tfwin_kb.questions import Answer
    from tfwin_kb.rdf.results import QueryResult
    from tfwin_kb.rdf.shacl import Report
    from tfwin_kb.wikidata.summary import Summary

    Input = str | Path | pd.DataFrame
    AttributeLike = str | Path | Attribute


class _Table:
    """A stored table, as a DataFrame attribute. `tfwin_kb.tables` describes the columns."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, kb: None, owner: type) -> Self: ...
    @overload
    def __get__(self, kb: KnowledgeBase, owner: type) -> pd.DataFrame: ...
    def __get__(self, kb: KnowledgeBase | None, owner: type) -> Self | pd.DataFrame:
        return self if kb is None else kb.snapshot().table(self.name)


class KnowledgeBase:
    """Terms with their evidence, kept in a folder. Every call sees the folder's newest version."""

    terms = _Table()
    patterns = _Table()
    candidates = _Table()
    spellings = _Table()
    invariants = _Table()
    references = _Table()
    corrections = _Table()
    links = _Table()
    wikidata_terms = _Table()

    def __init__(self, snapshot: Snapshot) -> None:
        self.path = snapshot.path
        self._snapshot = snapshot
        self._stores: dict[Path, pyoxigraph.Store] = {}

    @classmethod
    def open(cls, path: str | Path) -> Self:
        return cls(newest(Path(path)))

    @classmethod
    def build(
        cls,
        inputs: Input | Iterable[Input],
        attributes: AttributeLike | Iterable[AttributeLike] | None = None,
        out: str | Path | None = None,
        *,
        replace: bool = False,
        gazetteer: str | Path | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> Self:
        """Build from documents, observations or facts, each a file, a folder or a DataFrame.

        Without attributes, every office in the inputs is found. Without `out`, the knowledge base lives as
        long as the object. `options` are those of `Settings` and of `ReadOptions`.
        """
        from tfwin_kb.assembly import operations
        from tfwin_kb.assembly.material import ReadingPlan

        settings = Settings(
            **{each.name: options.pop(each.name) for each in fields(Settings) if each.name in options}
        )
        named = _listed(attributes)
        reading = ReadingPlan.asked_for(named, settings.tagger, gazetteer, jobs, scheduler)
        files = [each for each in (*named, gazetteer, settings.vectors) if isinstance(each, str | Path)]
        request = operations.Build(_listed(inputs), options, reading, settings, files, replace)
        return cls._built(request, out)

    @classmethod
    def demo(cls, out: str | Path | None = None, *, replace: bool = False) -> Self:
        """The demo's knowledge base. Until inputs are added to it, any build may replace it."""
        from tfwin_kb import demo
        from tfwin_kb.assembly import operations
        from tfwin_kb.assembly.material import ReadingPlan

        reading = ReadingPlan.asked_for(demo.ATTRIBUTES, Settings.tagger)
        return cls._built(
            operations.Build([demo.NEWS], {}, reading, Settings(), [], replace, is_demo=True), out
        )

    @classmethod
    def _built(cls, request: Build, out: str | Path | None) -> Self:
        from tfwin_kb.assembly import operations

        if out is not None:
            operations.build(Path(out), request)
            return cls.open(out)._with_index()
        with ExitStack() as cleanup:
            path = Path(tempfile.mkdtemp(prefix="tfwin-kb-"))
            cleanup.callback(shutil.rmtree, path, ignore_errors=True)
            operations.build(path, request)
            built = cls.open(path)
            weakref.finalize(built, cleanup.pop_all().close)
        return built

    @staticmethod
    def extract(
        documents: Input | Iterable[Input],
        attributes: AttributeLike | Iterable[AttributeLike] | None = None,
        *,
        gazetteer: str | Path | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        tagger: str = Settings.tagger,
        **options: Any,
    ) -> pd.DataFrame:
        """The observations in some documents, without building anything from them."""
        from tfwin_kb.assembly import pipeline
        from tfwin_kb.assembly.material import ReadingPlan, read_options

        reading = ReadingPlan.asked_for(
            _listed(attributes), Settings(tagger=tagger).tagger, gazetteer, jobs, scheduler
        )
        return pipeline.extract(_listed(documents), read_options(options), reading)

    def add(
        self,
        inputs: Input | Iterable[Input],
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """Take in more inputs, with the result of a full rebuild. Gives the terms that changed."""
        from tfwin_kb.assembly import operations

        self.snapshot()
        changes = operations.add(self.path, _listed(inputs), options, jobs, scheduler)
        self._with_index()
        return changes

    def _with_index(self) -> Self:
        from tfwin_kb import questions

        questions.prepare(self.snapshot())
        return self

    def reject(
        self, entity: str, value: str, attribute: str | None = None, year: int | None = None, note: str = ""
    ) -> Outcome:
        """Say that a pair has no term: none at all, or none in that year."""
        return self._correct(
            action="reject", entity=entity, value=value, attribute=attribute, year=year, note=note
        )

    def accept(
        self,
        entity: str,
        value: str,
        attribute: str | None = None,
        year: int | None = None,
        start: object = None,
        end: object = None,
        note: str = "",
    ) -> Outcome:
        """Vouch for a term or add one, and perhaps set its dates. `year` tells a pair's terms apart."""
        term = {"entity": entity, "value": value, "attribute": attribute, "year": year}
        return self._correct(action="accept", **term, start=start, end=end, note=note)

    def same(self, name: str, other: str, note: str = "") -> Outcome:
        """Say that two names are one person or one body."""
        return self._correct(action="same", name=name, other_name=other, note=note)

    def apart(self, name: str, other: str, note: str = "") -> Outcome:
        """Say that two names are different people or bodies."""
        return self._correct(action="apart", name=name, other_name=other, note=note)

    def undo(self, id: str | None = None) -> Outcome:
        """Take back the correction with this id, or the last one."""
        from tfwin_kb.assembly import correcting

        return correcting.undo(self.snapshot, id)

    def link(
        self, attribute: str, role: str, entity: str, value: str = "", year: int = 0, qid: str | None = None
    ) -> pd.DataFrame:
        """Set one row of links.csv to an item or, with "", to none; None takes the edit back."""
        from tfwin_kb.assembly import correcting

        return correcting.link(
            self.snapshot, (self.attribute(attribute).name, role, entity, value, year), qid
        )

    def _correct(self, **cells: object) -> Outcome:
        from tfwin_kb.assembly import correcting

        return correcting.correct(self.snapshot, cells)

    def snapshot(self) -> Snapshot:
        """The newest version, with any edits to links.csv and corrections.csv applied."""
        if not self._snapshot.is_current():
            self._snapshot = newest(self.path)
        if self._snapshot.has_new_edits():
            from tfwin_kb.assembly import operations

            with operations.revising(self.path) as stored:
                if stored.has_new_edits():
                    operations.apply_edits(self.path, stored)
                self._snapshot = newest(self.path)
        return self._snapshot

    @property
    def observations(self) -> pd.DataFrame:
        from tfwin_kb.assembly import operations

        known = operations.stored_evidence(self.snapshot())
        return known.texts.in_use(known.observations)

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
        from tfwin_kb.rdf import results

        return results.query(self.store, sparql, self.prefixes)

    def ask(self, question: str) -> Answer:
        """Answer a question in English. One that is not wholly understood raises QuestionError."""
        from tfwin_kb.questions import answer

        return answer(question, self.snapshot())

    def explain(self, entity: str, value: str | None = None, attribute: str | None = None) -> Explanation:
        from tfwin_kb.analysis.explanation import explain

        return explain(self.snapshot(), entity, value, attribute and self.attribute(attribute).name)

    def review(self, top: int = 20, attribute: str | None = None) -> Review:
        """The terms most worth a person's look, each with its reason."""
        from tfwin_kb.analysis.review import review

        return review(self.snapshot(), top, attribute and self.attribute(attribute).name)

    def reliabilities(self, attribute: str | None = None) -> pd.DataFrame:
        """The paper's table: a row for each pattern, with its reliability per signal."""
        from tfwin_kb.analysis.reliability import by_pattern

        patterns = self.patterns
        return by_pattern(patterns[patterns["attribute"] == self.attribute(attribute).name])

    def offices(self, top: int | None = None) -> pd.DataFrame:
        """Each attribute with its entities, terms and mentions, the largest first."""
        from tfwin_kb.discovery import offices

        return offices(self.snapshot(), top)

    def check(self) -> Report:
        """Run the SHACL shapes on graph.ttl, as it is on the disk."""
        from tfwin_kb.rdf.shacl import check_file

        snapshot = self.snapshot()
        return check_file(snapshot.graph_file, snapshot.manifest["graph_id"])

    def evaluate(
        self,
        truth: Input,
        attribute: str | None = None,
        years: tuple[int, int] | None = None,
        aliases: Any = None,
        exact_names: bool = False,
    ) -> Evaluation:
        """Score the terms against a table of true ones."""
        from tfwin_kb.analysis.evaluation import evaluate_snapshot

        name = attribute and self.attribute(attribute).name
        return evaluate_snapshot(self.snapshot(), truth, name, years, aliases, exact_names)

    def attribute(self, name: str | None = None) -> Attribute:
        """The attribute of this name or, without a name, the only one."""
        return self.snapshot().attribute(name)

    def export(
        self, format: str | None = None, path: str | Path | None = None, attribute: str | None = None
    ) -> str | None:
        """Write an export to `path`, or return it. By default the path's ending names the format."""
        selection = exports.Selection(self.snapshot(), attribute and self.attribute(attribute).name)
        if path is None:
            return exports.as_text(selection, format or "turtle")
        exports.save(selection, format, Path(path))
        return None

    def validate(self, source: str | Path | None = None, refresh: bool = False) -> Summary:
        """Link the names and give each term a verdict, from a SPARQL endpoint or an RDF file.

        If the source fails, ServiceError is raised, and the more complete of this run and the last is kept.
        """
        from tfwin_kb.assembly import operations

        self.snapshot()
        operations.validate(self.path, None if source is None else str(source), refresh)
        return self._with_index().summary()

    def summary(self) -> Summary:
        """How the terms compare with Wikidata's, as of the last validation."""
        from tfwin_kb.wikidata.summary import summarise

        return summarise(self.snapshot())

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

    def push(self, url: str, graph: str | None = None, replace: bool = False) -> None:
        """Replace a named graph of a triple store, through the Graph Store Protocol."""
        from tfwin_kb.wikidata.push import push

        snapshot = self.snapshot()
        push(
            snapshot.turtle(), url, graph or snapshot.settings.graph, self.path / CACHE / "wikidata", replace
        )

    def __repr__(self) -> str:
        return f"KnowledgeBase.open({str(self.path)!r})"


def _listed(given: Any) -> list[Any]:
    """One input or attribute, several, or none."""
    if given is None:
        return []
    is_single = isinstance(given, str | Path | Attribute) or hasattr(given, "columns")
    return [given] if is_single else list(given)
