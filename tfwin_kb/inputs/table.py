"""Small tables that people keep in a spreadsheet, such as links.csv and gazetteers."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from tfwin_kb.errors import InputError
from tfwin_kb.inputs import sources
from tfwin_kb.inputs.formats import open_sheets
from tfwin_kb.inputs.rows import Rows
from tfwin_kb.inputs.sheet import LINE, Roles, listed, match


def read_rows(path: str | Path, columns: Roles, required: Collection[str]) -> pd.DataFrame:
    """Trimmed text under each key of `columns`, and the `line` of each row.

    A column is found by its key or one of its aliases. One that is absent is empty, unless it is required.
    """
    roles = {role: [role, *aliases] for role, aliases in columns.items()}

    def score(header: Sequence[str]) -> int:
        found = match(header, roles).keys()
        return len(found) if found >= set(required) else 0

    found = [
        sheet for source in sources.sources(Path(path), "UTF-8") for _, sheet in open_sheets(source, score)
    ]
    if len(found) > 1:
        raise InputError(path, f"it holds {len(found)} tables; name the one to read")
    sheet = found[0]
    if not score(sheet.header):
        missing = [role for role in columns if role in required and role not in match(sheet.header, roles)]
        raise sheet.error(
            f"the header lacks {' and '.join(missing or columns)}; it has {listed(sheet.header)}"
        )
    rows = Rows.read(sheet, roles)
    rows.tally.settle(sheet, tolerated=0)
    return pd.DataFrame({**{role: rows.strings(role) for role in roles}, "line": rows.table[LINE].to_numpy()})
