"""JSON Lines: one object on each line, whose keys may differ from line to line."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from tfwin_kb.inputs import lines
from tfwin_kb.inputs.sheet import LINE, Roles, Sheet, key, shown
from tfwin_kb.inputs.sources import Source
from tfwin_kb.spreadsheet import as_text

_HEAD_LINES = 100
_HEAD_BYTES = 2**16
_MOST_KEYS = 200  # spellings of the wanted keys, in one file
_NUMBER_TYPES = {int: pa.int64(), float: pa.float64()}
_ONE_OBJECT = "each line must hold one JSON object (`jq -c '.[]'` makes such lines of an array)"


class JsonLinesSheet(Sheet):
    def __init__(self, source: Source) -> None:
        self.name, self._source = str(source), source
        objects = (each for block in lines.blocks(source, _HEAD_BYTES) for _, each in self._objects(block))
        # Only the kinds of line are kept, since a corpus may have very many files.
        shapes = (tuple((name, type(value)) for name, value in each.items()) for each in objects)
        self._shapes = [dict(shape) for shape in dict.fromkeys(islice(shapes, _HEAD_LINES))]
        self.header = list({name: None for shape in self._shapes for name in shape})

    def batches(self, roles: Roles, *, prose: bool = False) -> Iterator[pa.Table]:
        roles = {role: self._unrivalled(names) for role, names in roles.items()}
        wanted = frozenset(key(name) for names in roles.values() for name in names)
        types = {
            name: _NUMBER_TYPES.get(kind, pa.string())
            for shape in self._shapes
            for name, kind in shape.items()
            if key(name) in wanted and name.isprintable()
        }
        for block in lines.blocks(self._source):
            # The first lines have shown all their keys, and in a small file there are no others.
            while len(types) < _MOST_KEYS and block.first_line + len(block.line_ends) > _HEAD_LINES + 1:
                name = _further_key(block.data, wanted, frozenset(types))
                if name is None:
                    break
                types[name] = pa.string()
            table = _parse(block, types)
            if table is None:
                table = self._parse_slowly(block, types)
            columns, keys = {LINE: table[LINE]}, {name: key(name) for name in sorted(types)}
            for role, names in roles.items():
                for name in (each for alias in map(key, names) for each in keys if keys[each] == alias):
                    cells = as_text(table[name].combine_chunks())
                    if role in columns:
                        cells = pc.if_else(pc.equal(columns[role], ""), cells, columns[role])
                    columns[role] = cells
            yield pa.table(columns)

    def _unrivalled(self, names: Sequence[str]) -> list[str]:
        """A role's names, without those that stand beside a better one: such a key means something else."""
        rivals = set()
        for shape in self._shapes:
            present = set(map(key, shape))
            rivals.update([name for name in map(key, names) if name in present][1:])
        return [name for name in names if key(name) not in rivals]

    def _parse_slowly(self, block: lines.Block, types: dict[str, pa.DataType]) -> pa.Table:
        """Read values of mixed types, or name the faulty line. The types seen serve the next block."""
        columns: dict[str, list[Any]] = {name: [] for name in types}
        numbers = []
        for line, record in self._objects(block):
            numbers.append(line)
            for name, cells in columns.items():
                value = record.get(name)
                if value is not None:
                    types[name] = _NUMBER_TYPES.get(type(value), pa.string())
                cells.append(self._text(value, name, line))
        texts = {name: pa.array(cells, pa.string()) for name, cells in columns.items()}
        return pa.table({**texts, LINE: pa.array(numbers, pa.int64())})

    def _text(self, value: object, name: str, line: int) -> bytes:
        if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
            value = "\n\n".join(value)
        if isinstance(value, list | dict):
            raise self.error(f"{shown(name)} holds a list or an object; it must be text or a number", line)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        # Scraped text has halves of surrogate pairs, which no encoding can hold.
        return b"" if value is None or value != value else str(value).encode(errors="replace")

    def _objects(self, block: lines.Block) -> Iterator[tuple[int, dict[str, Any]]]:
        for line, text in enumerate(block.data.split(b"\n"), block.first_line):
            if not text.strip():
                continue
            try:
                record = json.loads(text, strict=False)
            except json.JSONDecodeError as error:
                cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
                raise self.error(f"{cause}; {_ONE_OBJECT}", line) from None
            except (RecursionError, ValueError):
                raise self.error("the JSON nests too deeply, or has an endless number", line) from None
            if not isinstance(record, dict):
                raise self.error(_ONE_OBJECT, line)
            yield line, record


def _further_key(data: bytes, wanted: frozenset[str], known: frozenset[str]) -> str | None:
    """A wanted key that earlier lines lacked, or spelled in another case."""
    expression, block = _further_key_expression(wanted, known), pa.array([data], pa.binary())
    if not (expression and pc.match_substring_regex(block, expression).true_count):
        return None
    return str(pc.extract_regex(block, expression).field("name")[0].as_py().decode())


@lru_cache(maxsize=64)
def _further_key_expression(wanted: frozenset[str], known: frozenset[str]) -> str | None:
    others = wanted - {key(name) for name in known} - {""}
    spellings = {f"(?i:_?{'[-_ ]?'.join(other)})" for other in others}
    cases = {case for name in known for case in (name.lower(), name.title(), name.upper())}
    spellings.update(case for case in cases - known if re.fullmatch(r"[\w ]+", case))
    return f'"(?P<name>{"|".join(sorted(spellings))})" ?:' if spellings else None


def _parse(block: lines.Block, types: dict[str, pa.DataType]) -> pa.Table | None:
    """The block read by Arrow, if each line is an object whose values have these types."""
    text = np.frombuffer(block.data, "uint8")
    firsts = text[np.r_[0, block.line_ends[:-1] + 1]]
    filled = np.flatnonzero(firsts != lines.NEWLINE)
    if not types or (firsts[filled] != ord("{")).any():
        return None
    try:
        table = pyarrow.json.read_json(
            pa.BufferReader(block.data),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(block.data) + 1),
            pyarrow.json.ParseOptions(explicit_schema=pa.schema(types), unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)
    except pa.ArrowInvalid:
        return None
    return (
        table.append_column(LINE, pa.array(filled + block.first_line)) if len(table) == len(filled) else None
    )
