"""JSON Lines, an array, one object, or a service's reply that has the records under some key."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

import ijson  # type: ignore[import-untyped]
import orjson

from tfwin_kb.errors import InputError
from tfwin_kb.inputs import lines
from tfwin_kb.inputs.records import DEEPEST, Block, RecordSheet, keys_of
from tfwin_kb.inputs.sheet import HeaderScore
from tfwin_kb.inputs.sources import Source

_HEAD_EVENTS = 20_000
_WHOLE_LINES = re.compile(rb"\s*\{.*\}\s*(?:\n|\Z)|.*\n\s*\{.*\}[ \r]*\n\s*\{")
_ITEM = "item"  # in a path, as ijson writes it: each item of a list


def json_sheet(source: Source, score: HeaderScore) -> RecordSheet:
    head = next(chunks := source.utf8(lines.HEAD_BYTES * 16))
    if (more := next(chunks, None)) is None and isinstance(value := _parse(head), dict | list):
        return RecordSheet(source, partial(_whole, path=_records_in(value, score)[1]))
    if _WHOLE_LINES.match(head + (more or b"")):
        values = (_parse(line) for line in head.split(b"\n", 3))
        value = next((each for each in values if isinstance(each, dict)), {})
        return RecordSheet(source, partial(_lines, path=_records_in(value, score)[1]), "line")
    start = ijson.ObjectBuilder()
    with suppress(ijson.JSONError, UnicodeError):  # the reader names the fault
        for event in islice(ijson.basic_parse(ijson.from_iter(source.utf8(2**14))), _HEAD_EVENTS):
            start.event(*event)
    return RecordSheet(source, partial(_streamed, path=_records_in(getattr(start, "value", {}), score)[1]))


def _records_in(value: Any, score: HeaderScore, depth: int = DEEPEST) -> tuple[float, tuple[str, ...]]:
    """How well the best records within a value are recognised, and the path to them."""
    best: tuple[float, tuple[str, ...]] = (score(keys_of(value)) if isinstance(value, dict) else -1, ())
    inner = value.items() if isinstance(value, dict) else [(_ITEM, each) for each in value[:3]]
    for name, each in inner:
        if depth and isinstance(each, list | dict):
            known, path = _records_in(each, score, depth - 1)
            # Where nothing is recognised, a list of objects is still the likeliest, and its keys are shown.
            if _ITEM in (name, *path) and (known or 0.5) > best[0]:
                best = known or 0.5, (name, *path)
    return best


def _follow(value: Any, path: Sequence[str]) -> list[Any]:
    values = [value]
    for step in path:
        if step == _ITEM:
            values = [item for each in values for item in (each if isinstance(each, list) else [each])]
        else:
            lacking = ValueError(f"there is no key {step!r}")
            values = [each.get(step, lacking) if isinstance(each, dict) else each for each in values]
    return values


def _parse(text: bytes) -> Any:
    """The value, or a ValueError that says why there is none."""
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text)
    try:  # this one also takes NaN, raw tabs and halves of surrogate pairs
        return json.loads(text.decode(), strict=False)
    except json.JSONDecodeError as error:
        return ValueError(f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})")
    except (RecursionError, ValueError):
        return ValueError("the JSON nests too deeply, or has an endless number")


def _lines(source: Source, path: Sequence[str]) -> Iterator[Block]:
    for first, data in lines.blocks(source, lines.BLOCK_BYTES // 16):
        texts = io.BytesIO(data).readlines()
        with suppress(orjson.JSONDecodeError):
            if not path:
                yield Block(list(map(orjson.loads, texts)), range(first, first + len(texts)), len(data))
                continue
        found = {
            line: _follow(_parse(text.rstrip()), path)
            for line, text in enumerate(texts, first)
            if text.strip()
        }
        yield Block(list(chain(*found.values())), [line for line in found for _ in found[line]], len(data))


def _whole(source: Source, path: Sequence[str]) -> Iterator[Block]:
    text = b"".join(source.utf8(lines.HEAD_BYTES))
    records = _follow(_parse(text), path)
    yield Block(records, range(1, len(records) + 1), len(text))


def _streamed(source: Source, path: Sequence[str]) -> Iterator[Block]:
    found, count = ijson.sendable_list(), 0
    parser = ijson.items_coro(found, ".".join(path), multiple_values=True)
    try:
        for chunk in chain(source.utf8(lines.HEAD_BYTES), [b""]):
            parser.send(chunk) if chunk else parser.close()
            yield Block(found[:], range(count + 1, count + len(found) + 1), len(chunk))
            count, found[:] = count + len(found), []
    except (ijson.JSONError, UnicodeError) as error:
        words = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        cause = " ".join(" ".join(words.split("\n")[:2]).split())
        cause = f"not valid JSON after {count + len(found):,} record(s) ({cause})"
        raise InputError(source, f"{cause}; a file that is not UTF-8 needs --encoding") from None
