"""Observations with both signals, generated from terms that are known."""

import random
from typing import NamedTuple

import pandas as pd

from tfwin_kb import tables

SEED = "$COUNTRY president $PERSON"
PARAPHRASE = "$PERSON , who leads $COUNTRY"
FORMER = "former $COUNTRY president $PERSON"
CURRENT = "current $COUNTRY president $PERSON"
TAKES_OVER = "$PERSON takes the helm of $COUNTRY"  # no cue says what this one means
GOLFER = "$COUNTRY golfer $PERSON"
VICE = "$COUNTRY vice president $PERSON"
FIRST_YEAR, LAST_YEAR = 1980, 2015  # of the news


class Term(NamedTuple):
    entity: str
    value: str
    start: int
    end: int


def observations_of(rows):
    """Rows of pattern, entity, value, signal, year and count, and optionally month and edge."""
    columns = ["pattern", "entity", "value", "signal", "year", "count", "month", "edge"]
    frame = pd.DataFrame([(*row, *(0, "")[len(row) - 6 :]) for row in rows], columns=columns)
    return tables.conform(frame.assign(entity_type="COUNTRY", value_type="PERSON"), tables.OBSERVATIONS)


def plant(countries=30, lengths=(3, 9), mentions=4.0, seed=0):
    """The terms and their observations. `mentions` is how often the seed names a holder in a year."""
    chance = random.Random(seed)
    terms, rows = [], []

    def word():
        return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4))

    def mention(pattern, entity, value, year, rate, tag=None):
        for _ in range(sum(chance.random() < rate / 20 for _ in range(20))):
            rows.append((pattern, entity, value, "post", year, 1))
            if chance.random() < 0.5:
                stray = chance.random() < 0.15
                told = year - chance.randint(1, 40) if stray else tag() if tag else year
                rows.append((pattern, entity, value, "tag", told, 1))

    def report(term):
        entity, value, start, end = term
        deputy = f"{word()} {word()}"
        for year in range(max(start, FIRST_YEAR), LAST_YEAR + 1):
            held = 0 if year > end else 0.5 if year in (start, end) else 1
            mention(SEED, entity, value, year, mentions * (held or 0.01))
            mention(PARAPHRASE, entity, value, year, mentions * held / 4)
            mention(VICE, entity, deputy, year, mentions * held / 2)
            # What is told of a sitting president is mostly earlier life; of a former one, the term.
            mention(CURRENT, entity, value, year, mentions * held / 8, lambda: start - chance.randint(0, 20))
            mention(
                FORMER, entity, value, year, mentions * (year > end) / 16, lambda: chance.randint(start, end)
            )
            mention(TAKES_OVER, entity, value, year, mentions * (year == start) / 2)

    for _ in range(countries):
        entity, year, holders = word(), FIRST_YEAR - chance.randint(0, lengths[0] - 1), []
        while year < LAST_YEAR:
            returns = len(holders) == 2 and chance.random() < 0.3
            holders.append(holders[0] if returns else f"{word()} {word()}")
            terms.append(Term(entity, holders[-1], year, year + chance.randint(*lengths)))
            report(terms[-1])
            year = terms[-1].end
        for _ in range(4):
            golfer, debut = f"{word()} {word()}", chance.randint(FIRST_YEAR, LAST_YEAR - 5)
            for year in range(debut, debut + 5):
                mention(GOLFER, entity, golfer, year, mentions)
    return terms, observations_of(rows)
