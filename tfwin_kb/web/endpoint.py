"""The routes for programs: the SPARQL 1.1 Protocol's query operation, and questions in English."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from tfwin_kb.rdf.vocabulary import literal
from tfwin_kb.web import tasks
from tfwin_kb.web.formats import Preference
from tfwin_kb.web.limits import RequestError
from tfwin_kb.web.requests import in_worker, only, parameters

# SPARQL 1.1 Service Description, as a query, so that it comes in every format that a graph does.
_DESCRIPTION = """
PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
PREFIX formats: <http://www.w3.org/ns/formats/>
CONSTRUCT {{
  [] a sd:Service ; sd:endpoint ?endpoint ; sd:supportedLanguage sd:SPARQL11Query ;
    sd:resultFormat formats:SPARQL_Results_JSON, formats:SPARQL_Results_XML, formats:SPARQL_Results_CSV,
      formats:SPARQL_Results_TSV, formats:Turtle, formats:N-Triples, formats:RDF_XML, formats:JSON-LD
}} WHERE {{ BIND(IRI({address}) AS ?endpoint) }}
"""


async def sparql(request: Request) -> Response:
    given = await parameters(request)
    preference = Preference(request.headers.get("accept", ""), given.get("format", "").lower())
    if "update" in given:
        raise RequestError(HTTPStatus.FORBIDDEN, "updates are refused: the graph is read-only")
    if "named-graph-uri" in given:
        raise RequestError(
            HTTPStatus.BAD_REQUEST, "named-graph-uri is refused: there is only a default graph"
        )
    if given or request.method == "POST":
        query = only(given, "query")
    elif "text/html" in preference.accept:
        return RedirectResponse("/query", HTTPStatus.SEE_OTHER)
    else:
        query = _DESCRIPTION.format(address=literal(str(request.url)))
    graphs = [iri for iri in given.getlist("default-graph-uri") if iri]  # forms send an empty one
    limit = request.app.state.workers.limits.result_bytes
    media_type, body = await in_worker(request, tasks.serialised, query, graphs, preference, limit)
    return Response(body, media_type=media_type, headers={"Vary": "Accept"})


async def ask(request: Request) -> Response:
    return JSONResponse(await in_worker(request, tasks.answer, only(await parameters(request), "question")))


ROUTES = [Route("/sparql", sparql, methods=["GET", "POST"]), Route("/ask", ask, methods=["GET", "POST"])]
