"""The addresses of pages. Each carries names beside its id, so that it outlives a new link or new dates."""

from urllib.parse import quote, urlencode

from tfwin_kb.analysis.rows import Row

TERM_PAGE = "/term/"


def item_address(side: str, item: str, name: str, attribute: str = "") -> str:
    parameters = {"id": item, "name": name if name != item else "", "attribute": attribute}
    return f"/{side}?{urlencode({key: value for key, value in parameters.items() if value})}"


def side_address(term: Row, side: str) -> str:
    """The page of a term's entity or value."""
    return item_address(side, term[f"{side}_qid"] or term[side], term[side])


def term_address(term: Row) -> str:
    parameters = {name: term[name] for name in ("attribute", "entity", "value")}
    return f"{TERM_PAGE}{quote(term['term'])}?{urlencode(parameters | {'year': middle_year(term)})}"


def middle_year(term: Row) -> int:
    """A year that tells a term from its pair's others; 0 for a term without time."""
    return int((term["first_year"] + term["last_year"]) // 2)
