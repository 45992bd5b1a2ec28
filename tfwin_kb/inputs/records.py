"""Formats that hold records rather than rows, such as JSON and feeds. A nested key is named `meta.date`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa

from tfwin_kb.errors import InputError
from tfwin_kb.inputs import lines
from tfwin_kb.inputs.sheet import LINE, Roles, Segment, Sheet, Tally, claims, match, runs, shown
from tfwin_kb.inputs.sources import Source

# Each record's number, the record or else a ValueError that says why there is none, and its rough size.
Records = Iterator[tuple[int, Any, int]]

DEEPEST = 4  # levels of keys
_HEAD_RECORDS = 100
_FILE = 2**40  # a row's LINE counts the files of its sheet in this unit
_OPTIONAL = ("id", "url", "title", "summary", "other text")  # a document can do without these


class RecordSheet(Sheet):
    """The records of one file, or of many that hold one each. Keys may differ from record to record."""

    def __init__(self, source: Source, reader: Callable[[Source], Records], unit: str = "record") -> None:
        self.name, self.unit = str(source), unit
        self.segments = [Segment(source.path, source.size, (source, reader))]
        head = [record for _, record, _ in islice(reader(source), _HEAD_RECORDS)]
        self.is_single = len(head) == 1
        self._shapes = {tuple(flat(record)): None for record in head if isinstance(record, dict)}
        if head and not self._shapes:
            raise self.error(_cause(head[0]), 1)
        self.header = tuple(dict.fromkeys(chain(*self._shapes)))

    def join(self, other: "RecordSheet", name: str) -> None:
        """Read another file with this one. A sheet for each article would be slow."""
        self.name, self.header = name, tuple(dict.fromkeys([*self.header, *other.header]))
        self.segments += other.segments
        self._shapes |= other._shapes

    def error(self, cause: str, line: int | None = None) -> InputError:
        source, _ = self.segments[(line or 0) // _FILE].place
        return (
            super().error(cause, line)
            if line is None or self.name == str(source)
            else InputError(source, cause)
        )

    def batches(self, roles: Roles, tally: Tally, *, prose: bool = False) -> Iterator[pa.Table]:
        # A key that stands beside a better one means something else: a crawl's time is no missing date.
        rivals = {
            (role, shape[place])
            for shape in self._shapes
            for role, place in set(claims(shape, roles)) - match(shape, roles).items()
        }
        found = set[str]()

        @lru_cache(maxsize=1024)
        def keys(shape: tuple[str, ...]) -> list[str | None]:
            own = {
                role: shape[at] for role, at in match(shape, roles).items() if (role, shape[at]) not in rivals
            }
            found.update(own)
            return [own.get(role) for role in roles]

        def table(rows: list[tuple[Any, ...]]) -> pa.Table:
            (_, numbers, *cells), faults = zip(*rows, strict=True), dict[int, str]()
            columns = {
                role: _texts(own, role, faults)
                for role, own in zip(roles, cells, strict=True)
                if role in found
            }
            for row, cause in faults.items():
                tally.unreadable(numbers[row], cause)
            whole = pa.table({**columns, LINE: numbers})
            return whole.filter([row not in faults for row in range(len(rows))]) if faults else whole

        def rows() -> Iterator[tuple[Any, ...]]:
            passed = 0
            for file, (_, size, (source, reader)) in enumerate(self.segments):
                for number, record, length in reader(source):
                    tally.stored = passed + source.consumed
                    if isinstance(record, dict):
                        record = flat(record)
                        yield length, file * _FILE + number, *map(record.get, keys(tuple(record)))
                    else:
                        tally.unreadable(file * _FILE + number, _cause(record))
                passed += size

        return map(table, runs(rows(), itemgetter(0), lines.BLOCK_BYTES))


def flat(record: dict[Any, Any], depth: int = DEEPEST) -> dict[Any, Any]:
    if not depth or dict not in map(type, record.values()):
        return record
    cells: dict[Any, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            cells |= {f"{name}.{key}": cell for key, cell in flat(value, depth - 1).items()}
        else:
            cells[name] = value
    return cells


def _cause(value: object) -> str:
    return str(value) if isinstance(value, ValueError) else "a JSON object was expected"


def _paragraph(item: object) -> str:
    """The words of one item of a list. Publishing systems wrap each in an object, and list pictures too."""
    own = [item.get(name) for name in ("text", "content", "value")] if isinstance(item, dict) else [item]
    return next((each for each in own if isinstance(each, str)), "")


def _texts(cells: tuple[Any, ...], role: str, faults: dict[int, str]) -> pa.Array:
    with suppress(pa.ArrowException, UnicodeError):
        return pa.array(cells, pa.string()).fill_null("")
    texts = []
    for row, value in enumerate(cells):
        if isinstance(value, list) and (any(paragraphs := list(map(_paragraph, value))) or not any(value)):
            value = "\n\n".join(filter(None, paragraphs))
        elif isinstance(value, list | dict):
            if role not in _OPTIONAL:
                faults[row] = f"{shown(role)} holds a list or an object; it must be text or a number"
            value = None
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        # Scraped text has halves of surrogate pairs, which no encoding can hold.
        texts.append(b"" if value is None or value != value else str(value).encode(errors="replace"))
    return pa.array(texts, pa.string())
