"""`links.csv`: the links as people read and correct them."""

import io
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.errors import InputError
from tfwin_kb.names import fold
from tfwin_kb.spreadsheet import write_csv
from tfwin_kb.wikidata.tables import LINK_KEY, LINKS, ROLES

_NO_LINK = "none"
_ITEM = re.compile(r"(?:wd:|https?://(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/)?(Q[1-9][0-9]{0,11})", re.I)
_YEAR = re.compile(r"(-?[0-9]{1,4})(?:[.,]0+)?")
_REQUIRED = [*LINK_KEY, "qid", "suggested_qid"]
_SUGGESTION = ["suggested_qid", "suggested_label", "reason", "runners_up"]


def to_csv(links: pd.DataFrame) -> bytes:
    """The file shows a person's rows by itself: their `qid` differs from `suggested_qid`."""
    shown = links.drop(columns=["edited", "merged_into", "suggested_label"])
    shown["year"] = links["year"].astype("str").where(links["year"] != 0, "")
    # An edit has to stay visible when the linker has come round to the same answer.
    agreed = links["edited"] & (links["qid"] == links["suggested_qid"])
    shown["suggested_qid"] = links["suggested_qid"].mask(agreed, "")
    shown["qid"] = links["qid"].mask(agreed & (links["qid"] == ""), _NO_LINK)
    file = io.BytesIO()
    write_csv(shown, file, bom=True)
    return file.getvalue()


def with_edits(links: pd.DataFrame, csv_path: Path) -> pd.DataFrame:
    """The stored links with the edits that the file now shows. An edit that it no longer shows is undone."""
    if not csv_path.exists():
        return links
    typed = _read_typed(csv_path, links)
    looked_up = links[links["label"] + links["merged_into"] != ""].drop_duplicates("qid")
    typed = typed[[*LINK_KEY, "qid", "edited", "note"]].merge(
        looked_up[["qid", "label", "merged_into"]], how="left", on="qid"
    )
    return laid_over(links, typed.fillna(""))


def laid_over(links: pd.DataFrame, typed: pd.DataFrame) -> pd.DataFrame:
    """The linker's suggestions in `links`, under a person's edits and notes, in a fixed order.

    What a person typed is kept even for names that the linker has not met.
    """
    suggested = links[links["reason"] != ""][[*LINK_KEY, *_SUGGESTION]]
    typed = typed[typed["edited"] | (typed["note"] != "")].drop(columns=_SUGGESTION, errors="ignore")
    both = suggested.merge(typed, how="outer", on=LINK_KEY)
    edited = both.pop("edited").eq(True)
    both = both.fillna("")
    for column in ("qid", "label"):
        both[column] = both[column].where(edited, both[f"suggested_{column}"])
    both = both.assign(edited=edited, merged_into=both["merged_into"].where(edited, ""))
    order = ["attribute", "entity", "role", "value", "year"]
    return tables.conform(both.sort_values(order, ignore_index=True), LINKS)


def _read_typed(path: Path, links: pd.DataFrame) -> pd.DataFrame:
    """The rows that hold an edit or a note."""
    from tfwin_kb.inputs.table import read_rows

    rows = read_rows(path, dict.fromkeys([*_REQUIRED, "note"], ()), _REQUIRED)
    rows["edited"] = rows["qid"].str.upper() != rows["suggested_qid"].str.upper()
    rows = rows[rows["edited"] | (rows["note"] != "")]
    stored = _StoredNames(links if len(rows) else links[:0])
    typed: dict[tuple[Any, ...], dict[Any, Any]] = {}
    for row in rows.sort_values("edited", ascending=False, kind="stable").to_dict("records"):
        try:
            *names, year = _key(row)
            key = (*stored.meant(tuple(names)), year)
            row.update(zip([*LINK_KEY, "qid"], [*key, _qid(row["qid"])], strict=True))
        except ValueError as error:
            raise InputError(path, str(error), row["line"]) from None
        first = typed.setdefault(key, row)
        if row["edited"] and first["qid"] != row["qid"]:
            raise InputError(path, f"line {first['line']} gives the same name another qid", row["line"])
        first["note"] = first["note"] or row["note"]
    return tables.conform(pd.DataFrame(list(typed.values())), LINKS)


class _StoredNames:
    """Finds the stored row that is meant, although a name's case, spacing or encoding has changed."""

    def __init__(self, links: pd.DataFrame) -> None:
        self._exact = set(zip(*(links[column].tolist() for column in LINK_KEY[:-1]), strict=True))

    def meant(self, names: tuple[Any, ...]) -> tuple[Any, ...]:
        return names if names in self._exact else self._loose.get(self._loosened(names), names)

    @cached_property
    def _loose(self) -> dict[tuple[str, ...], tuple[str, ...]]:
        return {self._loosened(names): names for names in sorted(self._exact)}

    @staticmethod
    def _loosened(names: tuple[str, ...]) -> tuple[str, ...]:
        from ftfy import fix_encoding

        return tuple(fold(name if name.isascii() else fix_encoding(name)) or name for name in names)


def _key(row: dict[Any, Any]) -> tuple[str, str, str, str, int]:
    role, year = row["role"].lower(), _YEAR.fullmatch(row["year"] or "0")
    if role not in ROLES:
        raise ValueError(f"the role is {row['role']!r}; it must be one of {', '.join(ROLES)}")
    if not year:
        raise ValueError(f"the year is {row['year']!r}; it must be empty or a year such as 1990")
    for column in ("attribute", "entity", "value")[: 3 if role == "value" else 2]:
        if not row[column]:
            raise ValueError(f"the {column} is empty")
    if role != "value" and (row["value"] or int(year[1])):
        raise ValueError(f"an {role} is linked once for all its terms, so value and year must be empty")
    return row["attribute"], role, row["entity"], row["value"], int(year[1])


def _qid(cell: str) -> str:
    if cell.lower() in ("", _NO_LINK):
        return ""
    item = _ITEM.fullmatch(cell)
    if not item:
        raise ValueError(f"the qid is {cell!r}; it must be an item such as Q42, or empty for no link")
    return item[1].upper()
