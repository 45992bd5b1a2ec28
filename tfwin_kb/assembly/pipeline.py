"""From what was read to the tables of a knowledge base: names, then attributes, then terms."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby

import pandas as pd

from tfwin_kb import identity, inference, keys, memory, progress, spilling, tables
from tfwin_kb.assembly import attributes as attribute_sets
from tfwin_kb.assembly import citing, evidence
from tfwin_kb.assembly import corrections as sheet
from tfwin_kb.assembly import decisions as deciding
from tfwin_kb.assembly.corrections import Correction
from tfwin_kb.assembly.material import Input, Material, ReadingPlan
from tfwin_kb.assembly.naming import Pairs
from tfwin_kb.assembly.quoting import Texts
from tfwin_kb.assembly.terms import PAIR, completed, distinct_facts, identified, meeting
from tfwin_kb.english.grammar import abridged, joined
from tfwin_kb.errors import TfwinError
from tfwin_kb.inference.interface import SCHEMAS, Task
from tfwin_kb.inference.misdated import are_misdated
from tfwin_kb.inference.selection import select
from tfwin_kb.inference.splitting import Splitting
from tfwin_kb.inputs import ReadOptions, gather
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings
from tfwin_kb.workers import Workers

Tables = dict[str, pd.DataFrame]
_Job = tuple[Task, set[str]]  # the first task also takes the attributes that have only facts

FINDINGS = ("terms", "references", "patterns", "candidates", "invariants")  # the tables that `infer` gives
_SETTINGS_OF = {"tfwin": ("alpha", "counts", "shared_reliability"), "truepie": ("vectors",)}
_HUGE_TASK_ROWS = 600_000  # such a task takes hundreds of megabytes
_MOST_NAMES_TO_FORK = 100_000  # more leave hundreds of megabytes behind, which each fork would come to copy

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Known:
    """The material with one label for each name. Its `tables` are stored under their own names."""

    attributes: Sequence[Attribute]
    observations: pd.DataFrame  # keys.OBSERVATIONS
    imported: pd.DataFrame  # the facts, each once, under their attributes
    aliases: pd.DataFrame  # tables.SPELLINGS, for every pair that was observed
    texts: Texts

    @property
    def tables(self) -> Tables:
        return {"observations": self.observations, "imported": self.imported, "aliases": self.aliases}

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.observations, self.imported, self.aliases)


def mention_idle_settings(settings: Settings) -> None:
    for method, names in _SETTINGS_OF.items():
        for name in names:
            if method != settings.method and getattr(settings, name) != getattr(Settings, name):
                logger.warning("--%s has no effect without --method %s", name.replace("_", "-"), method)


def extract(documents: Sequence[Input], options: ReadOptions, reading: ReadingPlan) -> pd.DataFrame:
    """The observations in some documents, under their labels."""
    given = gather(documents, options)
    if given.documents is None or len(given.observations) or len(given.facts):
        raise TfwinError("extract reads only documents; give observations and facts to build")
    with reading.at_work() as working:
        material = Material(parts=working.parts_of(given.documents))
    resolved = identity.resolve(material.rows(), attribute_sets.to_read(reading.attributes))
    return material.texts.in_use(resolved.observations)


def resolve(
    material: Material,
    named: Sequence[Attribute],
    settings: Settings,
    judgements: Sequence[deciding.Judgement],
    workers: Workers,
) -> Known:
    """Join the spellings of each name. With no attribute named, find the attributes too."""
    # The paper's methods are reproduced on the authors' names as they are.
    join_given = settings.method == Settings.method
    said = [identity.Judgement(*each) for each in judgements]
    sent = replace(material, parts=material.parts.for_workers(workers))
    return Known(*workers.call(_resolved, sent, named, said, join_given), material.texts)


def _resolved(
    material: Material, named: Sequence[Attribute], said: Sequence[identity.Judgement], join_given: bool
) -> tuple[Sequence[Attribute], pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    def resolved(attributes: Sequence[Attribute], facts: pd.DataFrame) -> identity.Resolved:
        found = identity.resolve(material.rows(), attributes, facts, said, join_given=join_given)
        kept = tables.conform(found.observations, keys.OBSERVATIONS)
        found = replace(found, observations=spilling.spilled_table(kept))
        del kept
        memory.release()
        return found

    attributes = attribute_sets.to_read(named)
    facts = attribute_sets.filed(material.facts, attributes, quietly=not named)
    if named and len(material.facts) and not (len(facts) or len(material.readings) or material.parts):
        raise TfwinError(
            f"no fact is of {joined([each.name for each in named], 'or')}; "
            "without --attribute, each is filed under the office that it names"
        )
    found = resolved(attributes, facts)
    if not named:
        attributes = attribute_sets.discovered(found.observations, material.facts)
        if len(every := attribute_sets.filed(material.facts, attributes)) > len(facts):
            del found
            found = resolved(attribute_sets.load([*attribute_sets.to_read(()), *attributes]), every)
    imported = completed(distinct_facts(tables.conform(found.facts, tables.TERMS)))
    return attributes, found.observations, imported, found.spellings_of(attributes)


def infer(
    known: Known,
    settings: Settings,
    decisions: Sequence[Correction],
    workers: Workers,
    only: Collection[str] | None = None,
) -> Tables:
    """The terms and the other findings, of all attributes or only of some. Each attribute's are its own."""
    attributes = [each for each in known.attributes if only is None or each.name in only]
    names = {each.name for each in attributes}
    imported = known.imported[known.imported["attribute"].isin(names)]
    with_facts = set(imported["attribute"].unique())
    sought = [
        each
        for each in attributes
        if each.name not in with_facts or tables.of_types(known.observations, each).any()
    ]
    own = [each for each in decisions if each.attribute in names]
    imported, undecided = deciding.enforced(imported, own, adding=False)
    settled = tables.concat(
        [imported.assign(action=tables.IMPORT), deciding.as_table(undecided)], tables.DECISIONS
    )
    whole = Task(
        _well_dated(known) if sought else known.observations, sought, settings, settled, only is None
    )
    if settings.method != Settings.method:  # they may read files, which a cluster need not see
        workers = Workers(1)
    unsought = names - {each.name for each in sought}
    large = len(known.observations["value"].cat.categories) > _MOST_NAMES_TO_FORK
    solved = _in_turns(partial(_findings, imported, undecided), Splitting(whole), unsought, workers, large)
    shares = list(progress.track(solved, "Inferring"))
    found = {
        name: pd.concat(share[name] for share in shares).sort_values(
            "term" if name == "references" else "attribute", kind="stable", ignore_index=True
        )
        for name in FINDINGS
    }
    return found | {
        "references": tables.conform(known.texts.added_to(found["references"]), tables.REFERENCES)
    }


def _in_turns(
    solve: Callable[[_Job], Tables], splitting: Splitting, unsought: set[str], workers: Workers, large: bool
) -> Iterator[Tables]:
    """Each task's findings. One machine does not run two huge tasks at once."""

    def job(number: int) -> _Job:
        return splitting.task(number), set() if number else unsought

    sizes = splitting.sizes
    for is_huge, numbers in groupby(range(len(sizes)), lambda number: sizes[number] > _HUGE_TASK_ROWS):
        memory.release()
        yield from (workers.sparing() if is_huge else workers).map_from(job, solve, numbers, large=large)
    memory.release()


def _findings(imported: pd.DataFrame, undecided: Sequence[Correction], job: _Job) -> Tables:
    """References have no texts yet."""
    task, others = job
    names = {*others, *(each.name for each in task.attributes)}
    imported = imported[imported["attribute"].isin(names)]
    found = inference.solve(task)
    inferred = completed(found.terms)
    if task.settings.method != Settings.method and len(imported):  # the default method has made way for them
        inferred = inferred[~meeting(inferred, imported)]
    if len(imported):  # a term with no time adds nothing to a fact about its pair
        inferred = inferred[(inferred["first_year"] != 0) | ~tables.is_among(inferred, imported, PAIR)]
    own = [each for each in undecided if each.attribute in names]
    inferred, _ = deciding.enforced(inferred, own, adding=True)

    terms = identified(
        pd.concat([imported.assign(cites=False), inferred.assign(cites=True)], ignore_index=True)
    )
    cited = terms[terms.pop("cites")]
    references = tables.empty(citing.CITATIONS)
    if len(cited):
        chosen = found.selection or select(task.observations, task.attributes, cited)
        weighed = evidence.weigh(task.observations, task.attributes, chosen, cited, found.patterns)
        references = citing.cite(weighed, cited)
    return {name: getattr(found, name) for name in FINDINGS if name in SCHEMAS} | {
        "terms": terms,
        "references": references,
    }


def _well_dated(known: Known) -> pd.DataFrame:
    misdated = are_misdated(known.observations)
    if not misdated.any():
        return known.observations
    sources = known.texts.added_to(
        known.observations[misdated].drop_duplicates(["document_key", "published"])
    )
    rows = sorted(sources[["document", "published", "sentence"]].to_numpy().tolist())
    named = [f"{document} ({date}: “{sentence[:60]}”)" for document, date, sentence in rows]
    logger.warning("not using documents dated decades from all others: %s", joined(abridged(named, 5)))
    return known.observations[~misdated]


def corrections_table(
    corrections: Sequence[Correction],
    meant: Mapping[str, Sequence[Correction]],
    known: Known,
    terms: pd.DataFrame,
) -> pd.DataFrame:
    """The corrections, with what each now bears on."""
    accepted = deciding.accepted_terms(terms, meant)
    is_known = known.pairs.knows
    matched = [
        is_known(each.name) and is_known(each.other_name) if each.is_about_names else bool(meant[each.id])
        for each in corrections
    ]
    settles = [" ".join(accepted.get(each.id, ())) for each in corrections]
    return tables.conform(
        sheet.as_table(corrections).assign(matched=matched, terms=settles), sheet.CORRECTIONS
    )


def invariants_used(tested: pd.DataFrame, attributes: Sequence[Attribute]) -> dict[str, list[str]]:
    """Each attribute's stated invariants or, where it states none, those that hold in the data."""
    used = tested[tested["used"]].groupby("attribute")["invariant"].agg(list).to_dict()
    return {each.name: sorted(each.invariants or used.get(each.name, ())) for each in attributes}


def spellings(aliases: pd.DataFrame, found: Tables) -> pd.DataFrame:
    """The other spellings of the entities and the pairs that each attribute has."""
    pairs = pd.concat([found[name][PAIR] for name in ("terms", "candidates")])
    names = pd.concat([pairs, pairs.assign(value="")]).drop_duplicates()
    return aliases[tables.is_among(aliases, names, PAIR)].reset_index(drop=True)
