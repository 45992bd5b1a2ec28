"""What a build would take from the knowledge base that it replaces."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.assembly import repeats
from tfwin_kb.assembly.material import FACTS, Material
from tfwin_kb.assembly.terms import PAIR, STATED, distinct_facts
from tfwin_kb.english.grammar import abridged, counted, joined
from tfwin_kb.errors import KnowledgeBaseError
from tfwin_kb.mapping import Attribute
from tfwin_kb.sorting import among
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.terminal import printable
from tfwin_kb.wikidata.tables import NOT_CHECKED

_NAMED = 5
_OBSERVED = ["pattern", "entity", "value", "signal", "year"]


def of_attributes(old: Snapshot | None, attributes: Sequence[Attribute]) -> list[str]:
    """The terms of attributes that the build does not have. A demo is nobody's work."""
    if old is None or old.manifest.get("demo"):
        return []
    gone = sorted(old.attributes.keys() - {each.name for each in attributes})
    if not gone:
        return []
    if not old.has("terms"):
        return [f"the terms of {_listed(gone)}"]
    terms = old.table("terms")
    terms = terms[terms["attribute"].isin(gone)]
    return [f"{_counted(terms)} of {_listed(terms['attribute'].unique().tolist())}"] if len(terms) else []


def to_a_demo(old: Snapshot | None) -> list[str]:
    """All of it, even where the demo has the same inputs: its verdicts would give way to the stand-in's."""
    return (
        [f"your own {_counted(old.table('terms'))}"]
        if old and old.has("terms") and not old.manifest.get("demo")
        else []
    )


def of_inputs(old: Snapshot | None, new: Material, places: Sequence[str], terms: pd.DataFrame) -> list[str]:
    """What earlier inputs gave and the new ones do not. A file may be renamed, grown or put right."""
    if old is None or old.manifest.get("demo"):
        return []
    digests = {each["sha256"] for each in new.inputs}
    missing = [each for each in old.manifest["inputs"] if each["sha256"] not in digests]
    if not missing:
        return []
    names = _listed(list(dict.fromkeys(each["name"] for each in missing)))
    try:
        content = _content_lost(old, new)
        stored = old.table("terms")
    except KnowledgeBaseError:  # it is damaged, so only the names are left to go by
        return [] if _were_edited(missing, old, new, places) else [f"what was read from {names}"]
    gone = stored[~tables.is_among(stored, terms, PAIR)]
    # A file that leaves fewer than half of the terms has been overwritten rather than edited.
    if not content or (_were_edited(missing, old, new, places) and 2 * len(gone) <= len(stored)):
        return []
    return [
        f"{joined(content)} from {names}",
        *([f"{_counted(gone)} that rest on them"] if len(gone) else []),
    ]


def _content_lost(old: Snapshot, new: Material) -> list[str]:
    earlier, lost = Material.of(old), []
    if unread := int((~among(earlier.reports(), new.reports())).sum()):
        lost.append(counted(unread, "sentence"))
    if not repeats.holds(
        new.readings, earlier.readings[earlier.readings["sentence"] == ""], _OBSERVED, "count"
    ):
        lost.append("observations")
    both = tables.concat([earlier.facts, new.facts], FACTS)
    if facts := int((~tables.is_among(distinct_facts(both), new.facts, STATED)).sum()):
        lost.append(counted(facts, "imported fact"))
    return lost


def _were_edited(
    missing: Sequence[Mapping[str, Any]], old: Snapshot, new: Material, places: Sequence[str]
) -> bool:
    """Whether each missing input is given again from the same place, and was read only once."""
    times = Counter(each["name"] for each in old.manifest["inputs"])
    names = {each["name"] for each in new.inputs} - {repeats.FRAME}
    known = old.manifest.get("places", [])
    # Each input has two marks, and either shows that it is the same.
    same_places = all({*marks} & {*places} for marks in zip(known[::2], known[1::2], strict=True))
    return same_places and all(times[each["name"]] == 1 and each["name"] in names for each in missing)


def _counted(terms: pd.DataFrame) -> str:
    verdicts = int((terms["verdict"] != NOT_CHECKED).sum())
    return counted(len(terms), "term") + (f" ({counted(verdicts, 'verdict')})" if verdicts else "")


def _listed(names: Sequence[str]) -> str:
    return joined(abridged(list(map(printable, names)), _NAMED))
