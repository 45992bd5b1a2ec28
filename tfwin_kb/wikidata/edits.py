"""Proposed edits as files for an editor to review. Nothing here talks to Wikidata."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

import pandas as pd

from tfwin_kb.mapping import Attribute
from tfwin_kb.rdf.vocabulary import GREGORIAN, PREFIXES
from tfwin_kb.terminal import printable
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata.proposals import Proposal, Reference, propose

URL, TITLE, PUBLISHED, QUOTATION = "P854", "P1476", "P577", "P1683"
LONGEST_TEXT = 1500  # Wikidata's limit for a string

Json = dict[str, Any]


def quickstatements(
    statements: pd.DataFrame,
    references: pd.DataFrame,
    wikidata_terms: pd.DataFrame,
    attributes: Sequence[Attribute],
) -> str:
    """Tab-separated commands for QuickStatements 2, one for each term."""
    lines = []
    for proposal in propose(statements, references, wikidata_terms, attributes):
        # Without "!", the dates go to the statement that has the same item, property and value.
        cells = [proposal.subject, f"{'' if proposal.statement else '!'}{proposal.property}", proposal.value]
        for qualifier, date in proposal.dates.items():
            cells += [qualifier, _command_value(qualifier, date)]
        for number, reference in enumerate(proposal.references):
            for place, (name, value) in enumerate(_parts(reference)):
                # "!S" opens a further reference.
                cells += [f"{'!' * (number > 0 and place == 0)}S{name[1:]}", _command_value(name, value)]
        lines.append("\t".join(cells) + "\n")
    return "".join(lines)


def wikibase_json(
    statements: pd.DataFrame,
    references: pd.DataFrame,
    wikidata_terms: pd.DataFrame,
    attributes: Sequence[Attribute],
) -> str:
    """New claims under `entities`, as wbeditentity takes them, and `additions` to claims that exist.

    The two are apart because a claim that is sent with its id replaces the old one, with all its qualifiers.
    """
    claims: dict[str, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    additions = []
    for proposal in propose(statements, references, wikidata_terms, attributes):
        if proposal.statement:
            additions.append({"claim": proposal.statement, **_details(proposal)})
        else:
            mainsnak = _snak(proposal.property, "wikibase-item", "wikibase-entityid", _item(proposal.value))
            claim = {"mainsnak": mainsnak, "type": "statement", "rank": "normal", **_details(proposal)}
            claims[proposal.subject][proposal.property].append(claim)
    entities = {qid: {"type": "item", "id": qid, "claims": each} for qid, each in claims.items()}
    return json.dumps({"entities": entities, "additions": additions}, ensure_ascii=False, indent=2) + "\n"


def _parts(reference: Reference) -> Iterator[tuple[str, str | Date]]:
    url = quote(reference.url, safe="%/:?#[]@!$&'()+,;=")
    if re.match(r"https?://[^/]", url) and len(url) <= LONGEST_TEXT:
        yield URL, url
    if title := _one_line(reference.title):
        yield TITLE, title
    if reference.published:
        yield PUBLISHED, reference.published
    if sentence := _one_line(reference.quote):
        yield QUOTATION, sentence


def _one_line(text: str) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= LONGEST_TEXT else f"{line[: LONGEST_TEXT - 1]}…"


def _time(date: Date) -> str:
    return f"+{date.year:04d}-{date.month:02d}-{date.day:02d}T00:00:00Z"


def _command_value(name: str, value: str | Date) -> str:
    if isinstance(value, Date):
        return f"{_time(value)}/{value.precision}"
    # The format has no escapes: "|" can part cells and commands, "/*" opens a comment, and '"' ends the text.
    text = value.replace("|", "¦").replace("/*", "/∗")
    text = re.sub(r'(?<![^\s(\[])"', "“", text).replace('"', "”")
    return f'"{text}"' if name == URL else f'en:"{text}"'


def _details(proposal: Proposal) -> Json:
    details: Json = {}
    if proposal.dates:
        details |= {"qualifiers": _snaks(proposal.dates.items()), "qualifiers-order": list(proposal.dates)}
    groups = [snaks for each in proposal.references if (snaks := _snaks(_parts(each)))]
    if groups:
        details["references"] = [{"snaks": snaks, "snaks-order": list(snaks)} for snaks in groups]
    return details


def _snaks(parts: Iterable[tuple[str, str | Date]]) -> dict[str, list[Json]]:
    snaks = {}
    for name, value in parts:
        if isinstance(value, Date):
            time = {
                "time": _time(value),
                "timezone": 0,
                "before": 0,
                "after": 0,
                "precision": value.precision,
            }
            snak = _snak(name, "time", "time", time | {"calendarmodel": PREFIXES["wd"] + GREGORIAN})
        elif name == URL:
            snak = _snak(name, "url", "string", value)
        else:
            snak = _snak(name, "monolingualtext", "monolingualtext", {"text": value, "language": "en"})
        snaks[name] = [snak]
    return snaks


def _snak(name: str, datatype: str, value_type: str, value: object) -> Json:
    return {
        "snaktype": "value",
        "property": name,
        "datavalue": {"value": value, "type": value_type},
        "datatype": datatype,
    }


def _item(qid: str) -> Json:
    return {"entity-type": "item", "numeric-id": int(qid[1:]), "id": qid}
