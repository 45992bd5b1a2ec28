"""JSON Lines, an array, one object, or a service's reply that has the records under some key."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import ijson
import orjson
import pandas as pd

from tfwin_kb import limits
from tfwin_kb.errors import InputError
from tfwin_kb.inputs.lines import HEAD_BYTES, Text
from tfwin_kb.inputs.records import DEEPEST, Records, RecordSheet, flat
from tfwin_kb.inputs.sheet import HeaderScore
from tfwin_kb.inputs.sources import Source

_HEAD_EVENTS = 20_000
_SMALL = 3 * limits.MEGABYTE
_WHOLE_LINES = re.compile(r"\s*\{.*\}\s*\n|.*\n\s*\{.*\} *\n\s*\{")
# How pandas' `to_json` begins, unless it is asked for records.
_FRAME = re.compile(
    r'\{\s*(?:(?P<index>"\d+":\s*\{)|(?P<columns>"[^"]*":\s*\{\s*"\d+":)|(?P<split>"columns":\s*\[\s*"))'
)
_ITEM = "item"  # in a path, as ijson writes it: each item of a list


def json_sheet(source: Source, score: HeaderScore) -> RecordSheet:
    head = Text(source).read(_SMALL, whole_lines=False)
    if isinstance(value := _parse(head), dict | list) and len(head) < _SMALL - 1:
        reader, unit = _whole, "record"
    elif _WHOLE_LINES.match(head + "\n" * (len(head) < _SMALL - 1)):
        reader, unit = _lines, "line"
        value = next((each for each in map(_parse, head.split("\n", 3)) if isinstance(each, dict)), {})
    else:
        start = ijson.ObjectBuilder()
        with suppress(ijson.JSONError, UnicodeError):  # the reader names the fault
            for event in islice(ijson.basic_parse(_stream(source)), _HEAD_EVENTS):
                start.event(*event)
        reader, unit, value = _streamed, "record", getattr(start, "value", None) or {}
    known, path = _records_in(value, score)
    if known < 1 and (frame := _FRAME.match(head)):
        return RecordSheet(source, partial(_frame, orient=frame.lastgroup))
    return RecordSheet(source, partial(reader, path=path), unit)


def _records_in(value: Any, score: HeaderScore, depth: int = DEEPEST) -> tuple[float, tuple[str, ...]]:
    """How well the best records within a value are recognised, and the path to them."""
    best: tuple[float, tuple[str, ...]] = (score(tuple(flat(value))) if isinstance(value, dict) else -1, ())
    inner = value.items() if isinstance(value, dict) else [(_ITEM, each) for each in value[:3]]
    for name, each in inner:
        if depth and isinstance(each, list | dict):
            known, path = _records_in(each, score, depth - 1)
            # Where nothing is recognised, a list of objects is still the likeliest, and its keys are shown.
            if _ITEM in (name, *path) and (known or 0.5) > best[0]:
                best = known or 0.5, (name, *path)
    return best


def _follow(value: Any, path: Sequence[str]) -> Iterator[Any]:
    if not path:
        yield value
    elif path[0] == _ITEM:
        for item in value if isinstance(value, list) else [value]:
            yield from _follow(item, path[1:])
    else:
        lacking = ValueError(f"there is no key {path[0]!r}")
        yield from _follow(value.get(path[0], lacking) if isinstance(value, dict) else value, path[1:])


def _parse(text: str) -> Any:
    """The value, or a ValueError that says why there is none."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        try:  # this one also takes NaN, raw tabs and halves of surrogate pairs
            return json.loads(text.removesuffix("\n"), strict=False)
        except json.JSONDecodeError as error:
            return ValueError(f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})")
        except (RecursionError, ValueError):
            return ValueError("the JSON nests too deeply, or has an endless number")


def _lines(source: Source, path: Sequence[str]) -> Records:
    for line, text in enumerate(file := Text(source), 1):
        if not text or text.isspace():
            continue
        value = ValueError(file.fault) if "\0" in text else _parse(text)
        for record in _follow(value, path) if path else [value]:
            yield line, record, len(text)


def _whole(source: Source, path: Sequence[str]) -> Records:
    records = list(_follow(_parse(text := Text(source, strict=True).read(_SMALL)), path))
    return ((number, record, len(text) // len(records)) for number, record in enumerate(records, 1))


def _frame(source: Source, orient: Any) -> Records:
    try:
        value = json.loads(source.open().read().decode(source.encoding or "utf-8-sig"))
        frame = pd.DataFrame(**value) if orient == "split" else pd.DataFrame.from_dict(value, orient)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(source, f"it begins like a table from pandas, but is none ({error})") from None
    return ((number, row, len(str(row))) for number, row in enumerate(frame.to_dict("records"), 1))


def _streamed(source: Source, path: Sequence[str]) -> Records:
    number = 0
    try:
        for number, record in enumerate(
            ijson.items(_stream(source), ".".join(path), multiple_values=True), 1
        ):
            yield number, record, len(str(record))
    except (ijson.JSONError, UnicodeError, RecursionError) as error:
        words = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        cause = " ".join(" ".join(words.split("\n")[:2]).split())
        raise InputError(source, f"not valid JSON after {number:,} record(s) ({cause})") from None


def _stream(source: Source) -> Any:
    return ijson.from_iter(
        map(str.encode, iter(partial(Text(source, strict=True).read, HEAD_BYTES, whole_lines=False), ""))
    )
