"""The paper's table of patterns: one row each, with a reliability per signal."""

import pandas as pd

from tfwin_kb.settings import SIGNALS


def by_pattern(patterns: pd.DataFrame) -> pd.DataFrame:
    """One attribute's patterns, the commonest first. A signal that a pattern never had is NaN."""
    table = patterns.groupby("pattern").agg(
        count=("count", "sum"), pairs=("pairs", "max"), precision=("precision", "mean")
    )
    for signal in SIGNALS:
        own = patterns[patterns["signal"] == signal].set_index("pattern")
        table[f"{signal}_reliability"] = own["reliability"]
        if (own["timing"] != "").any():
            table[f"{signal}_timing"] = own["timing"].reindex(table.index, fill_value="")
    return table.sort_values("count", ascending=False, kind="stable").reset_index()
