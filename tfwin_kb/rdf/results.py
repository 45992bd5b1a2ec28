"""A query's answer: as Python values, a DataFrame, text, or any of the standard formats."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, cast

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
    parse_query_results,
)

from tfwin_kb.errors import QueryError
from tfwin_kb.rdf import sparql
from tfwin_kb.rdf.sparql import Solutions
from tfwin_kb.rdf.vocabulary import PREFIXES, shortened
from tfwin_kb.terminal import table

if TYPE_CHECKING:
    import pandas as pd

_XSD = PREFIXES["xsd"]
_PYTHON_TYPES: dict[str, Callable[[str], Any]] = {
    f"{_XSD}integer": int,
    f"{_XSD}decimal": float,
    f"{_XSD}double": float,
    f"{_XSD}boolean": "true".__eq__,
}
# XML 1.0 has no way to write these, not even as references.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def query(store: Store, text: str, prefixes: Mapping[str, str]) -> "QueryResult":
    """Run a user's query to its end."""
    try:
        return QueryResult(sparql.run(store, text, prefixes), prefixes, sparql.notes(store, text, prefixes))
    except RuntimeError as error:  # rows are computed as they are read
        raise QueryError(f"the query failed: {error}") from None


def write(solutions: Solutions, media_type: str, file: IO[bytes]) -> None:
    """Serialise a result. XML is well-formed whatever the text, and no cell of CSV can act as a formula."""
    if "xml" in media_type:
        file = cast(IO[bytes], _XmlWriter(file))
    if isinstance(solutions, QueryTriples):
        solutions.serialize(file, RdfFormat.from_media_type(media_type))
    elif media_type == "text/csv" and isinstance(solutions, QuerySolutions):
        _write_csv([variable.value for variable in solutions.variables], solutions, file, "\r\n")
    else:
        solutions.serialize(file, QueryResultsFormat.from_media_type(media_type))


class QueryResult:
    """Rows of a SELECT, triples of a CONSTRUCT or DESCRIBE, or the truth of an ASK.

    Iterating gives a dict per row: numbers as numbers, other nodes as text, and None where unbound.
    `notes` tell why there may be fewer rows than expected, such as a property that the graph lacks.
    """

    def __init__(self, solutions: Solutions, prefixes: Mapping[str, str], notes: Sequence[str] = ()) -> None:
        self._prefixes, self.notes = prefixes, list(notes)
        if isinstance(solutions, QueryTriples):
            rows = ["?subject\t?predicate\t?object", *("\t".join(map(str, each)) for each in solutions)]
            solutions = parse_query_results("\n".join(rows) + "\n", QueryResultsFormat.TSV)
        if isinstance(solutions, QueryBoolean):
            self._is_ask, self.variables = True, ["boolean"]
        else:
            self._is_ask, self.variables = False, [variable.value for variable in solutions.variables]
        # Solutions can be read only once, so they are kept in a form from which every other can be made.
        self._json = solutions.serialize(format=QueryResultsFormat.JSON) or b""

    @cached_property
    def _nodes(self) -> list[tuple[Any, ...]]:
        solutions = parse_query_results(self._json, QueryResultsFormat.JSON)
        if isinstance(solutions, QueryBoolean):
            return [(Literal(bool(solutions)),)]
        return list(map(tuple, solutions))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.variables, map(_python, row), strict=True)) for row in self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)

    def __bool__(self) -> bool:
        return _python(self._nodes[0][0]) if self._is_ask else bool(self._nodes)

    def __str__(self) -> str:
        if self._is_ask:
            return str(bool(self)).lower()
        return table(self.variables, [[self._short(node) for node in row] for row in self._nodes])

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(list(self), columns=self.variables)

    def to_csv(self) -> str:
        file = io.BytesIO()
        _write_csv(self.variables, self._nodes, file, "\n")
        return file.getvalue().decode()

    def to_json(self) -> str:
        """The W3C's JSON format for query results."""
        return self._json.decode()

    def _short(self, node: Any) -> str:
        return shortened(node.value, self._prefixes) if isinstance(node, NamedNode) else text(node)


def text(node: Any) -> str:
    """A node as a cell shows it."""
    if node is None:
        return ""
    return node.value if isinstance(node, Literal | NamedNode) else str(node)


class _XmlWriter:
    """Oxigraph copies control characters into XML as they are, and no parser then reads the document."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._decoder = file, codecs.getincrementaldecoder("utf-8")()

    def write(self, content: bytes) -> int:
        safe = _NOT_IN_XML.sub("\ufffd", self._decoder.decode(content)).replace("\r", "&#13;")
        self._file.write(safe.encode())
        return len(content)

    def flush(self) -> None:
        self._file.flush()


def _write_csv(variables: list[str], rows: Iterable[Any], file: IO[bytes], line_end: str) -> None:
    """People open these files in spreadsheets, so text is defused. Oxigraph's own CSV leaves it live."""
    import csv

    from tfwin_kb.spreadsheet import defuse

    writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator=line_end)
    writer.writerow(variables)
    writer.writerows(
        [defuse(text(node)) if isinstance(_python(node), str) else text(node) for node in row] for row in rows
    )


def _python(node: Any) -> Any:
    if not isinstance(node, Literal):
        return None if node is None else getattr(node, "value", str(node))
    try:
        return _PYTHON_TYPES.get(node.datatype.value, str)(node.value)
    except ValueError:
        return node.value
