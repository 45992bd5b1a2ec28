"""The pages for people. Each is rendered whole, so links, the keyboard and the back button just work."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from tfwin_kb.errors import QueryError, QuestionError
from tfwin_kb.rdf.vocabulary import shortened
from tfwin_kb.views.templating import environment
from tfwin_kb.web import addresses, editing, listing, pages, tasks
from tfwin_kb.web.catalog import Catalog
from tfwin_kb.web.formats import Preference
from tfwin_kb.web.limits import RequestError, status_of
from tfwin_kb.web.pages import Context
from tfwin_kb.web.requests import in_worker

View = Callable[[Request, Catalog], Context | Response]

_ENDINGS = {"csv": "csv", "json": "json", "turtle": "ttl", "ntriples": "nt"}

_templates = environment("tfwin_kb.web")
_templates.globals.update(
    BANDS=listing.BANDS,
    address_with=listing.address_with,
    kept_parameters=listing.kept_parameters,
    links_of=editing.links_of,
)
_templates.filters.update(
    shortened=shortened, side_address=addresses.side_address, term_address=addresses.term_address
)


def _page(
    path: str, template: str, view: View, task: tuple[str, Callable[..., object]] | None = None
) -> Route:
    """With a `task`, the page also shows what a worker makes of the parameter of that name."""

    async def respond(request: Request) -> Response:
        context: Context = {}
        if task and (given := request.query_params.get(task[0], "")).strip():
            try:
                context["outcome"] = await in_worker(request, task[1], given)
            except (QueryError, QuestionError, RequestError) as error:
                context["error"] = error
        return await _show(request, template, view, context)

    return Route(path, respond)


async def _show(request: Request, template: str, view: View, context: Context) -> Response:
    catalog: Catalog = await request.app.state.catalogs.newest()
    if catalog.questions is None and template in ("home", "question"):
        catalog.questions = await in_worker(request, tasks.example_questions)

    def rendered() -> Response:
        if isinstance(shown := view(request, catalog), Response):
            return shown
        common = {"catalog": catalog, "attributes": catalog.snapshot.attributes}
        return _render(request, template, common | context | shown)

    return await run_in_threadpool(rendered)


def _render(request: Request, template: str, context: Context) -> Response:
    context = {"outcome": None, "error": None, "editor": request.app.state.editor} | context
    page = _templates.get_template(f"{template}.html").render(context, request=request)
    return HTMLResponse(page, status_of(context["error"]) if context["error"] else HTTPStatus.OK)


async def _download(request: Request) -> Response:
    """A query's whole result as a file; or else the editor, with the reason."""
    query, name = (request.query_params.get(each, "") for each in ("query", "format"))
    limit = request.app.state.workers.limits.result_bytes
    try:
        if name not in _ENDINGS:
            raise RequestError(HTTPStatus.BAD_REQUEST, f"the format must be one of {', '.join(_ENDINGS)}")
        media_type, body = await in_worker(request, tasks.serialised, query, [], Preference("", name), limit)
    except (QueryError, RequestError) as error:
        return await _show(request, "query", pages.query, {"error": error})
    disposition = f'attachment; filename="results.{_ENDINGS[name]}"'
    return Response(body, media_type=media_type, headers={"Content-Disposition": disposition})


async def error_page(request: Request, error: Exception) -> Response:
    return _render(request, "error", {"error": error})


async def missing_page(request: Request, _: Exception) -> Response:
    return await error_page(request, RequestError(HTTPStatus.NOT_FOUND, "there is no such page"))


async def _shared_style(request: Request) -> Response:
    return Response(_templates.get_template("shared.css").render(), media_type="text/css")


async def _filter_script(request: Request) -> Response:
    return Response(_templates.get_template("filter.js").render(), media_type="text/javascript")


ROUTES = [
    _page("/", "home", pages.home),
    _page("/search", "search", pages.search),
    _page("/offices", "offices", pages.offices),
    _page("/terms", "terms", pages.terms),
    _page("/entity", "item", partial(pages.item, "entity")),
    _page("/value", "item", partial(pages.item, "value")),
    _page(addresses.TERM_PAGE + "{term}", "term", pages.term),
    _page("/review", "review", pages.review),
    _page("/corrections", "corrections", pages.corrections),
    _page("/patterns", "patterns", pages.patterns),
    _page("/wikidata", "wikidata", pages.wikidata),
    _page("/question", "question", pages.question, ("question", tasks.answer)),
    _page("/query", "query", pages.query, ("query", tasks.preview)),
    Route("/download", _download),
    Route("/edit", editing.edit, methods=["POST"]),
    Route("/shared.css", _shared_style),
    Route("/filter.js", _filter_script),
    Mount("/static", StaticFiles(packages=[("tfwin_kb.web", "static")])),
]
