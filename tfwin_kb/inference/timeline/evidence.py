"""The observations as the model sees them: numbered pairs and sources, and times as spans of days."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.arrays import spread
from tfwin_kb.groups import numbered
from tfwin_kb.inference.selection import Selection, codes
from tfwin_kb.inference.timeline.constants import Constants
from tfwin_kb.inference.wording import EVENTS, Says, is_placed, tokens_of
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import SIGNALS
from tfwin_kb.time import columns
from tfwin_kb.time.spans import OPEN_END, OPEN_START

POST, TAG = range(len(SIGNALS))
ANNOUNCED = [EVENTS.index(name) for name in ("appointed", "elected", "resigns")]  # the change is to come
_WEIGHED = [
    *("pattern", "signal", "edge", "context", "count"),
    *("year", "month", "day", "slack", "published", "sentence_key"),
]


@dataclass(frozen=True)
class Evidence:
    """Everything is numbered in the order of its names, so nothing depends on the order of the input."""

    attributes: Sequence[Attribute]
    names: pd.Index
    patterns: pd.Index
    # By pair
    attribute: np.ndarray
    entity: np.ndarray
    value: np.ndarray
    fact: np.ndarray  # an imported fact is a pair of its own, with a number above 0
    # By source: a pattern under one signal, for one attribute
    source_attribute: np.ndarray
    source_pattern: np.ndarray
    source_signal: np.ndarray
    # By row, sorted by pair and time. Equal observations are one row
    pair: np.ndarray
    first: np.ndarray  # OPEN_START without a time
    last: np.ndarray
    precision: np.ndarray  # of the date as it was given
    source: np.ndarray
    says: np.ndarray
    event: np.ndarray  # its place in EVENTS
    names_attribute: np.ndarray
    has_other_title: np.ndarray
    is_quoted: np.ndarray  # it comes with its sentence
    is_reported: np.ndarray  # a reader found its start or end in the sentence
    is_acting: np.ndarray
    is_joint: np.ndarray
    published: np.ndarray  # the last day of its document's date, or OPEN_END
    goes_on: np.ndarray  # its sentence has the value in office at that date
    is_echo: np.ndarray  # a date near a title, which adds nothing to the date of its document
    count: np.ndarray
    horizon: tuple[int, int]  # the days of the first and the last document; open without any

    @property
    def pairs(self) -> int:
        return len(self.entity)

    @cached_property
    def signal(self) -> np.ndarray:
        return self.source_signal[self.source]

    @cached_property
    def is_dated(self) -> np.ndarray:
        return self.first > OPEN_START

    @cached_property
    def middle(self) -> np.ndarray:
        return (self.first + self.last) // 2

    def words_of(self, patterns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each distinct word of each of some patterns: the pattern's place, and a number for the word."""
        sizes, numbers = self._words
        ends = np.cumsum(sizes)[patterns]
        places = spread(ends - sizes[patterns], ends)
        return np.repeat(np.arange(len(patterns)), sizes[patterns]), numbers[places]

    @cached_property
    def _words(self) -> tuple[np.ndarray, np.ndarray]:
        """How many distinct words each pattern has, and their numbers."""
        words = [dict.fromkeys(tokens_of(each)) for each in self.patterns.tolist()]
        numbers = pd.factorize(np.array(list(chain.from_iterable(words)), object))[0]
        return np.array(list(map(len, words)), "int64"), numbers


def damped(count: np.ndarray, constants: Constants) -> np.ndarray:
    """What some observations of one time count for. They are mostly one story, told again."""
    return np.minimum(count, count**constants.burst)


def spans_of(observations: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last day that each observation's time may mean."""
    date = [observations[name].to_numpy() for name in ("year", "month", "day")]
    slack = observations["slack"].to_numpy() * (date[0] != 0)
    return columns.first_days(*date) - slack, columns.last_days(*date) + slack


def gather(
    observations: pd.DataFrame,
    attributes: Sequence[Attribute],
    selection: Selection,
    fact: np.ndarray,
    horizon: tuple[int, int],
) -> tuple[Evidence, np.ndarray]:
    """The evidence, and the pair of each selected row. `fact` numbers the rows that stand for a fact."""
    rows = observations[_WEIGHED].take(selection.row)
    pair, pairs = numbered(selection.attribute, selection.entity, selection.value, fact)
    pattern = tables.tidy_categories(rows["pattern"])
    signal = np.where(rows["signal"] == SIGNALS[POST], POST, TAG)
    source, sources = numbered(selection.attribute, codes(pattern), signal)
    first, last = spans_of(rows)
    published = columns.spans(rows["published"].cat.categories.tolist())[1][codes(rows["published"])]
    sentence = numbered(pair, pd.factorize(rows["sentence_key"])[0], published)[0]
    placed = np.array([is_placed(each) for each in pattern.cat.categories.tolist()], bool)[codes(pattern)]
    is_sighting = (signal == POST) & (selection.says == Says.HOLDS)
    is_event = np.isin(selection.says, [Says.BEGINS, Says.ENDS])
    # An old date beside a sitting holder is as often of their earlier life.
    is_seen = (np.bincount(pair, is_sighting) > 0)[pair]
    is_history = (selection.says == Says.RECALLED) & ~placed & ~is_seen
    adds_nothing = np.where(
        published < OPEN_END,
        ~is_event & ~is_history,
        is_seen & selection.names_attribute & (selection.says == Says.HOLDS),
    )
    by_row = {
        "pair": pair,
        "first": first,
        "last": last,
        "precision": columns.precisions(rows["year"], rows["month"], rows["day"]),
        "source": source,
        "says": selection.says,
        "event": selection.event,
        "names_attribute": selection.names_attribute,
        "is_reported": (rows["edge"] != "").to_numpy(),
        "is_quoted": (rows["sentence_key"] != 0).to_numpy(),
        "has_other_title": selection.has_other_title,
        "is_acting": (rows["context"] == "acting").to_numpy(),
        "is_joint": (rows["context"] == "joint").to_numpy(),
        "published": published,
        "goes_on": (np.bincount(sentence, is_sighting) > 0)[sentence],
        "is_echo": (signal == TAG) & adds_nothing,
    }
    merged, kept = numbered(*by_row.values())
    evidence = Evidence(
        attributes=attributes,
        names=selection.names,
        patterns=pattern.cat.categories,
        attribute=selection.attribute[pairs],
        entity=selection.entity[pairs],
        value=selection.value[pairs],
        fact=fact[pairs],
        source_attribute=selection.attribute[sources],
        source_pattern=codes(pattern)[sources],
        source_signal=signal[sources],
        **{name: column[kept] for name, column in by_row.items()},
        count=np.bincount(merged, rows["count"].to_numpy(), len(kept)),
        horizon=horizon,
    )
    return evidence, pair
