"""Formats that hold records rather than rows, such as JSON and feeds. A nested key is named `meta.date`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.errors import InputError
from tfwin_kb.inputs import lines
from tfwin_kb.inputs.sheet import LINE, Roles, Sheet, Tally, bare, claims, key, located, match, shown
from tfwin_kb.inputs.sources import Source

Record = dict[str, Any]


class Block(NamedTuple):
    records: list[Any]  # in place of one that cannot be read stands a ValueError
    numbers: Sequence[int]
    size: int  # roughly, in bytes


Reader = Callable[[Source], Iterator[Block]]

DEEPEST = 4  # levels of keys
_HEAD_RECORDS = 100
_FILE = 2**40  # a row's LINE counts the files of its sheet in this unit
_OPTIONAL = ("id", "url", "title", "summary", "other text")  # a document can do without these


class RecordSheet(Sheet):
    """The records of one file, or of many that hold one each. Keys may differ from record to record."""

    def __init__(self, source: Source, reader: Reader, unit: str = "record") -> None:
        self.name, self.unit, self._files = str(source), unit, [(source, reader)]
        head = list(islice(chain.from_iterable(block.records for block in reader(source)), _HEAD_RECORDS))
        self.is_single = len(head) == 1
        # Only the kinds of record are kept, since a corpus may have very many files.
        self._shapes = {_shared(keys_of(record)): None for record in head if isinstance(record, dict)}
        if head and not self._shapes:
            raise self.error(_cause(head[0]), 1)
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
        # A key that stands beside a better one means something else: a crawl's time is no missing date.
        rivals = {
            (role, shape[place])
            for shape in self._shapes
            for role, place in set(claims(shape, roles)) - match(shape, roles).items()
        }
        numbers, records, size = list[int](), [], 0
        for file, (source, reader) in enumerate(self._files):
            for block in reader(source):
                numbers += (file * _FILE + number for number in block.numbers) if file else block.numbers
                records += block.records
                if (size := size + block.size) >= lines.BLOCK_BYTES // 2:
                    yield _table(records, numbers, roles, rivals, tally)
                    numbers, records, size = [], [], 0
        yield _table(records, numbers, roles, rivals, tally)


def keys_of(record: Record, depth: int = DEEPEST) -> tuple[str, ...]:
    names: list[str] = []
    for name, value in record.items():
        is_nested = depth and isinstance(value, dict)
        names += [f"{name}.{inner}" for inner in keys_of(value, depth - 1)] if is_nested else [name]
    return tuple(names)


@lru_cache(maxsize=256)
def _shared(shape: tuple[str, ...]) -> tuple[str, ...]:
    return shape


def _table(
    records: list[Any], numbers: list[int], roles: Roles, rivals: set[tuple[str, str]], tally: Tally
) -> pa.Table:
    faults: dict[int, str] = {}
    if set(map(type, records)) != {dict}:
        faults = {row: _cause(record) for row, record in enumerate(records) if not isinstance(record, dict)}
        records = [{} if row in faults else record for row, record in enumerate(records)]
    found = _columns(records, {key(name) for names in roles.values() for name in names})
    names, columns = sorted(found), dict[str, pa.Array]()
    for role, place in claims(names, roles):
        if (role, names[place]) not in rivals:
            better = columns.get(role)
            cells = _texts(found[names[place]], role, faults if better is None else {})
            columns[role] = cells if better is None else pc.if_else(pc.equal(better, ""), cells, better)
    for row, cause in faults.items():
        tally.unreadable(numbers[row], cause)
    rows = pa.table({**columns, LINE: pa.array(numbers, pa.int64())})
    return rows.filter([row not in faults for row in range(len(rows))]) if faults else rows


def _cause(value: object) -> str:
    return str(value) if isinstance(value, ValueError) else "a JSON object was expected"


def _columns(records: Sequence[Record], wanted: set[str], prefix: str = "") -> dict[str, list[Any]]:
    """The cells under each wanted key, at any depth."""
    columns: dict[str, list[Any]] = {}
    for name in set().union(*records):
        full = prefix + name
        is_wanted = key(full) in wanted or bare(full) in wanted
        if is_wanted or bare(f"{full}.x") == "x" or any(each.startswith(key(full)) for each in wanted):
            cells = list(map(dict.get, records, repeat(name)))
            if dict in set(map(type, cells)) and prefix.count(".") < DEEPEST:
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
            if role not in _OPTIONAL:
                faults[row] = f"{shown(role)} holds a list or an object; it must be text or a number"
            value = None
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        # Scraped text has halves of surrogate pairs, which no encoding can hold.
        texts.append(b"" if value is None or value != value else str(value).encode(errors="replace"))
    return pa.array(texts, pa.string())
