"""From inputs to the tables of a knowledge base."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.assembly import evidence
from tfwin_kb.assembly.terms import completed, distinct_facts, identified
from tfwin_kb.errors import TfwinError
from tfwin_kb.inference import infer_all
from tfwin_kb.inference.interface import SCHEMAS
from tfwin_kb.inputs import Inputs
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import fold
from tfwin_kb.settings import Settings
from tfwin_kb.time.years import in_time_order, spanned_years

_IDENTITY = ["attribute", "entity", "value", "start", "end"]
_SETTINGS_OF = {"tfwin": ("alpha", "counts", "shared_reliability"), "truepie": ("vectors",)}

logger = logging.getLogger(__name__)


def load_attributes(given: Iterable[str | Path | Attribute]) -> list[Attribute]:
    """The distinct attributes, by name."""
    loaded: dict[str, Attribute] = {}
    for each in given:
        attribute = each if isinstance(each, Attribute) else Attribute.load(each)
        if loaded.setdefault(attribute.name, attribute) != attribute:
            raise TfwinError(f"two different attributes are named {attribute.name}; rename one file")
    if not loaded:
        raise TfwinError("name at least one attribute")
    return [loaded[name] for name in sorted(loaded)]


def mention_idle_settings(settings: Settings) -> None:
    for method, names in _SETTINGS_OF.items():
        for name in names:
            if method != settings.method and getattr(settings, name) != getattr(Settings, name):
                logger.warning("--%s has no effect without --method %s", name.replace("_", "-"), method)


def read_gazetteer(path: str | Path | None) -> pd.DataFrame:
    if path is None:
        return pd.DataFrame()
    from tfwin_kb import text

    return text.read_gazetteer(Path(path))


def observe(
    inputs: Inputs,
    earlier: pd.DataFrame | None,
    attributes: Sequence[Attribute],
    settings: Settings,
    gazetteer: pd.DataFrame,
    jobs: int | None,
    scheduler: str | None,
) -> pd.DataFrame:
    """The observations of the inputs, together with those that were stored earlier."""
    parts = [inputs.observations] if earlier is None else [earlier, inputs.observations]
    if inputs.documents is None and all(set(part) <= set(tables.OBSERVATIONS) for part in parts):
        return tables.concat(parts, tables.OBSERVATIONS)
    from tfwin_kb import text

    if inputs.documents is not None:
        extracted = text.extract(
            inputs.documents,
            attributes,
            jobs=jobs,
            scheduler=scheduler,
            tagger=settings.tagger,
            gazetteer=gazetteer if len(gazetteer) else None,
        )
        if not any(map(len, parts)):
            return extracted
        parts.append(extracted)
    return text.consolidate(tables.concat(parts, {**tables.OBSERVATIONS, **text.EXTRA_COLUMNS}))


def assign_facts(facts: pd.DataFrame, attributes: Sequence[Attribute]) -> pd.DataFrame:
    """Imported facts, each under one of the attributes."""
    names = [attribute.name for attribute in attributes]
    unnamed = facts["attribute"] == ""
    if unnamed.any() and len(names) > 1:
        raise TfwinError(
            f"the facts do not say whether they are of {' or '.join(names)}; "
            "give them as a CSV with an attribute column"
        )
    given = facts["attribute"].mask(unnamed, names[0])
    by_key = {name.casefold(): name for name in names}
    named = given.map({each: by_key.get(each.casefold().replace(" ", "_"), "") for each in given.unique()})
    if len(others := given[named == ""]):
        logger.warning("left out %d facts of other attributes: %s", len(others), ", ".join(others.unique()))
    return tables.conform(facts.assign(attribute=named)[named != ""], tables.TERMS)


def derive(
    observations: pd.DataFrame, facts: pd.DataFrame, attributes: Sequence[Attribute], settings: Settings
) -> dict[str, pd.DataFrame]:
    """Every table that follows from the observations and the imported facts alone."""
    if not len(observations) and not len(facts):
        kinds = " or ".join(sorted({f"a ${each.entity} with a ${each.value}" for each in attributes}))
        raise TfwinError(f"the input has no facts, and no observation of {kinds}")
    inferred = [
        attribute
        for attribute in attributes
        if tables.of_types(observations, attribute).any() or not (facts["attribute"] == attribute.name).any()
    ]
    by_types = {(each.entity, each.value): each for each in attributes}
    used = sum(tables.of_types(observations, each).sum() for each in by_types.values())
    if used:
        logger.info("Inferring from %s observations", f"{used:,}")
    if unused := (observations["entity_type"] != "").sum() - used:
        logger.info("Not using %s observations that pair other types", f"{unused:,}")
    decisions = tables.conform(facts.assign(action="import"), tables.DECISIONS)
    found = infer_all(observations, inferred, settings, decisions)
    derived = {name: getattr(found, name) for name in SCHEMAS}
    imported = identified(completed(distinct_facts(facts)))
    cited = identified(completed(_not_imported(derived["terms"], imported)))
    terms = in_time_order(pd.concat([imported, cited], ignore_index=True), "attribute", "entity")
    references = (
        evidence.cite(evidence.weigh(observations, each, cited, derived["spellings"], derived["patterns"]))
        for each in inferred
    )
    return derived | {
        "observations": observations,
        "facts": facts,
        "terms": terms.reset_index(drop=True),
        "references": tables.concat(references, tables.REFERENCES),
    }


def invariants_used(tested: pd.DataFrame, attributes: Sequence[Attribute]) -> dict[str, list[str]]:
    """Each attribute's stated invariants or, where it states none, those that hold in the data."""
    used = tested[tested["used"]]
    return {
        each.name: sorted(each.invariants or used["invariant"][used["attribute"] == each.name])
        for each in attributes
    }


def changes(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """How terms differ between two versions: each `began`, `ended`, `changed` or was `withdrawn`."""
    old, new = (
        mine[~mine["term"].isin(other["term"])][_IDENTITY]
        for mine, other in ((before, after), (after, before))
    )
    pair = _IDENTITY[:3]
    old, new = (terms.assign(turn=terms.groupby(pair).cumcount()) for terms in (old, new))
    both = new.merge(old, how="outer", on=[*pair, "turn"], suffixes=("", "_before"), indicator=True)
    change = (
        both["_merge"].astype("str").map({"left_only": "began", "right_only": "withdrawn", "both": "changed"})
    )
    change = change.mask((change == "changed") & (both["end_before"] == "") & (both["end"] != ""), "ended")
    return both.assign(change=change)[["change", *_IDENTITY, "start_before", "end_before"]].fillna("")


def _not_imported(inferred: pd.DataFrame, imported: pd.DataFrame) -> pd.DataFrame:
    """The inferred terms, but for those that an imported fact of the same holder already states."""
    if not len(inferred) or not len(imported):
        return inferred
    ours, given = (
        spanned_years(terms).assign(
            attribute=terms["attribute"], entity=terms["entity"].map(fold), value=terms["value"].map(fold)
        )
        for terms in (inferred, imported)
    )
    pairs = ours.reset_index(names="row").merge(given, on=_IDENTITY[:3], suffixes=("", "_given"))
    meet = (pairs["first_year"] <= pairs["last_year_given"]) & (
        pairs["first_year_given"] <= pairs["last_year"]
    )
    if len(stated := pairs["row"][meet].unique()):
        logger.info("%d inferred terms give way to imported facts of the same holders", len(stated))
    return inferred.drop(index=stated)
