"""The tables of workbooks and web pages, each turned into CSV for the one reader of tables."""

import csv
import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from tfwin_kb.errors import InputError
from tfwin_kb.inputs.sources import Source


def worksheets(source: Source) -> Iterator[Source]:
    from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

    content = io.BytesIO(source.open().read())
    try:
        if zipfile.is_zipfile(content):
            source.check_expansion(sum(member.file_size for member in zipfile.ZipFile(content).infolist()))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        for name in (each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible):
            try:
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                merged = sheet.merged_cell_ranges or ()
            except MergedCellsNotSupported:
                sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), ()
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
            for (top, column), (bottom, _) in merged:  # a country's cell may span all its holders' rows
                for row in rows[top + 1 : bottom + 1]:
                    row[column : column + 1] = rows[top][column : column + 1]
            yield _as_csv(source, name, rows)
    except (CalamineError, zipfile.BadZipFile) as error:
        cause = f"it cannot be read as a workbook ({error}); if it is an archive within an archive, unpack it"
        raise InputError(source, cause) from None


def page_tables(source: Source, tables: list[Any]) -> Iterator[Source]:
    for number, table in enumerate(tables, 1):
        for node in table.css('sup.reference, .sortkey, [style*="display:none"], td table'):
            node.remove()
        for node in table.css("br"):
            node.replace_with(" ")
        rows, cells = table.css("tr"), dict[tuple[int, int], str]()
        for place, row in enumerate(rows):
            column, own = 0, [cell for cell in row.iter() if cell.tag in ("td", "th")]
            for cell in own:
                while (place, column) in cells:
                    column += 1
                down, across = _span(cell, "rowspan", len(rows) - place), _span(cell, "colspan", 50)
                is_heading = across > 2 and len(own) == 1  # of a section of the table
                spanned = product(range(place, place + down), range(column, column + across))
                cells.update(dict.fromkeys(spanned, "" if is_heading else " ".join(cell.text().split())))
        # Portraits and parties' colours have no text, and often share the heading of the column beside them.
        filled = sorted(
            {column for (place, column), text in cells.items() if text and rows[place].css_first("td")}
        )
        grid = [[cells.get((place, column), "") for column in filled] for place in range(len(rows))]
        yield _as_csv(source, f"table {number}", grid)


def _span(cell: Any, name: str, most: int) -> int:
    given = (cell.attributes.get(name) or "").strip()
    return min(int(given), most) or 1 if given.isdecimal() else 1


def _as_csv(source: Source, part: str, rows: list[list[Any]]) -> Source:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for number, row in enumerate(rows):
        cells = [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        is_top = number < 10 and all(isinstance(cell, str) and len(cell) < 60 for cell in cells)
        # A header has one line.
        writer.writerow([" ".join(str(cell).split()) for cell in cells] if is_top else cells)
    return replace(source, encoding="utf-8", part=part, content=text.getvalue().encode(errors="replace"))
