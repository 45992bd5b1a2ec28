"""Short ways to read a few documents."""

import pyarrow as pa

from tfwin_kb import identity, tables, text
from tfwin_kb.mapping import Attribute
from tfwin_kb.text.reader import Request, read_batch
from tfwin_kb.time.dates import Date


def documents(*given):
    """Each document is a text, or a dict that sets some of the columns."""
    rows = [{"text": each} if isinstance(each, str) else each for each in given]
    defaults = {"date": "2001-03-01", "title": "", "url": ""}
    return pa.Table.from_pylist([{"id": f"d{number}", **defaults, **row} for number, row in enumerate(rows)])


def read(*given, attribute="president", **options):
    sought = attribute if isinstance(attribute, Attribute) else Attribute.load(attribute)
    found = tables.in_use(
        identity.resolve(text.extract([documents(*given)], [sought], **options), [sought]).observations
    )
    return found[tables.of_types(found, sought)]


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


def raw(*given, attribute="president"):
    """The rows of every type, as they are before the steps that need the whole corpus."""
    sought = attribute if isinstance(attribute, Attribute) else Attribute.load(attribute)
    request = Request.of([sought])
    return [row for table in read_batch(request, documents(*given)) for row in table.to_pylist()]


def told(text, attribute="president"):
    """All that is read from a document, as the examples of the rules write it."""
    contexts, events = {}, {}
    for row in raw(text, attribute=attribute):
        holding = f"{row['read_value']}, {row['role'] or '?'} of {row['read_entity'] or '?'}"
        if row["signal"] == "post":
            contexts.setdefault(holding, []).append(f" ({row['context']})" if row["context"] else "")
        if row["event"]:
            slack = f"~{row['slack']}" if row["slack"] else ""
            date = Date(row["year"], row["month"], row["day"])
            events.setdefault(holding, {})[f", {row['event']} {date}{slack}"] = None
    return " | ".join(each + min(contexts[each]) + "".join(events.get(each, ())) for each in sorted(contexts))
