"""From what was read to the tables of a knowledge base: names, then attributes, then terms."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from tfwin_kb import identity, tables
from tfwin_kb.assembly import attributes as attribute_sets
from tfwin_kb.assembly import corrections as sheet
from tfwin_kb.assembly import decisions as deciding
from tfwin_kb.assembly import evidence
from tfwin_kb.assembly.corrections import Correction
from tfwin_kb.assembly.material import Input, Material, Reading
from tfwin_kb.assembly.naming import Pairs
from tfwin_kb.assembly.terms import PAIR, completed, distinct_facts, identified, meeting
from tfwin_kb.english.grammar import joined
from tfwin_kb.errors import TfwinError
from tfwin_kb.inference import infer_all
from tfwin_kb.inference.interface import SCHEMAS, NothingFoundError
from tfwin_kb.inputs import ReadOptions, gather
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings

Tables = dict[str, pd.DataFrame]

FINDINGS = ("terms", "references", "patterns", "candidates", "invariants")  # the tables that `infer` gives
_SETTINGS_OF = {"tfwin": ("alpha", "counts", "shared_reliability"), "truepie": ("vectors",)}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Known:
    """The material with one label for each name. Its tables are stored under their own names."""

    attributes: Sequence[Attribute]
    observations: pd.DataFrame
    imported: pd.DataFrame  # the facts, each once, under their attributes
    aliases: pd.DataFrame  # tables.SPELLINGS, for every pair that was observed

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


def extract(documents: Sequence[Input], options: ReadOptions, reading: Reading) -> pd.DataFrame:
    """The observations in some documents, under their labels."""
    given = gather(documents, options)
    if given.documents is None or len(given.observations) or len(given.facts):
        raise TfwinError("extract reads only documents; give observations and facts to build")
    read = reading.of(given.documents)
    return tables.in_use(identity.resolve(read, attribute_sets.to_read(reading.attributes)).observations)


def resolve(
    material: Material,
    named: Sequence[Attribute],
    settings: Settings,
    judgements: Sequence[deciding.Judgement] = (),
) -> Known:
    """Join the spellings of each name. With no attribute named, find the attributes too."""

    def resolved(attributes: Sequence[Attribute], facts: pd.DataFrame) -> identity.Resolved:
        said = [identity.Judgement(*each) for each in judgements]
        # The paper's methods are reproduced on the authors' names as they are.
        join_given = settings.method == Settings.method
        return identity.resolve(material.readings, attributes, facts, said, join_given=join_given)

    attributes = attribute_sets.to_read(named)
    facts = attribute_sets.filed(material.facts, attributes, quietly=not named)
    if named and len(material.facts) and not len(facts) and not len(material.readings):
        raise TfwinError(
            f"no fact is of {joined([each.name for each in named], 'or')}; "
            "without --attribute, each is filed under the office that it names"
        )
    found = resolved(attributes, facts)
    if not named:
        attributes = attribute_sets.discovered(found.observations, material.facts)
        if len(every := attribute_sets.filed(material.facts, attributes)) > len(facts):
            found = resolved(attribute_sets.load([*attribute_sets.to_read(()), *attributes]), every)
    observations = tables.conform(found.observations, tables.OBSERVATIONS)
    imported = completed(distinct_facts(tables.conform(found.facts, tables.TERMS)))
    return Known(attributes, observations, imported, found.spellings_of(attributes))


def infer(
    known: Known, settings: Settings, decisions: Sequence[Correction], only: Collection[str] | None = None
) -> Tables:
    """The terms and the other findings, of all attributes or only of some. Each attribute's are its own."""
    attributes = [each for each in known.attributes if only is None or each.name in only]
    names = {each.name for each in attributes}
    imported = known.imported[known.imported["attribute"].isin(names)]
    observed = set(
        known.observations[["entity_type", "value_type"]].drop_duplicates().itertuples(index=False)
    )
    with_facts = set(imported["attribute"].unique())
    sought = [
        each for each in attributes if (each.entity, each.value) in observed or each.name not in with_facts
    ]

    own = [each for each in decisions if each.attribute in names]
    imported, undecided = deciding.enforced(imported, own, adding=False)
    settled = tables.concat(
        [imported.assign(action=tables.IMPORT), deciding.as_table(undecided)], tables.DECISIONS
    )
    try:
        found = infer_all(known.observations, sought, settings, settled)
    except NothingFoundError:
        if only is None:
            raise
        found = infer_all(known.observations, [], settings, settled)
    inferred = completed(found.terms)
    if settings.method != Settings.method and len(imported):  # the default method has made way for them
        inferred = inferred[~meeting(inferred, imported)]
    if len(imported):  # a term with no time adds nothing to a fact about its pair
        inferred = inferred[(inferred["first_year"] != 0) | ~tables.is_among(inferred, imported, PAIR)]
    inferred, _ = deciding.enforced(inferred, undecided, adding=True)

    terms = identified(
        pd.concat([imported.assign(cites=False), inferred.assign(cites=True)], ignore_index=True)
    )
    cited = terms[terms.pop("cites")]
    references = tables.empty(tables.REFERENCES)
    if len(cited):
        weighed = evidence.weigh(known.observations, sought, cited, found.patterns)
        references = evidence.cite(weighed, cited)
    return {name: getattr(found, name) for name in FINDINGS if name in SCHEMAS} | {
        "terms": terms,
        "references": references.sort_values("term", kind="stable", ignore_index=True),
    }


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
