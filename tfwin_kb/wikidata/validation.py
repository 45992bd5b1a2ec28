"""A run of validation: terms in, links and verdicts out."""

import logging
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.mapping import Attribute
from tfwin_kb.terminal import printable
from tfwin_kb.time.dates import Date
from tfwin_kb.wikidata import connection, findings
from tfwin_kb.wikidata.cache import Cache
from tfwin_kb.wikidata.client import Client, open_source
from tfwin_kb.wikidata.comparison import Verdict
from tfwin_kb.wikidata.items import Catalogue
from tfwin_kb.wikidata.links import laid_over
from tfwin_kb.wikidata.spans import Span
from tfwin_kb.wikidata.statements import annotate, links_in_force
from tfwin_kb.wikidata.survey import Survey, Term
from tfwin_kb.wikidata.tables import LINK_KEY, LINKS, NOT_CHECKED, VERDICTS, WIKIDATA_TERMS
from tfwin_kb.wikidata.verdicts import judge

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Validation:
    links: pd.DataFrame
    verdicts: pd.DataFrame
    wikidata_terms: pd.DataFrame
    run: dict[str, Any]
    failure: str | None  # why some terms are not checked


def validate(
    statements: pd.DataFrame,
    attributes: Sequence[Attribute],
    links: pd.DataFrame,
    source: str,
    cache: Path,
    refresh: bool,
) -> Validation:
    """Check the statements against an endpoint or an RDF file. `links` holds a person's edits."""
    opened, now = open_source(source), datetime.now(UTC)
    surveys = _surveys(statements, attributes, links, Date(now.year, now.month, now.day))
    with closing(Cache(cache, opened.identity, refresh)) as answers:
        client = Client(opened, answers)
        results = client.run([judge(survey) for survey in surveys])
    finished = [survey for survey, result in zip(surveys, results, strict=True) if result is not None]
    given = {term: verdict for result in results if result for term, verdict in result.items()}

    links = _revised(links, surveys, finished)
    _mention_idle_edits(links, statements)
    linked = annotate(statements, links, tables.empty(VERDICTS))
    unanswered = Verdict(NOT_CHECKED, f"no answer from {client.failure}")
    verdicts = [given.get(term, unanswered) for term in linked["term"].tolist()]
    linked = linked.assign(
        verdict=[each.name for each in verdicts], verdict_note=[each.note for each in verdicts]
    )
    theirs = _table([row for survey in finished for row in findings.term_rows(survey)], WIKIDATA_TERMS)
    theirs = theirs.drop_duplicates(["attribute", "entity_qid", "value_qid", "start", "end", "statement"])
    theirs = theirs.sort_values(["attribute", "entity_label", "entity_qid"], kind="stable", ignore_index=True)

    if len(linked) and not client.failure and (linked["entity_qid"] == "").all():
        logger.warning(
            "%s knows none of the entities. If it has been loaded since, use --refresh", opened.name
        )
    failure = client.failure and (
        f"{client.failure}. {len(linked) - len(given):,} of {len(linked):,} terms are not checked; "
        "run validate again to resume"
    )
    run = {"source": opened.name, "date": now.isoformat(timespec="seconds")}
    if connection.is_url(source):
        run["oldest_answer"] = _oldest_answer(answers, now).isoformat(timespec="seconds")
    else:  # a file's answers never age, as the cache knows the file by its digest
        run |= {"oldest_answer": run["date"], "sha256": opened.identity}
    return Validation(
        links,
        tables.conform(linked, VERDICTS),
        theirs,
        {**run, "requests": opened.requests, "failure": failure},
        failure,
    )


def _oldest_answer(answers: Cache, now: datetime) -> datetime:
    """When the oldest answer in use was fetched. The user is told if it came from the cache."""
    if not answers.oldest_used:
        return now
    minutes = int(time.time() - answers.oldest_used) // 60
    logger.info("Used cached answers up to %d h %02d min old; --refresh asks again", *divmod(minutes, 60))
    return datetime.fromtimestamp(answers.oldest_used, UTC)


def _surveys(
    statements: pd.DataFrame, attributes: Sequence[Attribute], links: pd.DataFrame, today: Date
) -> list[Survey]:
    edits = {
        role: [link.qid if link else None for link in chosen]
        for role, chosen in links_in_force(statements, links[links["edited"]]).items()
    }
    grouped: dict[tuple[str, str], list[Term]] = defaultdict(list)
    edited: dict[tuple[str, str], dict[str, str]] = {}
    row: Any
    for place, row in enumerate(statements.itertuples(index=False)):
        key = (row.attribute, row.entity)
        grouped[key].append(Term(row.term, row.value, Span.of_term(row), edits["value"][place]))
        edited[key] = {role: qid for role in ("entity", "office") if (qid := edits[role][place]) is not None}
    by_name, catalogue = {each.name: each for each in attributes}, Catalogue(attributes)
    return [
        Survey(by_name[key[0]], key[1], grouped[key], edited[key], catalogue, today)
        for key in sorted(grouped)
    ]


def _revised(links: pd.DataFrame, surveys: Sequence[Survey], finished: Sequence[Survey]) -> pd.DataFrame:
    """New suggestions under the old edits. An entity that went unanswered keeps the links that it had."""
    unanswered = {(each.attribute.name, each.name) for each in surveys}
    unanswered -= {(each.attribute.name, each.name) for each in finished}
    kept = links[pd.MultiIndex.from_frame(links[["attribute", "entity"]]).isin(unanswered)]
    suggested = _table([row for survey in finished for row in findings.link_rows(survey)], LINKS)
    suggested = tables.concat([suggested, kept], LINKS).drop_duplicates(LINK_KEY)

    by_entity = {(each.attribute.name, each.name): each for each in finished}
    typed: list[Any] = links[links["edited"] | (links["note"] != "")].to_dict("records")
    for row in typed:
        survey = by_entity.get((row["attribute"], row["entity"]))
        if survey and row["edited"] and row["qid"] in survey.items and (item := survey.current(row["qid"])):
            row.update(label=item.label, merged_into=item.qid if item.qid != row["qid"] else "")
            if not item.names and not item.facts:
                name = printable(row["value"] or row["entity"])
                logger.warning("links.csv gives %s the item %s, which the source does not have", name, item)
    return laid_over(suggested, _table(typed, LINKS))


def _mention_idle_edits(links: pd.DataFrame, statements: pd.DataFrame) -> None:
    """Such a row may be waiting for its name to come back, or may hold a slip."""
    edits = links[links["edited"]]
    if len(edits):
        used = {link for chosen in links_in_force(statements, edits).values() for link in chosen}
        if idle := [link.value or link.entity for link in edits.itertuples(index=False) if link not in used]:
            logger.info(
                "%d edits in links.csv fit no term and are kept, such as %s", len(idle), printable(idle[0])
            )


def _table(rows: Sequence[Mapping[str, Any]], schema: tables.Schema) -> pd.DataFrame:
    return tables.conform(pd.DataFrame(list(rows)), schema)
