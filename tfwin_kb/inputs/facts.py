"""Fact files: TFWIN's four columns, and tables of terms with a header."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from tfwin_kb import english, tables
from tfwin_kb.inputs.dates import DateReader
from tfwin_kb.inputs.options import ReadOptions
from tfwin_kb.inputs.rows import TOLERATED, Rows, as_fraction, as_name, check_no_dates_unread
from tfwin_kb.inputs.sheet import Roles, Sheet, bare, match, shown, with_chosen
from tfwin_kb.inputs.usual_names import ENTITIES, FACTS, FAMILY_NAMES, VALUES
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
_ITEM = re.compile(r"<?(?:https?://www\.wikidata\.org/(?:entity|wiki)/|wd:)?(Q[1-9]\d*)>?")
_UNKNOWN_VALUE = re.compile(r"^(?:<?https?://www\.wikidata\.org/\.well-known/genid/|_:|t\d+$).*")
_LITERAL = re.compile(r'^"(.*)"(?:@[\w-]+|\^\^\S+)$')  # as SPARQL's TSV writes it
# Footnotes, the years of a life and the kind of term, as encyclopedias add them to a name.
_LIFE = r"(?:c\. ?)?\d{4} ?[-–] ?\d{0,4}|(?:born|b\.).\d{4}"
_ACTING, _AGAIN = r"acting|(?:ad )?interim|caretaker", r"\w+ (?:term|time)"
_REMARKS = re.compile(
    rf"(?i)(?<=\S)(?:\s*(?:\[[^\]]{{1,12}}\]|\((?:{_LIFE}|{_ACTING}|{_AGAIN})\)|[*†‡])){{1,9}}$"
)
# A row of dashes is the rule under a Markdown table's header.
_VACANT = r"(?i):?-{3,}:?$|(?:(?:office|post|position|seat) )?(?:vacant|abolished)\b.{0,60}$"
_EMPHASIS = re.compile(r"^(\*{1,3})([^*]+)\1")  # Markdown's
_NOTE = r"(?i)(?:total|sources?|notes?)\b|[*†]"  # below a table
_NEVER = ["9999", "9999-12-31"]  # how databases write that a term has no end


def roles(header: Sequence[str], options: ReadOptions) -> Roles:
    """A column such as `governor` holds the values too. Wikidata's `person` has its name in `personLabel`."""
    usual = {**{name: [name] for name in FACT_COLUMNS}, **FACTS}
    found = match(header, usual).keys()
    if found & {"entity", "start", "end", "term"}:
        usual["value"] = [*FACTS["value"], *filter(_title, header)]
    if "given name" in found and "value" not in match(header, usual):
        usual["value"] = FAMILY_NAMES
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
            if stem.endswith("year"):
                wanted |= {f"{role} {part}": [stem.replace("year", part)] for part in ("month", "day")}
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
    is_note = (rows.column("value") == "") & rows.strings("entity").str.match(_NOTE)
    rows.bad |= (vacant := (rows.strings("value").str.match(_VACANT) | is_note).to_numpy())
    rows.tally.skipped["row(s) without a holder"] += int(vacant.sum())
    terms = pd.DataFrame(index=range(len(rows)))
    for role in ("entity", "value", "office"):
        terms[role], terms[f"{role}_qid"] = _names(rows, role, options.entity if role == "entity" else None)
    value_column = sheet.header[sheet.places(wanted)["value"]]
    if match([value_column], {"": FAMILY_NAMES}):
        terms["value"] = (rows.strings("given name") + " " + terms["value"]).str.strip()
    terms["office"] = terms["office"].replace("", _title(value_column))
    _add_dates(terms, rows, wanted, options)
    for role in ("attribute", "replaces", "replaced_by"):
        terms[role] = rows.strings(role).str.replace(r"^<?https?://.*", "", regex=True)
    for role, words in (("start_basis", _BASES), ("end_basis", _BASES), ("end_cause", tables.EVENTS)):
        terms[role] = rows.strings(role).str.lower().where(_is_one_of(rows, role, words), "")
    for role in ("acting", "joint"):
        terms[role] = _is_one_of(rows, role, [*_YES, role, "x"])
    terms["acting"] |= rows.strings("value").str.contains(rf"(?i)\((?:{_ACTING})\)")
    terms["confidence"] = rows.parsed("confidence", as_fraction, np.nan)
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


def _is_one_of(rows: Rows, role: str, words: Collection[str]) -> np.ndarray:
    return rows.parsed(role, lambda cell: cell.lower() in words).to_numpy(bool)


def _plain(cell: str) -> str:
    cell = _LITERAL.sub(r"\1", cell) if cell.startswith('"') else cell
    cell = _EMPHASIS.sub(r"\2", cell) if cell.startswith("*") else cell
    return _REMARKS.sub("", cell) if cell.endswith((*"])*†‡",)) else cell


def _item(cell: str) -> str:
    return found[1] if (found := _ITEM.fullmatch(cell)) else ""


def _names(rows: Rows, role: str, otherwise: str | None) -> tuple[pd.Series, pd.Series]:
    """A role's names, and its items where the table gives them."""
    given = (otherwise or "").strip() * (role not in rows)
    names = rows.strings(role, _plain if role == "office" else lambda cell: as_name(given or _plain(cell)))
    own = rows.strings(f"{role}_qid", _item)
    # A bare Q42 is a name like any other, unless a column of labels stands beside it.
    may_be_item = rows.strings(role).str.contains(":", regex=False) | (f"{role} label" in rows)
    if not may_be_item.any():
        return names, own
    items = rows.strings(role, _item).where(may_be_item, "")
    labels = rows.strings(f"{role} label", lambda cell: _plain(cell) and as_name(_plain(cell)))
    return labels.where(labels != "", items).where(items != "", names), items.where(items != "", own)


def _add_dates(terms: pd.DataFrame, rows: Rows, wanted: Roles, options: ReadOptions) -> None:
    written = {role: rows.parsed(role, lambda cell: _LITERAL.sub(r"\1", cell)) for role in _DATES}
    for role in ("start", "end"):
        if f"{role} month" in rows:
            written[role] = rows.joined_date("", role, f"{role} month", f"{role} day")
    if "end" not in rows and not _is_one_of(rows, "ended", [*_YES, *_NO, *cells.MISSING]).all():
        written["end"] = rows.column("ended")  # ours says whether; other people's says when
    elif "start" not in rows and "end" not in rows and "term" in rows and "held_from" not in rows:
        written["start"] = rows.parsed("term", lambda cell: cells.split_range(cell)[0])
        written["end"] = rows.parsed("term", lambda cell: cells.split_range(cell)[1])
    elif lacking := [role for role in ("start", "end") if role not in rows]:
        check_no_dates_unread(rows.sheet, wanted, *lacking)
    reader = DateReader(rows.sheet, wanted, [*_DATES, "ended"], options.date_order)
    for role, column in written.items():
        known = rows.parsed(role, lambda cell: _UNKNOWN_VALUE.sub("", cell), "", column)
        terms[role] = reader.read(rows, role, known)
    terms["end"] = terms["end"].astype("str").replace(_NEVER, "")
    from_wikidata = rows.strings("value").str.contains("wikidata.org/|^wd:") | ("value label" in rows)
    for role, estimate in (("start", "first_year"), ("end", "last_year")):
        year, month, day = columns.parse(terms[role])
        # Wikidata writes a year as its first of January.
        is_year = from_wikidata & written[role].str.endswith("-01-01T00:00:00Z")
        precision = rows.whole_numbers(f"{role} precision", 0, 14, missing=0)
        precision = np.where(precision > 0, precision, np.where(is_year, YEAR, DAY))
        terms[role] = columns.iso_of(
            year * (precision >= YEAR), month * (precision > YEAR), day * (precision >= DAY)
        )
        given = rows.whole_numbers(estimate, -9999, 9999, missing=0)
        terms[estimate] = np.where((given != 0) & (year != 0), year, given)  # the date may have been edited
    terms["ended"] = _is_one_of(rows, "ended", _YES) | written["end"].str.match(_UNKNOWN_VALUE.pattern)
    for first, last in _RANGES:
        _check_order(terms, rows, first, last)


def _check_order(terms: pd.DataFrame, rows: Rows, first: str, last: str) -> None:
    rows.refuse(
        columns.spans(terms[last])[1] < columns.spans(terms[first])[0],
        lambda row: f"the {last}, {terms[last][row]}, is before the {first}, {terms[first][row]}",
    )
