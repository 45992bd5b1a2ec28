"""Proposed edits as files for an editor to review. Nothing here talks to Wikidata."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

import pandas as pd

from tfwin_kb.english.grammar import counted
from tfwin_kb.mapping import Attribute
from tfwin_kb.rdf.vocabulary import ACTING, GREGORIAN, NATURE_OF_STATEMENT, PREFIXES
from tfwin_kb.terminal import printable
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata.proposals import Proposal, Reference, propose

URL, TITLE, PUBLISHED, QUOTATION = "P854", "P1476", "P577", "P1683"
LONGEST_TEXT = 1500  # Wikidata's limit for a string

Json = dict[str, Any]

logger = logging.getLogger(__name__)


def quickstatements(
    statements: pd.DataFrame,
    references: pd.DataFrame,
    wikidata_terms: pd.DataFrame,
    attributes: Sequence[Attribute],
    verdicts: pd.DataFrame,
) -> str:
    """Tab-separated commands: a line for each term, and one more for each further reference.

    QuickStatements finds a statement by its item, property and value, and its two runners do not pick the
    same one of several. So a line is written only where there can be no second one.
    """
    lines, written, left_out = [], set(), 0
    for proposal in propose(statements, references, wikidata_terms, attributes, verdicts):
        claim = (proposal.item, proposal.property, proposal.target)
        if proposal.has_twin or claim in written:
            left_out += 1
            continue
        written.add(claim)
        qualifiers = _cells("P", proposal.dates.items()) + [NATURE_OF_STATEMENT, ACTING] * proposal.acting
        # All the sources on one line become one reference.
        first, *further = [cells for each in proposal.references if (cells := _cells("S", _parts(each)))] or [
            []
        ]
        lines += ["\t".join([*claim, *cells]) + "\n" for cells in (qualifiers + first, *further)]
    if left_out:
        logger.warning(
            "Left out %s that QuickStatements would mix with another term of the same holder; "
            "--format wikibase-json has them",
            counted(left_out, "term"),
        )
    return "".join(lines)


def wikibase_json(
    statements: pd.DataFrame,
    references: pd.DataFrame,
    wikidata_terms: pd.DataFrame,
    attributes: Sequence[Attribute],
    verdicts: pd.DataFrame,
) -> str:
    """New claims under `entities`, as wbeditentity takes them, and `additions` to claims that exist.

    The two are apart because a claim that is sent with its id replaces the old one, with all its qualifiers.
    """
    claims: dict[str, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    additions = []
    for proposal in propose(statements, references, wikidata_terms, attributes, verdicts):
        if proposal.statement:
            additions.append({"claim": proposal.statement, **_details(proposal)})
        else:
            mainsnak = _item_snak(proposal.property, proposal.target)
            claim = {"mainsnak": mainsnak, "type": "statement", "rank": "normal", **_details(proposal)}
            claims[proposal.item][proposal.property].append(claim)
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


def _cells(letter: str, parts: Iterable[tuple[str, str | Date]]) -> list[str]:
    """Properties and their values. A qualifier's property starts with P, and a source's with S."""
    return [cell for name, value in parts for cell in (letter + name[1:], _command_value(name, value))]


def _command_value(name: str, value: str | Date) -> str:
    if isinstance(value, Date):
        return f"{_time(value)}/{value.precision}"
    # The format has no escapes: "|" can part cells and commands, "/*" opens a comment, and '"' ends the text.
    text = value.replace("|", "¦").replace("/*", "/∗")
    text = re.sub(r'(?<![^\s(\[])"', "“", text).replace('"', "”")
    return f'"{text}"' if name == URL else f'en:"{text}"'


def _details(proposal: Proposal) -> Json:
    details: Json = {}
    qualifiers = _snaks(proposal.dates.items())
    if proposal.acting:
        qualifiers[NATURE_OF_STATEMENT] = [_item_snak(NATURE_OF_STATEMENT, ACTING)]
    if qualifiers:
        details |= {"qualifiers": qualifiers, "qualifiers-order": list(qualifiers)}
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


def _item_snak(name: str, qid: str) -> Json:
    item = {"entity-type": "item", "numeric-id": int(qid[1:]), "id": qid}
    return _snak(name, "wikibase-item", "wikibase-entityid", item)
