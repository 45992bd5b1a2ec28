"""How much the archive says of each entity in each year. Silence counts only as far as this does."""

import numpy as np
import pandas as pd

from tfwin_kb.groups import greatest, least, numbered
from tfwin_kb.inference.selection import codes
from tfwin_kb.inference.timeline.constants import Constants
from tfwin_kb.inference.timeline.evidence import POST, TAG, Evidence, damped, spans_of
from tfwin_kb.settings import SIGNALS
from tfwin_kb.time import columns
from tfwin_kb.time.spans import OPEN_END, OPEN_START

_YEARS = 1 << 16
_ENTITY = ["entity_type", "value_type", "entity"]
_ROWS_AT_ONCE = 500_000


def yearly_totals(observations: pd.DataFrame, constants: Constants | None = None) -> pd.DataFrame:
    """An entity's observations in every role: their `amount`, `first` and `last` day by signal and year."""
    rows = observations[[*_ENTITY, "signal", "year", "month", "day", "slack", "count"]]
    turns = len(rows) // _ROWS_AT_ONCE + 1
    turn = np.where(rows["year"] != 0, rows["entity"].cat.codes.to_numpy() % np.int32(turns), -1)
    return pd.concat([_totals(rows[turn == each], constants or Constants()) for each in range(turns)])


def _totals(rows: pd.DataFrame, constants: Constants) -> pd.DataFrame:
    signal = np.where(rows["signal"] == SIGNALS[POST], POST, TAG)
    channel = numbered(*(codes(rows[name]) for name in _ENTITY), signal)[0]
    first, last = spans_of(rows)
    time, times = numbered(channel, first, last)
    years = columns.years((first + last)[times] // 2)
    cell, cells = numbered(channel[times], years)
    return (
        rows[_ENTITY]
        .take(times[cells])
        .assign(
            signal=signal[times[cells]],
            year=years[cells],
            amount=np.bincount(cell, damped(np.bincount(time, rows["count"]), constants)),
            first=least(cell, first[times], len(cells), OPEN_END),
            last=greatest(cell, last[times], len(cells), OPEN_START),
        )
    )


def horizon_of(totals: pd.DataFrame) -> tuple[int, int]:
    """The days of the first and the last document; open without any."""
    posted = totals[totals["signal"] == POST]
    return (int(posted["first"].min()), int(posted["last"].max())) if len(posted) else (OPEN_START, OPEN_END)


class Coverage:
    """The totals of each pair's entity. Other entities play no part, however many there are."""

    def __init__(self, totals: pd.DataFrame, evidence: Evidence) -> None:
        entity_types, value_types = (totals[name].cat.categories for name in ("entity_type", "value_type"))

        def key(entity_type: np.ndarray, value_type: np.ndarray, entity: np.ndarray) -> np.ndarray:
            # A type that no observation has is -1.
            return (entity_type * (len(value_types) + 1) + value_type) * len(evidence.names) + entity

        wanted = key(
            entity_types.get_indexer(pd.Index([each.entity for each in evidence.attributes]))[
                evidence.attribute
            ],
            value_types.get_indexer(pd.Index([each.value for each in evidence.attributes]))[
                evidence.attribute
            ],
            evidence.entity,
        )
        self._entity, keys = pd.factorize(wanted)
        name = evidence.names.get_indexer(totals["entity"].cat.categories)[codes(totals["entity"])]
        entity = pd.Index(keys).get_indexer(
            key(codes(totals["entity_type"]), codes(totals["value_type"]), name)
        )
        entity[name < 0] = -1
        rows = totals[entity >= 0]
        channel = entity[entity >= 0] * len(SIGNALS) + rows["signal"].to_numpy()
        self._first = least(channel, rows["first"].to_numpy(), len(keys) * len(SIGNALS), OPEN_END)
        self._last = greatest(channel, rows["last"].to_numpy(), len(keys) * len(SIGNALS), OPEN_START)
        self._index = pd.Index(channel * _YEARS + rows["year"].to_numpy())
        self._amounts = np.append(rows["amount"], 0)

    def amount(self, pair: np.ndarray, signal: np.ndarray | int, year: np.ndarray) -> np.ndarray:
        """The coverage of each pair's entity under a signal in a year."""
        keys = (self._entity[pair] * len(SIGNALS) + signal) * _YEARS + year
        return self._amounts[self._index.get_indexer(keys.ravel())].reshape(keys.shape)

    def extent(self, pair: np.ndarray, signal: int) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last day on which each pair's entity is observed."""
        channel = self._entity[pair] * len(SIGNALS) + signal
        return self._first[channel], self._last[channel]
