"""Fetching the sentences and the documents that keys stand for."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from tfwin_kb import keys, tables
from tfwin_kb.arrays import look_up
from tfwin_kb.errors import KnowledgeBaseError
from tfwin_kb.parts import Parts
from tfwin_kb.sorting import among, distinct

_SCHEMA = keys.KEYS | dict.fromkeys(keys.TEXTS, "str")


@dataclass(frozen=True)
class Texts:
    rows: pd.DataFrame  # those that have their texts in memory, as the rows of observation files do
    parts: Parts
    # The last version's references. Most are cited again, and so need not be sought in the parts.
    cited: pd.DataFrame = field(default_factory=lambda: tables.empty(_SCHEMA))

    def in_use(self, observations: pd.DataFrame) -> pd.DataFrame:
        """Resolved observations as users get them."""
        return tables.in_use(self.added_to(observations[observations["entity_type"] != ""]))

    def added_to(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Keyed rows with the columns `keys.TEXTS`."""
        wanted, which = np.unique(keys.of_quotations(rows), return_inverse=True)
        held = [each[keys.of_quotations(each) != 0] for each in map(keys.keyed, (self.rows, self.cited))]
        found = tables.concat([pd.DataFrame(dict.fromkeys(keys.KEYS, 0), [0]), *held], _SCHEMA)
        missing = wanted[~among(wanted, distinct(keys.of_quotations(found)))]
        found = tables.concat([found, self.parts.texts(missing)], _SCHEMA)
        place = look_up(*np.unique(keys.of_quotations(found), return_index=True), wanted)[which]
        if (place < 0).any():
            raise KnowledgeBaseError(
                "some observations' sentences are missing from the stored files; build again"
            )
        return rows.assign(**{name: found[name].array.take(place) for name in keys.TEXTS})
