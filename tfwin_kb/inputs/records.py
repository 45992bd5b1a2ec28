"""Formats that hold records rather than rows, such as JSON. A nested key is named `meta.date`."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

import ijson  # type: ignore[import-untyped]
import orjson
import pyarrow as pa

from tfwin_kb.errors import InputError
from tfwin_kb.inputs import lines
from tfwin_kb.inputs.sheet import (
    LINE,
    HeaderScore,
    Roles,
    Sheet,
    Tally,
    bare,
    claims,
    key,
    located,
    match,
    shown,
)
from tfwin_kb.inputs.sources import Source

Record = dict[str, Any]
# A file's records, each with its number and roughly its size. What is no record comes as the cause, in words.
Reader = Callable[[Source], Iterator[tuple[int, int, Record | str]]]

_HEAD_RECORDS = 100
_HEAD_EVENTS = 20_000
_DEEPEST = 4  # levels of keys
_FILE = 2**40  # a row's LINE counts the files of its sheet in this unit
_WHOLE_LINES = re.compile(rb"\s*\{.*\}\s*(?:\n|\Z)|.*\n\s*\{.*\}[ \r]*\n\s*\{")


class RecordSheet(Sheet):
    """The records of one file, or of many that hold one each. Keys may differ from record to record."""

    def __init__(self, source: Source, reader: Reader, unit: str = "record") -> None:
        self.name, self.unit, self._files = str(source), unit, [(source, reader)]
        head = list(islice(reader(source), _HEAD_RECORDS))
        self.is_single = len(head) == 1
        # Only the kinds of record are kept, since a corpus may have very many files.
        self._shapes = {_shared(keys_of(record)): None for *_, record in head if isinstance(record, dict)}
        if head and not self._shapes:
            raise self.error(str(head[0][2]), head[0][0])
        self.header = _shared(tuple(dict.fromkeys(chain(*self._shapes))))

    def join(self, other: "RecordSheet", name: str) -> None:
        """Read another file with this one. A sheet for each article would be slow."""
        self.name = name
        self._files += other._files
        if other.header not in self._shapes:
            self._shapes[other.header] = None
            self.header = tuple(dict.fromkeys([*self.header, *other.header]))

    def error(self, cause: str, line: int | None = None) -> InputError:
        if line is not None and len(self._files) > 1:
            return InputError(self._files[line // _FILE][0], cause)
        return located(self.name, self.unit, line, cause)

    def batches(self, roles: Roles, tally: Tally, *, prose: bool = False) -> Iterator[pa.Table]:
        numbers, records, waiting = [], [], 0
        for file, (source, reader) in enumerate(self._files):
            for number, size, record in reader(source):
                if isinstance(record, str):
                    tally.unreadable(file * _FILE + number, record)
                    continue
                numbers.append(file * _FILE + number)
                records.append(record)
                if (waiting := waiting + size) >= lines.BLOCK_BYTES // 2:
                    yield self._table(records, numbers, roles, tally)
                    numbers, records, waiting = [], [], 0
        if records:
            yield self._table(records, numbers, roles, tally)

    def _table(self, records: list[Record], numbers: list[int], roles: Roles, tally: Tally) -> pa.Table:
        found = _columns(records, {key(name) for names in roles.values() for name in names})
        names, table = sorted(found), dict[str, list[Any]]()
        # A key that stands beside a better one means something else: a crawl's time is no missing date.
        rivals = {
            (role, shape[place])
            for shape in self._shapes
            for best in [match(shape, roles)]
            for role, place in claims(shape, roles)
            if best.get(role) != place
        }
        faults: dict[int, str] = {}
        for role, place in claims(names, roles):
            if (role, names[place]) not in rivals:
                cells = found[names[place]]
                if role in table:
                    cells = [
                        cell if cell not in (None, "") else other
                        for cell, other in zip(table[role], cells, strict=True)
                    ]
                table[role] = cells
        columns = {role: _texts(cells, role, faults) for role, cells in table.items()}
        for row, cause in faults.items():
            tally.unreadable(numbers[row], cause)
        rows = pa.table({**columns, LINE: pa.array(numbers, pa.int64())})
        return rows.filter([row not in faults for row in range(len(rows))]) if faults else rows


def json_sheet(source: Source, head: bytes, score: HeaderScore) -> RecordSheet:
    """JSON Lines, an array, one object, or a service's reply that has the records under some key."""
    if b"\n" not in head.strip() and len(head) >= lines.HEAD_BYTES // 2:
        head = next(source.utf8(lines.BLOCK_BYTES * 4))  # the first line is long
    if _WHOLE_LINES.match(head):
        values = (
            each for *_, each in islice(_lines(source, (), lines.HEAD_BYTES), 3) if isinstance(each, dict)
        )
        path = _records_in(next(values, {}), score)[1]
        return RecordSheet(source, partial(_lines, path=path), "line")
    if len(head) < lines.HEAD_BYTES // 2 and isinstance(value := _parse(head), dict | list):
        return RecordSheet(source, partial(_whole, path=_records_in(value, score)[1]))
    start = ijson.ObjectBuilder()
    with suppress(ijson.JSONError, UnicodeError):  # the reader names the fault
        for event in islice(ijson.basic_parse(ijson.from_iter(source.utf8(2**14))), _HEAD_EVENTS):
            start.event(*event)
    return RecordSheet(source, partial(_streamed, path=_records_in(getattr(start, "value", {}), score)[1]))


def keys_of(record: Record, depth: int = _DEEPEST) -> tuple[str, ...]:
    names: list[str] = []
    for name, value in record.items():
        is_nested = depth and isinstance(value, dict)
        names += [f"{name}.{inner}" for inner in keys_of(value, depth - 1)] if is_nested else [name]
    return tuple(names)


@lru_cache(maxsize=256)
def _shared(shape: tuple[str, ...]) -> tuple[str, ...]:
    return shape


def _records_in(value: Any, score: HeaderScore, depth: int = _DEEPEST) -> tuple[float, tuple[str, ...]]:
    """How well the best records within a value are recognised, and the way to them. "item" enters a list."""
    best: tuple[float, tuple[str, ...]] = (-1, ())
    inner: Sequence[tuple[str, Any]] = (
        [("item", each) for each in value[:3]] if isinstance(value, list) else ()
    )
    if isinstance(value, dict):
        best, inner = (score(keys_of(value)), ()), list(value.items())
    for name, each in inner if depth else ():
        known, path = _records_in(each, score, depth - 1) if isinstance(each, list | dict) else (-1, ())
        # Where nothing is recognised, a list of objects is still the likeliest, and its keys are shown.
        known += 0.5 * (known == 0 and "item" in (name, *path))
        if known > best[0] and "item" in (name, *path):
            best = known, (name, *path)
    return best


def _follow(value: Any, path: Sequence[str]) -> list[Record | str]:
    values = [value]
    for step in path:
        if step == "item":
            values = [item for each in values for item in (each if isinstance(each, list) else [each])]
        else:
            values = [
                each.get(step, f"there is no {step!r}") if isinstance(each, dict) else each for each in values
            ]
    return [each if isinstance(each, dict | str) else "a JSON object was expected" for each in values]


def _parse(text: bytes) -> Any:
    """The value, or the cause in words."""
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text)
    try:
        return json.loads(text, strict=False)  # which also takes NaN, raw tabs and halves of surrogate pairs
    except json.JSONDecodeError as error:
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    except (RecursionError, ValueError):
        return "the JSON nests too deeply, or has an endless number"


def _lines(
    source: Source, path: Sequence[str], size: int | None = None
) -> Iterator[tuple[int, int, Record | str]]:
    for first_line, data in lines.blocks(source, size or lines.BLOCK_BYTES // 8):
        for line, text in enumerate(data.split(b"\n"), first_line):
            try:
                value = orjson.loads(text)
            except orjson.JSONDecodeError:
                if not text.strip():
                    continue
                value = _parse(text)
            if type(value) is dict and not path:
                yield line, len(text), value
            else:
                records = _follow(value, path)
                yield from ((line, len(text) // len(records), record) for record in records)


def _whole(source: Source, path: Sequence[str]) -> Iterator[tuple[int, int, Record | str]]:
    text = b"".join(source.utf8(lines.HEAD_BYTES))
    records = _follow(_parse(text), path)
    return ((number, len(text) // len(records), record) for number, record in enumerate(records, 1))


def _streamed(source: Source, path: Sequence[str]) -> Iterator[tuple[int, int, Record | str]]:
    unclaimed = number = 0

    def chunks() -> Iterator[bytes]:
        nonlocal unclaimed
        for chunk in source.utf8(lines.HEAD_BYTES):
            unclaimed += len(chunk)
            yield chunk

    try:
        values = ijson.items(ijson.from_iter(chunks()), ".".join(path), multiple_values=True)
        for number, value in enumerate(values, 1):
            yield number, unclaimed, _follow(value, ())[0]
            unclaimed = 0
    except (ijson.JSONError, UnicodeError) as error:
        words = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        cause = " ".join(" ".join(words.split("\n")[:2]).split())
        advice = "; if its encoding is not UTF-8, name it with --encoding" * ("utf" in cause.lower())
        raise InputError(source, f"not valid JSON after {number:,} record(s) ({cause}){advice}") from None


def _columns(records: Sequence[Record], wanted: set[str], prefix: str = "") -> dict[str, list[Any]]:
    """The cells under each wanted key, at any depth."""
    columns: dict[str, list[Any]] = {}
    for name in set().union(*records):
        full = prefix + name
        is_wanted = key(full) in wanted or bare(full) in wanted
        if is_wanted or bare(f"{full}.x") == "x" or any(each.startswith(key(full)) for each in wanted):
            cells = [record.get(name) for record in records]
            if dict in set(map(type, cells)) and prefix.count(".") < _DEEPEST:
                inner = _columns([cell if type(cell) is dict else {} for cell in cells], wanted, f"{full}.")
                columns |= inner
                if any(bare(each) == bare(full) for each in inner):
                    cells = [None if type(cell) is dict else cell for cell in cells]
            if is_wanted:
                columns[full] = cells
    return columns


def _texts(cells: list[Any], role: str, faults: dict[int, str]) -> pa.Array:
    with suppress(pa.ArrowException, UnicodeError):
        return pa.array(cells, pa.string()).fill_null("")
    texts = []
    for row, value in enumerate(cells):
        if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
            value = "\n\n".join(value)
        elif isinstance(value, list | dict):
            if role not in ("id", "url", "title", "summary", "other text"):  # a document can do without these
                faults[row] = f"{shown(role)} holds a list or an object; it must be text or a number"
            value = None
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        # Scraped text has halves of surrogate pairs, which no encoding can hold.
        texts.append(b"" if value is None or value != value else str(value).encode(errors="replace"))
    return pa.array(texts, pa.string())
