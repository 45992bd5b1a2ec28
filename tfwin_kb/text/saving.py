"""Observations as a file that `build` can read."""

from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from tfwin_kb import patterns, spreadsheet, tables
from tfwin_kb.errors import TfwinError
from tfwin_kb.files import packed
from tfwin_kb.inputs.observations import TFWIN_HEADER, signal_in_name


def signal_for(path: Path, asked: str | None) -> str | None:
    """The one signal to write, by the file's name or as asked; None for both."""
    named = signal_in_name(path.name)
    if named and asked and named != asked:
        raise TfwinError(f"the name {path.name} says that its signal is {named}, not {asked}")
    return named or asked


def save(observations: pd.DataFrame, file: IO[bytes], path: Path, signal: str | None) -> int:
    """Write the observations in the format that the path's ending names, and count them."""
    rows = observations[observations["signal"] == signal] if signal else observations
    if not len(rows):
        raise TfwinError("the documents have no observation of these attributes, so nothing was written")
    with packed(file, path) as (target, suffix):
        if suffix in (".parquet", ".pq"):
            rows.to_parquet(target, index=False, compression="zstd")
        elif suffix == ".csv":
            spreadsheet.write_csv(rows, target)
        else:
            write_observations(rows, target, name_signal=not signal)
    return len(rows)


def write_observations(observations: pd.DataFrame, binary_file: IO[bytes], name_signal: bool = False) -> None:
    """Write TFWIN's nine columns, ranked by count; and a tenth for the signal, if asked or needed."""
    tenth = ["signal"] * (name_signal or observations["signal"].nunique() > 1)
    typed_pattern = ["pattern", "entity_type", "value_type"]
    keys = {
        name: tables.tidy_categories(observations[name])
        for name in (*typed_pattern, "entity", "value", *tenth)
    }
    summed = observations["count"].groupby([*keys.values(), observations["year"]], observed=True).sum()
    summed.index.names = [*keys, "year"]
    rows = summed.reset_index()
    by_pattern = rows.groupby(typed_pattern, observed=True)
    totals = by_pattern["count"].sum()
    numbers = by_pattern.ngroup().to_numpy()
    positions = np.array([patterns.positions(*each) for each in totals.index], "int64").reshape(-1, 2)
    rows = rows.assign(
        rank=totals.rank(method="first", ascending=False).to_numpy("int64")[numbers],
        entity_position=positions[numbers, 0],
        value_position=positions[numbers, 1],
    ).sort_values(["rank", "count"], ascending=[True, False], kind="stable")
    rows["tuple_rank"] = rows.groupby("rank").cumcount() + 1
    order = ["rank", "pattern", "entity_position", "value_position"]
    order += ["tuple_rank", "entity", "value", "year", "count", *tenth]
    binary_file.write("\t".join([*TFWIN_HEADER, *map(str.upper, tenth)]).encode() + b"\n")
    cells = [spreadsheet.as_text(spreadsheet.as_arrow(rows[name])) for name in order]
    spreadsheet.write_lines(cells, "\t", binary_file)
