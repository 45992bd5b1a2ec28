"""How much the archive says of each entity in each year. Silence counts only as far as this does."""

import numpy as np
import pandas as pd

from tfwin_kb.inference.groups import greatest, least, numbered
from tfwin_kb.inference.selection import codes
from tfwin_kb.inference.timeline.constants import Constants
from tfwin_kb.inference.timeline.evidence import POST, TAG, Evidence, damped, spans_of
from tfwin_kb.settings import SIGNALS
from tfwin_kb.time import columns
from tfwin_kb.time.spans import OPEN_END, OPEN_START

_YEARS = 1 << 16


class Coverage:
    """Counts an entity's observations in every role. Other entities play no part, however many there are."""

    def __init__(self, observations: pd.DataFrame, evidence: Evidence, constants: Constants) -> None:
        entity_types, value_types = (
            observations[name].cat.categories for name in ("entity_type", "value_type")
        )

        def key(entity_type: np.ndarray, value_type: np.ndarray, entity: np.ndarray) -> np.ndarray:
            return (entity_type * len(value_types) + value_type) * len(evidence.names) + entity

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
        name = evidence.names.get_indexer(observations["entity"].cat.categories)[
            codes(observations["entity"])
        ]
        entity = pd.Index(keys).get_indexer(
            key(codes(observations["entity_type"]), codes(observations["value_type"]), name)
        )
        used = (entity >= 0) & (observations["year"] != 0).to_numpy()
        rows = observations.loc[used, ["signal", "year", "month", "day", "slack", "count"]]
        channel = entity[used] * len(SIGNALS) + np.where(rows["signal"] == SIGNALS[POST], POST, TAG)
        first, last = spans_of(rows)
        self._first = least(channel, first, len(keys) * len(SIGNALS), OPEN_END)
        self._last = greatest(channel, last, len(keys) * len(SIGNALS), OPEN_START)

        time, times = numbered(channel, first, last)
        years = columns.year_month_day((first + last)[times] // 2)[0]
        year, self._keys = pd.factorize(channel[times] * _YEARS + years)
        self._index = pd.Index(self._keys)
        self._amounts = np.append(
            np.bincount(year, damped(np.bincount(time, rows["count"]), constants)),
            0,
        )

    def amount(self, pair: np.ndarray, signal: np.ndarray | int, year: np.ndarray) -> np.ndarray:
        """The coverage of each pair's entity under a signal in a year."""
        keys = (self._entity[pair] * len(SIGNALS) + signal) * _YEARS + year
        return self._amounts[self._index.get_indexer(keys.ravel())].reshape(keys.shape)

    def extent(self, pair: np.ndarray, signal: int) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last day on which each pair's entity is observed."""
        channel = self._entity[pair] * len(SIGNALS) + signal
        return self._first[channel], self._last[channel]
