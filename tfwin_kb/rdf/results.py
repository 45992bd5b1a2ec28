"""A query's answer: as Python values, a DataFrame, or text."""

import io
import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QueryTriples

from tfwin_kb.rdf.sparql import Solutions
from tfwin_kb.rdf.vocabulary import shortened
from tfwin_kb.terminal import table

if TYPE_CHECKING:
    import pandas as pd

_XSD = "http://www.w3.org/2001/XMLSchema#"
_PYTHON_TYPES = {
    f"{_XSD}integer": int,
    f"{_XSD}decimal": float,
    f"{_XSD}double": float,
    f"{_XSD}boolean": "true".__eq__,
}


class QueryResult:
    """Rows of a SELECT, triples of a CONSTRUCT or DESCRIBE, or the truth of an ASK.

    Iterating gives a dict per row: numbers as numbers, other nodes as text, and None where unbound.
    """

    def __init__(self, solutions: Solutions, prefixes: Mapping[str, str]) -> None:
        self._prefixes = prefixes
        self._is_ask = isinstance(solutions, QueryBoolean)
        self._nodes: list[tuple[Any, ...]]
        if isinstance(solutions, QueryBoolean):
            self.variables, self._nodes = ["boolean"], [(Literal(bool(solutions)),)]
        elif isinstance(solutions, QueryTriples):
            self.variables, self._nodes = ["subject", "predicate", "object"], list(map(tuple, solutions))
        else:
            self.variables = [variable.value for variable in solutions.variables]
            self._nodes = list(map(tuple, solutions))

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
        import csv

        from tfwin_kb.spreadsheet import defuse

        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(self.variables)
        for row in self:
            writer.writerow(defuse(cell) if isinstance(cell, str) else cell for cell in row.values())
        return text.getvalue()

    def to_json(self) -> str:
        """The W3C's JSON format for query results."""
        if self._is_ask:
            return json.dumps({"head": {}, "boolean": bool(self)})
        rows = (zip(self.variables, row, strict=True) for row in self._nodes)
        bindings = [{name: _binding(node) for name, node in row if node is not None} for row in rows]
        return json.dumps(
            {"head": {"vars": self.variables}, "results": {"bindings": bindings}}, ensure_ascii=False
        )

    def _short(self, node: Any) -> str:
        if isinstance(node, NamedNode):
            return shortened(node.value, self._prefixes)
        return "" if node is None else getattr(node, "value", str(node))


def _binding(node: Any) -> dict[str, str]:
    if not isinstance(node, Literal):
        return {"type": "uri" if isinstance(node, NamedNode) else "bnode", "value": _python(node)}
    if node.language:
        return {"type": "literal", "value": node.value, "xml:lang": node.language}
    typed = {} if node.datatype.value == f"{_XSD}string" else {"datatype": node.datatype.value}
    return {"type": "literal", "value": node.value, **typed}


def _python(node: Any) -> Any:
    if not isinstance(node, Literal):
        return None if node is None else getattr(node, "value", str(node))
    try:
        return _PYTHON_TYPES.get(node.datatype.value, str)(node.value)  # type: ignore[operator]
    except ValueError:
        return node.value
