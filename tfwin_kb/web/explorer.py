"""The pages for people. Each is rendered whole, so links, the keyboard and the back button just work."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any

import pandas as pd
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from tfwin_kb.analysis.explanation import explain_term
from tfwin_kb.analysis.reliability import by_pattern
from tfwin_kb.errors import QueryError, QuestionError
from tfwin_kb.rdf.vocabulary import prefixes, shortened
from tfwin_kb.time.years import in_time_order
from tfwin_kb.views import drawings, svg, tracks
from tfwin_kb.views.templating import environment
from tfwin_kb.web import tasks
from tfwin_kb.web.catalog import Catalog
from tfwin_kb.web.examples import example_queries
from tfwin_kb.web.limits import RequestError, status_of
from tfwin_kb.web.listing import address_with, counts_of, list_terms, page_of
from tfwin_kb.web.requests import in_worker

Context = dict[str, Any]

_TERM_PAGE = "/term/"
_ROWS, _CARDS, _NARROW = 100, 60, 340

_templates = environment("tfwin_kb.web")
_templates.globals["address_with"] = address_with
_templates.filters["shortened"] = shortened


def _home(request: Request, catalog: Catalog) -> Context:
    entities = catalog.items[catalog.items["side"] == "entity"]
    return {
        **_cards(request, catalog, entities),
        "holders": len(catalog.items) - len(entities),
        "verdicts": counts_of(catalog.terms["verdict"]),
    }


def _search(request: Request, catalog: Catalog) -> Context:
    found, is_match = catalog.search(request.query_params.get("q", "").strip())
    return {**_cards(request, catalog, found), "is_match": is_match}


def _cards(request: Request, catalog: Catalog, items: pd.DataFrame) -> Context:
    page, terms = page_of(request, items, _CARDS), catalog.terms
    cards: list[Context] = [dict(row, verdicts={}, roles={}) for row in drawings.records(page.rows)]
    for side in page.rows["side"].unique():
        own = {card["id"]: card for card in cards if card["side"] == side}
        shown = terms[terms[f"{side}_id"].isin(own)][[f"{side}_id", "verdict", "attribute", "entity_label"]]
        for item, verdict, attribute, entity, count in shown.value_counts().reset_index().to_numpy().tolist():
            own[item]["verdicts"][verdict] = own[item]["verdicts"].get(verdict, 0) + count
            own[item]["roles"][f"{catalog.snapshot.attributes[attribute].noun} of {entity}"] = count
    return {"page": page, "cards": cards}


def _terms(request: Request, catalog: Catalog) -> Context:
    return {"listing": list_terms(request, catalog.terms, _ROWS)}


def _item(side: str, request: Request, catalog: Catalog) -> Context:
    wanted, snapshot = request.query_params.get("id", ""), catalog.snapshot
    terms = in_time_order(catalog.terms_of(side, wanted), "attribute")
    if not len(terms):
        raise RequestError(HTTPStatus.NOT_FOUND, f"nothing is named {wanted!r} in this knowledge base")
    listing = list_terms(request, terms, tracks.MOST_BARS)
    shown, theirs = listing.page.rows, snapshot.table("wikidata_terms")
    theirs = theirs[theirs[f"{side}_qid"].isin(set(terms[f"{side}_qid"]) - {""})]
    if side == "entity":
        paired = drawings.paired_tracks(shown, theirs, snapshot.attributes, _TERM_PAGE)
        drawn = [track for _, pair in paired for track in pair]
    else:
        drawn = [
            tracks.our_track(
                f"As {snapshot.attributes[str(name)].noun} of", drawings.records(own), "entity", _TERM_PAGE
            )
            for name, own in shown.groupby("attribute")
        ]
    return {
        "side": side,
        "first": drawings.records(terms.head(1))[0],
        "count": len(terms),
        "listing": listing,
        "timelines": [
            tracks.draw(drawn, width) for width in (svg.WIDE, _NARROW) if any(each.bars for each in drawn)
        ],
        "theirs": theirs[theirs["attribute"].isin(shown["attribute"].unique())],
    }


def _term(request: Request, catalog: Catalog) -> Context:
    rows = catalog.terms[catalog.terms["term"] == request.path_params["term"]]
    if not len(rows):
        raise RequestError(
            HTTPStatus.NOT_FOUND, "there is no such term; a rebuild may have changed its dates"
        )
    term = drawings.records(rows)[0]
    return {"term": term, "explanation": explain_term(catalog.snapshot, term["term"])}


def _patterns(request: Request, catalog: Catalog) -> Context:
    patterns = catalog.snapshot.table("patterns")
    names = sorted(patterns["attribute"].unique())
    chosen = request.query_params.get("attribute") or next(iter(names), "")
    table = by_pattern(patterns[patterns["attribute"] == chosen])
    page = page_of(request, table, _ROWS)
    return {
        "names": names,
        "chosen": chosen,
        "page": page,
        "plot": len(table) and drawings.reliability_plot(table),
    }


def _wikidata(request: Request, catalog: Catalog) -> Context:
    run = catalog.snapshot.manifest.get("validation")
    return {"run": run, "summary": run and catalog.summary}


def _question(request: Request, catalog: Catalog) -> Context:
    return {"statements": prefixes(catalog.snapshot.settings.base)["statement"]}


def _query(request: Request, catalog: Catalog) -> Context:
    return {
        "examples": example_queries(catalog.snapshot),
        "prefixes": prefixes(catalog.snapshot.settings.base),
    }


def _page(
    path: str,
    template: str,
    view: Callable[[Request, Catalog], Context],
    task: tuple[str, Callable[..., object]] | None = None,
) -> Route:
    """With a `task`, the page also shows what a worker makes of the parameter of that name."""

    async def respond(request: Request) -> Response:
        catalog: Catalog = await request.app.state.catalogs.newest()
        context: Context = {
            "catalog": catalog,
            "attributes": catalog.snapshot.attributes,
            "outcome": None,
            "error": None,
        }
        if catalog.questions is None and template in ("home", "question"):
            catalog.questions = await in_worker(request, tasks.example_questions)
        if task and (given := request.query_params.get(task[0], "")).strip():
            try:
                context["outcome"] = await in_worker(request, task[1], given)
            except (QueryError, QuestionError, RequestError) as error:
                context["error"] = error
        return await run_in_threadpool(lambda: _render(request, template, context | view(request, catalog)))

    return Route(path, respond)


def _render(request: Request, template: str, context: Context) -> Response:
    page = _templates.get_template(f"{template}.html").render(context, request=request)
    return HTMLResponse(page, status_of(context["error"]) if context["error"] else HTTPStatus.OK)


async def error_page(request: Request, error: Exception) -> Response:
    return _render(request, "error", {"error": error})


async def missing_page(request: Request, _: Exception) -> Response:
    return await error_page(request, RequestError(HTTPStatus.NOT_FOUND, "there is no such page"))


async def _shared_style(request: Request) -> Response:
    return Response(_templates.get_template("shared.css").render(), media_type="text/css")


ROUTES = [
    _page("/", "home", _home),
    _page("/search", "search", _search),
    _page("/terms", "terms", _terms),
    _page("/entity", "item", partial(_item, "entity")),
    _page("/value", "item", partial(_item, "value")),
    _page(_TERM_PAGE + "{term}", "term", _term),
    _page("/patterns", "patterns", _patterns),
    _page("/wikidata", "wikidata", _wikidata),
    _page("/question", "question", _question, ("question", tasks.answer)),
    _page("/query", "query", _query, ("query", tasks.preview)),
    Route("/shared.css", _shared_style),
    Mount("/static", StaticFiles(packages=[("tfwin_kb.web", "static")])),
]
