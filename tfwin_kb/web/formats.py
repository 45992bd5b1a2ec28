"""The media types of query results, and which of them a client wants."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

from tfwin_kb.web.limits import RequestError

# Each format under its name for `?format=`: its media type, then others that clients ask for it by.
# The first format is the default.
SOLUTION_FORMATS = {
    "json": ("application/sparql-results+json", "application/json"),
    "xml": ("application/sparql-results+xml", "application/xml"),
    "csv": ("text/csv",),
    "tsv": ("text/tab-separated-values",),
}
GRAPH_FORMATS = {
    "turtle": ("text/turtle", "application/turtle", "application/x-turtle", "text/n3"),
    "ntriples": ("application/n-triples", "text/plain"),
    "xml": ("application/rdf+xml", "application/xml"),
    "json": ("application/ld+json", "application/json"),
}


@dataclass(frozen=True)
class Preference:
    """What a request says of the format that it wants."""

    accept: str  # the Accept header
    name: str  # the `format` parameter, for links, which cannot set a header

    def choose(self, formats: Mapping[str, tuple[str, ...]]) -> str:
        """The best media type on offer."""
        if self.name in formats:
            return formats[self.name][0]
        wanted = _qualities(self.accept or "*/*")
        ranks = {spellings[0]: _rank(spellings, wanted) for spellings in formats.values()}
        best = max(ranks, key=ranks.__getitem__)
        if not ranks[best][0]:
            raise RequestError(HTTPStatus.NOT_ACCEPTABLE, f"this query's result comes as {', '.join(ranks)}")
        return best


def _qualities(accept: str) -> dict[str, float]:
    qualities = {}
    for item in accept.lower().replace(" ", "").split(","):
        media_range, *parameters = item.split(";")
        stated = next((each[2:] for each in parameters if each.startswith("q=")), "1")
        qualities[media_range] = float(stated) if stated.replace(".", "", 1).isdecimal() else 0
    return qualities


def _rank(spellings: tuple[str, ...], wanted: Mapping[str, float]) -> tuple[float, int, int]:
    """The quality of the most specific range that matches. Ties go to the specific, then to the earlier."""
    for vagueness, ranges in enumerate([spellings, [f"{spellings[0].partition('/')[0]}/*"], ["*/*"]]):
        if matching := [each for each in wanted if each in ranges]:
            return max((wanted[each], -vagueness, -list(wanted).index(each)) for each in matching)
    return 0, 0, 0
