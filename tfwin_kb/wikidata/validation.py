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
from tfwin_kb.wikidata.boundaries import Boundaries
from tfwin_kb.wikidata.cache import Cache
from tfwin_kb.wikidata.client import Client, open_sources
from tfwin_kb.wikidata.items import Catalogue
from tfwin_kb.wikidata.links import laid_over
from tfwin_kb.wikidata.statements import annotate, links_in_force
from tfwin_kb.wikidata.survey import Survey, SurveyedTerm
from tfwin_kb.wikidata.tables import LINK_KEY, LINKS, NOT_CHECKED, VERDICTS, WIKIDATA_TERMS
from tfwin_kb.wikidata.verdicts import judge

_VERDICT_ITSELF = {name: VERDICTS[name] for name in ("verdict", "verdict_note", "doubt", "like_statements")}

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
    source: str | None,
    cache: Path,
    refresh: bool,
) -> Validation:
    """Check the statements against an endpoint, an RDF file or, by default, Wikidata's own services.

    `links` holds a person's edits.
    """
    sources, now = open_sources(source), datetime.now(UTC)
    surveys = _surveys(statements, attributes, links, Date(now.year, now.month, now.day))
    with closing(Cache(cache, " ".join(each.identity for each in sources), refresh)) as answers:
        client = Client(sources, answers)
        results = client.run([judge(survey) for survey in surveys])
    finished = [(survey, given) for survey, given in zip(surveys, results, strict=True) if given is not None]

    links = _revised(links, surveys, [survey for survey, _ in finished])
    _mention_idle_edits(links, statements)
    linked = annotate(statements, links, tables.empty(VERDICTS))
    given = {row["term"]: row for each in finished for row in findings.verdict_rows(*each)}
    unanswered: dict[str, Any] = {"verdict": NOT_CHECKED, "verdict_note": f"no answer from {client.failure}"}
    unanswered |= {"doubt": "", "like_statements": 0}
    verdicts = _table([given.get(term, unanswered) for term in linked["term"].tolist()], _VERDICT_ITSELF)
    verdicts = tables.conform(linked.assign(**verdicts, judged_in_full=True), VERDICTS)
    theirs = _table([row for survey, _ in finished for row in findings.mandate_rows(survey)], WIKIDATA_TERMS)
    theirs = theirs.drop_duplicates(["attribute", "entity_qid", "value_qid", "start", "end", "statement"])
    theirs = theirs.sort_values(["attribute", "entity_label", "entity_qid"], kind="stable", ignore_index=True)

    asked_by_url = source is None or connection.is_url(source)
    answered = [each.name for each in sources if each.name in answers.answered_by]
    name = " and ".join(answered) or sources[0].name
    if source is None and answered:
        logger.info("Answered by %s", name)
    if len(linked) and not client.failure and (linked["entity_qid"] == "").all():
        logger.warning("%s knows none of the entities. If it has been loaded since, use --refresh", name)
    failure = client.failure and (
        f"{client.failure}. {len(linked) - len(given):,} of {len(linked):,} terms are not checked; "
        "run validate again to resume"
    )
    run: dict[str, Any] = {"source": name, "date": now.isoformat(timespec="seconds")}
    if asked_by_url:
        run["oldest_answer"] = _oldest_answer(answers, now).isoformat(timespec="seconds")
    else:  # a file's answers never age, as the cache knows the file by its digest
        run |= {"oldest_answer": run["date"], "sha256": sources[0].identity}
    run |= {"requests": sum(each.requests for each in sources), "failure": failure}
    return Validation(links, verdicts, theirs, run, failure)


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
    grouped: dict[tuple[str, str], list[SurveyedTerm]] = defaultdict(list)
    edited: dict[tuple[str, str], dict[str, str]] = {}
    row: Any
    for place, row in enumerate(statements.itertuples(index=False)):
        key = (row.attribute, row.entity)
        dates, shared = Boundaries.of_term(row), row.acting or row.joint
        grouped[key].append(SurveyedTerm(row.term, row.value, dates, shared, edits["value"][place]))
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
