"""`links.csv`: the links as people read and correct them."""

import io
import re
from pathlib import Path
from typing import Any

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.errors import InputError
from tfwin_kb.names import fold
from tfwin_kb.wikidata.tables import LINK_KEY, LINKS, ROLES

__all__ = ["LINKS", "laid_over", "to_csv", "with_edits"]

_NO_LINK = "none"
_ITEM = re.compile(r"(?:wd:|https?://(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/)?(Q[1-9][0-9]{0,11})", re.I)
_YEAR = re.compile(r"(-?[0-9]{1,4})(?:[.,]0+)?")
_READ = [*LINK_KEY, "qid", "suggested_qid"]


def to_csv(links: pd.DataFrame) -> bytes:
    """The file shows a person's rows by itself: their `qid` differs from `suggested_qid`."""
    from tfwin_kb.spreadsheet import write_csv

    shown = links.drop(columns=["edited", "suggested_label"])
    shown["year"] = links["year"].astype("str").where(links["year"] != 0, "")
    # An edit has to stay visible when the linker has come round to the same answer.
    agreed = links["edited"] & (links["qid"] == links["suggested_qid"])
    shown["suggested_qid"] = links["suggested_qid"].mask(agreed, "")
    shown["qid"] = links["qid"].mask(agreed & (links["qid"] == ""), _NO_LINK)
    file = io.BytesIO()
    write_csv(shown, file)
    return file.getvalue()


def with_edits(links: pd.DataFrame, csv_path: Path) -> pd.DataFrame:
    """The stored links with the edits that the file now shows. An edit that it no longer shows is undone."""
    if not csv_path.exists():
        return links
    edits = _read_edits(csv_path, links)
    known_labels = dict(zip(links["qid"], links["label"], strict=True))
    edits["label"] = pd.Series([known_labels.get(qid, "") for qid in edits["qid"]], dtype="str")
    # A row that only an edit brought in has no reason, and goes when the edit does.
    suggested = links[links["reason"] != ""]
    suggested = suggested.assign(qid=suggested["suggested_qid"], label=suggested["suggested_label"])
    return laid_over(suggested.assign(edited=False), edits)


def laid_over(suggested: pd.DataFrame, edits: pd.DataFrame) -> pd.DataFrame:
    """The linker's rows with a person's on top, in a fixed order. Edits of absent names are kept."""
    chosen = [*LINK_KEY, "qid", "label"]
    explained = suggested.drop(columns=["qid", "label", "edited"])
    edited = edits[chosen].merge(explained, how="left", on=LINK_KEY).fillna("").assign(edited=True)
    links = tables.concat([edited, suggested], LINKS).drop_duplicates(LINK_KEY)
    return links.sort_values(["attribute", "entity", "role", "value", "year"], ignore_index=True)


def _read_edits(path: Path, links: pd.DataFrame) -> pd.DataFrame:
    from tfwin_kb.inputs.table import read_rows

    rows = read_rows(path, dict.fromkeys(_READ, ()), _READ)
    rows = rows[rows["qid"] != rows["suggested_qid"]]
    stored = links[LINK_KEY].itertuples(index=False, name=None) if len(rows) else ()
    spelled = _Spellings(stored)
    edits: dict[tuple[Any, ...], tuple[str, int]] = {}
    for row in rows.to_dict("records"):
        if row["qid"].strip().upper() == row["suggested_qid"].strip().upper():
            continue
        try:
            key, qid = spelled.as_stored(_key(row)), _qid(row["qid"])
        except ValueError as error:
            raise InputError(path, str(error), row["line"]) from None
        other_qid, other_line = edits.setdefault(key, (qid, row["line"]))
        if other_qid != qid:
            raise InputError(path, f"line {other_line} gives the same name another qid", row["line"])
    frame = pd.DataFrame([(*key, qid) for key, (qid, _) in edits.items()], columns=[*LINK_KEY, "qid"])
    return tables.conform(frame, LINKS)


class _Spellings:
    """Finds the stored row that is meant, although a spreadsheet has changed a name's case or spaces."""

    def __init__(self, keys: Any) -> None:
        self._exact = {key[:-1] for key in keys}
        self._loose = {self._loosened(names): names for names in sorted(self._exact)}

    def as_stored(self, key: tuple[Any, ...]) -> tuple[Any, ...]:
        names = key[:-1]
        return key if names in self._exact else (*self._loose.get(self._loosened(names), names), key[-1])

    @staticmethod
    def _loosened(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(fold(name) or name for name in names)


def _key(row: dict[Any, Any]) -> tuple[str, str, str, str, int]:
    role, year = row["role"].strip().lower(), _YEAR.fullmatch(row["year"].strip() or "0")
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
    if cell.strip().lower() in ("", _NO_LINK):
        return ""
    item = _ITEM.fullmatch(cell.strip())
    if not item:
        raise ValueError(f"the qid is {cell!r}; it must be an item such as Q42, or empty for no link")
    return item[1].upper()
