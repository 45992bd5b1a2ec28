"""Short ways to read a few documents."""

import pyarrow as pa

from tfwin_kb import tables, text
from tfwin_kb.mapping import Attribute
from tfwin_kb.time.dates import Date


def documents(*given):
    """Each document is a text, or a dict that sets some of the columns."""
    rows = [{"text": each} if isinstance(each, str) else each for each in given]
    defaults = {"date": "2001-03-01", "title": "", "url": ""}
    return pa.Table.from_pylist([{"id": f"d{number}", **defaults, **row} for number, row in enumerate(rows)])


def read(*given, attribute="president", **options):
    sought = attribute if isinstance(attribute, Attribute) else Attribute.load(attribute)
    return tables.in_use(text.extract([documents(*given)], [sought], **options))


def pairs(*given, **options):
    """The pattern, entity and value of each pair."""
    posted = read(*given, **options).query("signal == 'post'")
    return sorted(posted[["pattern", "entity", "value"]].itertuples(index=False, name=None))


def times(*given, **options):
    """The signal, date and edge of each observation."""
    return sorted(
        (row.signal, str(Date(row.year, row.month, row.day)) if row.year else "", row.edge)
        for row in read(*given, **options).itertuples()
    )
