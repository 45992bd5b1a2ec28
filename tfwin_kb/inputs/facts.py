"""Fact files: TFWIN's four columns, and tables of terms with a header."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from tfwin_kb import english, tables
from tfwin_kb.inputs.dates import DateReader
from tfwin_kb.inputs.options import ReadOptions
from tfwin_kb.inputs.rows import TOLERATED, Rows
from tfwin_kb.inputs.sheet import Roles, Sheet, bare, match, shown, with_chosen
from tfwin_kb.inputs.usual_names import ENTITIES, FACTS, VALUES
from tfwin_kb.time import cells, columns
from tfwin_kb.time.dates import DAY, YEAR

TFWIN_HEADER = ("entity", "start", "end", "value")
# The table's word for the office, and its own items of Wikidata.
FACT_COLUMNS: tables.Schema = {**tables.TERMS, "office": "str", "entity_qid": "str", "value_qid": "str"}

_RANGES = [
    ("start", "end"),
    ("start_earliest", "start_latest"),
    ("end_earliest", "end_latest"),
    ("held_from", "held_until"),
]
_DATES = [role for pair in _RANGES for role in pair]
_BASES = (tables.REPORTED, tables.SUCCESSION, tables.IMPORTED, tables.CORRECTED)
_NO, _YES = ("false", "no", "n", "f", "0"), ("true", "yes", "y", "t", "1")

_DATE_LIKE = re.compile(r"0|.{0,20}\b\d{3}.{0,30}")
_ITEM = r"^<?(?:https?://www\.wikidata\.org/(?:entity|wiki)/|wd:)?(Q[1-9]\d*)>?$"
_UNKNOWN_VALUE = r"^(?:<?https?://www\.wikidata\.org/\.well-known/genid/|_:|t\d+$).*"
_LITERAL = r'^"(.*)"(?:@[\w-]+|\^\^\S+)$'  # as SPARQL's TSV writes it
# Footnotes and the years of a life, as encyclopedias add them to a name.
_LIFE = r"\((?:(?:c\. ?)?\d{4} ?[-–] ?\d{0,4}|(?:born|b\.).\d{4})\)"
_REMARKS = rf"(?:[\s\pZ]*(?:\[[^\]]{{1,12}}\]|{_LIFE}|[†‡]))+$"
_VACANT = r"(?i)^(?:(?:office|post|position|seat) )?(?:vacant|abolished)\b.{0,60}$"


def roles(header: Sequence[str], options: ReadOptions) -> Roles:
    """A column such as `governor` holds the values too. Wikidata's `person` has its name in `personLabel`."""
    usual = {**{name: [name] for name in FACT_COLUMNS}, **FACTS}
    found = match(header, usual).keys()
    if found & {"entity", "start", "end", "term"}:
        usual["value"] = [*FACTS["value"], *filter(_title, header)]
    wanted = dict(with_chosen(usual, header, options.chosen_columns))
    for role, place in match(header, wanted).items():
        stem = bare(header[place]).removesuffix("label")
        if (
            role in ("entity", "value", "office")
            and len(match(header, {"": [stem], "label": [f"{stem}label"]})) == 2
        ):
            wanted |= {role: [stem], f"{role} label": [f"{stem}label"]}
        elif role in ("start", "end"):
            wanted[f"{role} precision"] = [f"{stem}precision", f"{role} precision"]
    return wanted


def is_tfwin_row(cells: Sequence[str]) -> bool:
    if len(cells) < 4 or any(cells[4:]) or not (cells[0] and cells[3]):
        return False
    return not any(cells[1:3]) or any(_DATE_LIKE.fullmatch(cell) for cell in cells[1:3])


def read(sheet: Sheet, options: ReadOptions) -> pd.DataFrame:
    """The sheet as FACT_COLUMNS."""
    wanted = roles(sheet.header, options)
    _check_names(sheet, wanted, options)
    rows = Rows.read(sheet, wanted)
    vacant = rows.column("value").matches(_VACANT)
    rows.leave_out(vacant, "row(s) of a vacancy")
    terms = pd.DataFrame(index=range(len(rows)))
    for role in ("entity", "value", "office"):
        terms[role], terms[f"{role}_qid"] = _names(rows, role, options.entity if role == "entity" else None)
    terms["office"] = terms["office"].replace("", _title(sheet.header[sheet.places(wanted)["value"]]))
    _add_dates(terms, rows, wanted, options)
    for role in ("attribute", "replaces", "replaced_by"):
        terms[role] = rows.column(role).edited(r"^<?https?://.*", "").strings()
    for role, words in (("start_basis", _BASES), ("end_basis", _BASES), ("end_cause", tables.EVENTS)):
        terms[role] = rows.column(role).strings().where(rows.column(role).is_one_of(words), "")
    for role in ("acting", "joint"):
        terms[role] = rows.column(role).is_one_of([*_YES, role, "x"])
    terms["confidence"] = rows.column("confidence").fractions()
    rows.tally.settle(sheet, TOLERATED)
    return tables.conform(terms[~rows.bad].reset_index(drop=True), FACT_COLUMNS)


def _title(column_name: str) -> str:
    """The office that a column is named after, if any."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", re.sub(r"\s*[(\[.].*", "", column_name)).lower()
    title = english.role(re.sub(r" (?:label|name)$", "", words)) if len(words) < 60 else ""
    return title if title and title != "leader" and english.is_office(title) else ""


def _check_names(sheet: Sheet, wanted: Roles, options: ReadOptions) -> None:
    """Between `country` and `team`, only the user can choose the entity."""
    places = sheet.places(wanted)
    if "entity" not in places and not (options.entity or "").strip():
        raise sheet.error(
            "no column is known as the entity, such as a country or a company; pass --column entity=NAME, "
            "or --entity NAME if all the rows are of one"
        )
    titles = [bare(name).removesuffix("label") for name in sheet.header if _title(name)]
    # A list of prime ministers may name each in `Name`, beside the `President` of the day.
    others = titles if _title(sheet.header[places["value"]]) and not match(sheet.header, {"": VALUES}) else []
    for role, stems in (
        ("entity", ENTITIES),
        ("value", [*VALUES, *others, *["name"] * ("entity" not in places)]),
    ):
        found = match(
            sheet.header, {stem: [stem, f"{stem} name", f"{stem} label"] for stem in (role, *stems)}
        )
        if role not in found and len(found) > 1 and role not in options.chosen_columns:
            rivals = " or ".join(shown(sheet.header[place]) for place in found.values())
            raise sheet.error(
                f"the {role} may be in the column {rivals}; say which with --column {role}=NAME"
            )


def _names(rows: Rows, role: str, otherwise: str | None) -> tuple[pd.Series, pd.Series]:
    """A role's names, and its items where the table gives them."""
    column = rows.column(role).edited(_LITERAL, r"\1").edited(rf"^(.+?){_REMARKS}", r"\1").plain_spaces()
    if otherwise and role not in rows:
        column = replace(column, values=pa.array([otherwise.strip()]))
    names = (column if role == "office" else column.names()).strings()
    own = rows.column(f"{role}_qid")
    items = own.edited(_ITEM, r"\1").strings().where(own.matches(_ITEM), "")
    is_item = column.matches(_ITEM) & (f"{role} label" in rows or column.matches(":"))
    items = column.edited(_ITEM, r"\1").strings().where(is_item, items)
    labels = rows.column(f"{role} label").edited(_LITERAL, r"\1").plain_spaces().strings()
    return labels.where(labels != "", items).where(is_item, names), items


def _add_dates(terms: pd.DataFrame, rows: Rows, wanted: Roles, options: ReadOptions) -> None:
    written = {role: rows.column(role).edited(_LITERAL, r"\1") for role in _DATES}
    ended = rows.column("ended")
    if "end" not in rows and not ended.is_one_of([*_YES, *_NO, *cells.MISSING]).all():
        written["end"] = replace(ended, role="end")  # ours says whether; other people's says when
    elif "start" not in rows and "end" not in rows and "term" in rows and "held_from" not in rows:
        term = rows.column("term")
        ends = zip(*map(cells.split_range, term.values.to_pylist()), strict=True)
        for role, texts in zip(("start", "end"), ends, strict=True):
            written[role] = replace(term, role=role, values=pa.array(texts))
    elif lacking := [role for role in ("start", "end") if role not in rows]:
        rows.check_no_dates_unread(wanted, *lacking)
    reader = DateReader(rows.sheet, wanted, [*_DATES, "ended"], options.date_order)
    for role, column in written.items():
        terms[role] = reader.read(column.edited(_UNKNOWN_VALUE, "")).strings()
    from_wikidata = rows.column("value").matches("wikidata.org/|^wd:") | ("value label" in rows)
    for role, estimate in (("start", "first_year"), ("end", "last_year")):
        year, month, day = columns.parse(terms[role])
        # Wikidata writes a year as its first of January.
        is_year = from_wikidata & written[role].matches("-01-01T00:00:00Z$")
        precision = rows.column(f"{role} precision").whole_numbers(0, 14, missing=0)
        precision = np.where(precision > 0, precision, np.where(is_year, YEAR, DAY))
        terms[role] = columns.iso_of(
            year * (precision >= YEAR), month * (precision > YEAR), day * (precision >= DAY)
        )
        given = rows.column(estimate).whole_numbers(-9999, 9999, missing=0)
        terms[estimate] = np.where(
            (given != 0) & (year != 0), year, given
        )  # someone may have edited the date
    terms["ended"] = ended.is_one_of(_YES) | written["end"].matches(_UNKNOWN_VALUE)
    for first, last in _RANGES:
        _check_order(terms, rows, first, last)


def _check_order(terms: pd.DataFrame, rows: Rows, first: str, last: str) -> None:
    rows.refuse(
        columns.spans(terms[last])[1] < columns.spans(terms[first])[0],
        lambda row: f"the {last}, {terms[last][row]}, is before the {first}, {terms[first][row]}",
    )
