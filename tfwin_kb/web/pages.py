"""What each page of the explorer shows. A view gives its template's variables, or a redirect."""

from collections import Counter
from dataclasses import replace
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import pandas as pd
from starlette.requests import Request
from starlette.responses import RedirectResponse

from tfwin_kb.analysis.explanation import explain_term
from tfwin_kb.analysis.mentions import days_in_office, mentions_of
from tfwin_kb.analysis.reliability import by_pattern
from tfwin_kb.analysis.rows import records
from tfwin_kb.english.grammar import capitalised
from tfwin_kb.rdf.vocabulary import prefixes
from tfwin_kb.time.years import in_time_order
from tfwin_kb.views import drawings, svg, tracks
from tfwin_kb.web.addresses import item_address, side_address, term_address
from tfwin_kb.web.catalog import Catalog
from tfwin_kb.web.examples import example_queries
from tfwin_kb.web.limits import RequestError
from tfwin_kb.web.listing import counts_of, list_terms, page_of, whole_number

Context = dict[str, Any]

_ROWS, _CARDS, _QUEUED, _NARROW = 100, 60, 20, 340
_DRAWN_ATTRIBUTES = 8


def home(request: Request, catalog: Catalog) -> Context:
    entities = catalog.items[catalog.items["side"] == "entity"]
    if request.query_params.get("order") == "name":
        entities = entities.sort_values("label", key=lambda labels: labels.str.lower(), kind="stable")
    return {
        **_cards(request, catalog, entities),
        "values": len(catalog.items) - len(entities),
        "verdicts": counts_of(catalog.terms["verdict"]),
    }


def search(request: Request, catalog: Catalog) -> Context:
    found = catalog.search(request.query_params.get("q", "").strip())
    items = pd.DataFrame(found.items, columns=["side", "id"], dtype="str").merge(catalog.items)
    offices = pd.DataFrame({"attribute": found.attributes}, dtype="str").merge(catalog.offices)
    return {**_cards(request, catalog, items, found.within), "is_match": found.is_match, "offices": offices}


def _cards(request: Request, catalog: Catalog, items: pd.DataFrame, attribute: str = "") -> Context:
    page, terms = page_of(request, items, _CARDS), catalog.terms
    cards: list[Context] = [dict(row, verdicts=Counter(), roles={}) for row in records(page.rows)]
    for side in page.rows["side"].unique():
        own = {card["id"]: card for card in cards if card["side"] == side}
        shown = terms[terms[f"{side}_id"].isin(own)][[f"{side}_id", "verdict", "attribute", "entity_label"]]
        for item, verdict, name, entity, count in shown.value_counts().reset_index().to_numpy().tolist():
            own[item]["verdicts"][verdict] += count
            noun = catalog.snapshot.attributes[name].noun
            own[item]["roles"][f"{noun} of {entity}" if side == "value" else noun] = count
    for card in cards:
        card["address"] = item_address(card["side"], card["id"], card["name"], attribute)
    return {"page": page, "cards": cards}


def offices(request: Request, catalog: Catalog) -> Context:
    page = page_of(request, catalog.offices, 5 * _ROWS)
    terms = catalog.terms[catalog.terms["attribute"].isin(page.rows["attribute"])]
    sizes = terms.groupby(["attribute", "entity_id"])["term"].transform("size")
    largest = terms.loc[sizes.sort_values(ascending=False, kind="stable").index]
    largest = largest.drop_duplicates(["attribute", "entity_id"]).groupby("attribute").head(3)
    examples: dict[str, list[tuple[str, str]]] = {}
    for term in records(largest):
        address = item_address("entity", term["entity_id"], term["entity"], term["attribute"])
        examples.setdefault(term["attribute"], []).append((term["entity_label"], address))
    return {"page": page, "examples": examples}


def terms(request: Request, catalog: Catalog) -> Context:
    return {"listing": list_terms(request, catalog.terms, _ROWS)}


def item(side: str, request: Request, catalog: Catalog) -> Context:
    wanted, snapshot = [request.query_params.get(name, "") for name in ("id", "name")], catalog.snapshot
    own = catalog.terms_of(side, *wanted)
    if not len(own):
        raise RequestError(HTTPStatus.NOT_FOUND, f"no term has the {side} {wanted[1] or wanted[0]!r}")
    sizes = own.groupby("attribute")["term"].transform("size")
    own = in_time_order(own.assign(smallness=-sizes), "smallness", "attribute")
    listing = list_terms(request, own, tracks.MOST_BARS)
    listed = listing.page.rows["attribute"].unique()
    shown = listing.page.rows[listing.page.rows["attribute"].isin(listed[:_DRAWN_ATTRIBUTES])]
    theirs = snapshot.table("wikidata_terms")
    theirs = theirs[
        theirs[f"{side}_qid"].isin(set(own[f"{side}_qid"]) - {""}) & theirs["attribute"].isin(listed)
    ]
    extras = tracks.Extras(days_in_office(mentions_of(snapshot, shown)), term_address)
    if side == "entity":
        drawn = [
            each
            for _, pair in drawings.paired_tracks(shown, theirs, snapshot.attributes, extras)
            for each in pair
        ]
    else:
        drawn = [
            tracks.our_track(f"As {snapshot.attributes[str(name)].noun} of", records(rows), "entity", extras)
            for name, rows in shown.groupby("attribute", sort=False)
        ]
    return {
        "side": side,
        "first": records(own.head(1))[0],
        "count": len(own),
        "listing": listing,
        "timelines": _timelines(drawn),
        "undrawn": len(listed[_DRAWN_ATTRIBUTES:]),
        "theirs": theirs,
    }


def _timelines(drawn: list[tracks.Track]) -> list[svg.Drawing]:
    """One for a wide screen and one for a phone, or none if nothing has a time."""
    return [tracks.draw(drawn, width) for width in (svg.WIDE, _NARROW) if any(each.bars for each in drawn)]


def term(request: Request, catalog: Catalog) -> Context | RedirectResponse:
    asked, snapshot = request.query_params, catalog.snapshot
    found = catalog.term(request.path_params["term"])
    if found is None or "entity" not in asked:
        return _moved(request, catalog, term_address(found) if found else None)
    office = catalog.terms_of("entity", found["entity_id"])
    office = office[office["attribute"] == found["attribute"]]
    beside = office[office["value_id"] == found["value_id"]].index.union(_neighbours(office, found["term"]))
    mentions = mentions_of(snapshot, office.loc[beside])
    extras = tracks.Extras(days_in_office(mentions), term_address, found["term"])
    title = f"{capitalised(snapshot.attributes[found['attribute']].noun)} of {found['entity_label']}"
    return {
        "term": found,
        "explanation": explain_term(snapshot, found["term"], mentions),
        "timelines": _timelines([tracks.our_track(title, records(office.loc[beside]), extras=extras)])
        if found["first_year"]
        else [],
    }


def _neighbours(office: pd.DataFrame, term: str) -> pd.Index:
    ordered = in_time_order(office)
    place = ordered["term"].tolist().index(term)
    return ordered.index[max(place - 1, 0) : place + 2]


def _moved(request: Request, catalog: Catalog, address: str | None) -> RedirectResponse:
    """On to a term's full address; or to the term that it has become; or, if it is gone, to its entity."""
    attribute, entity, value = (
        request.query_params.get(name, "") for name in ("attribute", "entity", "value")
    )
    if not address and (later := catalog.successor(attribute, entity, value, whole_number(request, "year"))):
        address = term_address(later)
    if not address and entity:
        others = records(catalog.terms_of("entity", entity).head(1))
        address = f"{side_address(others[0], 'entity') if others else '/terms?'}&{urlencode({'gone': value})}"
    if not address:
        raise RequestError(
            HTTPStatus.NOT_FOUND, "there is no such term; a rebuild may have changed its dates"
        )
    done = whole_number(request, "done")
    return RedirectResponse(address + f"&done={done}" * bool(done), HTTPStatus.SEE_OTHER)


def review(request: Request, catalog: Catalog) -> Context:
    queue, chosen = catalog.review, request.query_params.get("attribute")
    counts = Counter(entry.statement["attribute"] for entry in queue.entries)
    entries = [entry for entry in queue.entries if not chosen or entry.statement["attribute"] == chosen]
    page = page_of(request, entries, _QUEUED)
    return {
        "page": page,
        "counts": dict(counts.most_common()),
        "quotations": replace(queue, entries=page.rows).quotations(),
        "at": min(max(whole_number(request, "at"), 0), len(page.rows) - 1),
    }


def corrections(request: Request, catalog: Catalog) -> Context:
    links = catalog.snapshot.table("links")
    return {
        "page": page_of(request, catalog.snapshot.table("corrections")[::-1], _ROWS),
        "links": links[links["edited"]],
    }


def patterns(request: Request, catalog: Catalog) -> Context:
    learned = catalog.snapshot.table("patterns")
    counts = counts_of(learned.drop_duplicates(["attribute", "pattern"])["attribute"])
    chosen = request.query_params.get("attribute") or next(iter(counts), "")
    table = by_pattern(learned[learned["attribute"] == chosen])
    return {
        "counts": counts,
        "chosen": chosen,
        "page": page_of(request, table, _ROWS),
        "plot": len(table) and drawings.reliability_plot(table),
    }


def wikidata(request: Request, catalog: Catalog) -> Context:
    run = catalog.snapshot.manifest.get("validation")
    return {"run": run, "compared": run and catalog.comparison}


def question(request: Request, catalog: Catalog) -> Context:
    return {"statements": prefixes(catalog.snapshot.settings.base)["statement"]}


def query(request: Request, catalog: Catalog) -> Context:
    snapshot = catalog.snapshot
    return {"examples": example_queries(snapshot), "prefixes": prefixes(snapshot.settings.base)}
