"""Fetching the sentences and the documents that keys stand for."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tfwin_kb import keys, tables
from tfwin_kb.arrays import look_up
from tfwin_kb.errors import KnowledgeBaseError
from tfwin_kb.parts import Parts

_SCHEMA = keys.KEYS | dict.fromkeys(keys.TEXTS, "str")


@dataclass(frozen=True)
class Texts:
    rows: pd.DataFrame  # those that have their texts in memory, as the rows of observation files do
    parts: Parts

    def in_use(self, observations: pd.DataFrame) -> pd.DataFrame:
        """Resolved observations as users get them."""
        return tables.in_use(self.added_to(observations[observations["entity_type"] != ""]))

    def added_to(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Keyed rows with the columns `keys.TEXTS`."""
        wanted, which = np.unique(keys.of_quotations(rows), return_inverse=True)
        held = keys.keyed(self.rows)
        held = held[keys.of_quotations(held) != 0]
        blank = pd.DataFrame(dict.fromkeys(keys.KEYS, 0), [0])
        found = tables.concat([blank, held, self.parts.texts(wanted[wanted != 0])], _SCHEMA)
        place = look_up(*np.unique(keys.of_quotations(found), return_index=True), wanted)[which]
        if (place < 0).any():
            raise KnowledgeBaseError(
                "some observations' sentences are missing from the stored files; build again"
            )
        return rows.assign(**{name: found[name].array.take(place) for name in keys.TEXTS})
