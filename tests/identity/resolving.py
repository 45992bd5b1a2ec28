"""Short ways to resolve a few documents, or a few rows of an observation file."""

import itertools

import pandas as pd
import pyarrow as pa

from tfwin_kb import identity, tables, text
from tfwin_kb.mapping import Attribute

ATTRIBUTES = [Attribute.load(name) for name in ("president", "prime_minister", "ceo")]


def said(sentence, *dates):
    """A different document with the sentence on each date. A year stands for a day in it."""
    days = (f"-{month:02}-10" for month in itertools.cycle(range(3, 12)))
    dates = [each if isinstance(each, str) else f"{each}{next(days)}" for each in dates or [2010]]
    return [{"date": date, "text": f"{sentence} It was day {date.replace('-', 'x')}."} for date in dates]


def extracted(*groups):
    documents = [each for group in groups for each in group]
    rows = [{"id": f"d{number}", "title": "", "url": "", **each} for number, each in enumerate(documents)]
    return text.extract([pa.Table.from_pylist(rows)], ATTRIBUTES, jobs=1)


def resolved(*groups, **options):
    return identity.resolve(extracted(*groups), ATTRIBUTES, **options)


def rows(*groups, **options):
    return tables.in_use(resolved(*groups, **options).observations)


def pairs(*groups, **options):
    """The distinct entities and values of the offices' mentions."""
    found = rows(*groups, **options)
    titled = found["pattern"].str.contains("president|executive|minister|ceo|attorney|secretary|officer")
    return set(found[titled][["entity", "value"]].itertuples(index=False, name=None))


def from_file(*mentions):
    """Observations from rows of entity, value, year and count."""
    frame = pd.DataFrame(mentions, columns=["entity", "value", "year", "count"])
    same = {"entity_type": "COUNTRY", "value_type": "PERSON", "pattern": ATTRIBUTES[0].seeds[0]}
    return tables.conform(frame.assign(**same, signal="post"), tables.OBSERVATIONS)


def labels(*mentions, **options):
    """The label of each spelling in an observation file."""
    given = from_file(*mentions)
    found = identity.resolve(given, ATTRIBUTES, **options).observations
    return dict(zip(given["value"], found["value"], strict=True))
