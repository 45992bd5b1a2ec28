"""Observations made up for the tests of the papers' methods.

A row is (pattern, signal, entity, value, year, count).
"""

import random
from dataclasses import replace

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.inference import infer
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings

PRESIDENT = Attribute.load("president")
SEED = "$COUNTRY president $PERSON"
FORMER, CURRENT = f"former {SEED}", f"current {SEED}"
GOLFER, LEADER = "$COUNTRY golfer $PERSON", "$COUNTRY leader $PERSON"
COLUMNS = ["pattern", "signal", "entity", "value", "year", "count"]


def frame(rows):
    observations = pd.DataFrame(rows, columns=COLUMNS).assign(entity_type="COUNTRY", value_type="PERSON")
    return tables.conform(observations, tables.OBSERVATIONS)


def run(rows, invariants=PRESIDENT.invariants, **settings):
    return infer(frame(rows), replace(PRESIDENT, invariants=invariants), Settings(**settings))


def spans(inference):
    return [tuple(row) for row in inference.terms[["entity", "value", "start", "end"]].to_numpy()]


def presidencies(seed, countries=8):
    """Rows about countries with four presidents each from 1990 to 2009, and the terms that were planted."""
    draw, rows, planted = random.Random(seed), [], {}
    for country in (f"country{number}" for number in range(countries)):
        for start in range(1990, 2010, 5):
            president, term = f"president{start}of{country}", range(start, start + 5)
            planted[country, president] = term[0], term[-1]
            for year in term:
                later, golfer = draw.randint(start + 5, 2014), f"golfer{draw.randrange(2 * countries)}"
                for pattern, signal, value, when, most in (
                    (SEED, "post", president, year, 40),
                    (SEED, "tag", president, draw.choice([year, year, draw.randint(1985, 2012)]), 6),
                    (CURRENT, "post", president, year, 15),
                    (CURRENT, "tag", president, draw.randint(1990, 2009), 3),
                    (FORMER, "post", president, later, 6),
                    (FORMER, "tag", president, year, 12),
                    (LEADER, "post", draw.choice([president, president, golfer]), year, 9),
                    (GOLFER, draw.choice(["post", "tag"]), golfer, year, 12),
                ):
                    if draw.random() < 0.7:
                        rows.append((pattern, signal, country, value, when, draw.randint(1, most)))
    return rows, planted
