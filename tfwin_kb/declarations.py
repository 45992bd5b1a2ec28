"""Reading a TOML file into a dataclass, with a message that names the key for each mistake."""

import difflib
import json
import re
import tomllib
from collections.abc import Collection
from dataclasses import MISSING, field, fields, is_dataclass
from pathlib import Path
from typing import Any, get_args

from tfwin_kb.errors import InputError

_LONGEST_LIST = 90  # characters on one line


def matching(expression: str, description: str, **default: Any) -> Any:
    """A field whose text, or each item of whose list, must match the expression."""
    return field(metadata={"expression": expression, "description": description}, **default)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(path, f"not valid TOML in UTF-8: {error}") from None


def read_section(section: Any, declared: object, prefix: str = "") -> Any:
    """An instance of the dataclass `section`. A mistake raises ValueError."""
    if not isinstance(declared, dict):
        raise ValueError(f"{prefix[:-1]} must be a table, written [{prefix[:-1]}]")
    known = {each.name: each for each in fields(section)}
    given = {key.lower(): value for key, value in declared.items() if value is not None}
    if unknown := [key for key in given if key not in known]:
        raise ValueError(f"unknown key {prefix}{unknown[0]}; {_hint(unknown[0], known)}")
    values = {}
    for name, each in known.items():
        if name in given and not (given[name] == "" == each.default):
            values[name] = _read_value(prefix + name, given[name], each.type, each.metadata)
        elif each.default is MISSING and each.default_factory is MISSING:
            raise ValueError(f"the key {prefix}{name} is missing")
    return section(**values)


def as_toml(section: Any, prefix: str = "") -> str:
    """The text from which `read_section` reads a dataclass again. Keys at their defaults are left out."""
    keys, tables = [], []
    for each in fields(section):
        value, name = getattr(section, each.name), prefix + each.name
        if is_dataclass(value):
            tables += [f"\n[{name}]\n{text}" for text in [as_toml(value, f"{name}.")] if text]
        elif isinstance(value, tuple) and value and is_dataclass(value[0]):
            tables += [f"\n[[{name}]]\n{as_toml(item, f'{name}.')}" for item in value]
        elif value != each.default:
            keys.append(f"{each.name} = {_as_value(value)}\n")
    return "".join(keys + tables)


def _as_value(value: object) -> str:
    written = json.dumps(value, ensure_ascii=False)  # JSON's strings, lists and truth values are TOML's too
    if isinstance(value, tuple) and len(written) > _LONGEST_LIST:
        return "[\n" + "".join(f"    {_as_value(item)},\n" for item in value) + "]"
    return written


def _read_value(key: str, given: object, kind: Any, rule: Any) -> object:
    if is_dataclass(kind):
        return read_section(kind, given, f"{key}.")
    if kind is bool:
        if not isinstance(given, bool):
            raise ValueError(f"{key} must be true or false, not {given!r}")
        return given
    if kind is str:
        return _read_text(key, given, "text", rule)
    items = given if isinstance(given, list | tuple) else [given]
    if is_dataclass(item_kind := get_args(kind)[0]):
        return tuple(read_section(item_kind, item, f"{key}.") for item in items)
    return tuple(_read_text(key, item, "a list of text", rule) for item in items)


def _read_text(key: str, given: object, expected: str, rule: Any) -> str:
    if not isinstance(given, str) or not given.strip():
        raise ValueError(f"{key} must be {expected}, not {given!r}")
    text = given.strip()
    for spelling in (text, text.lower(), text.upper()):
        if re.fullmatch(rule.get("expression", ".*"), spelling):
            return spelling
    raise ValueError(f"{key} is {given!r}; it must be {rule.get('description', 'on one line')}")


def _hint(key: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(key, known, 1)
    return f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
