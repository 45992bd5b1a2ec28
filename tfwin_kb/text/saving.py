"""Observations as a file that `build` can read."""

from pathlib import Path
from typing import IO

import pandas as pd

from tfwin_kb import spreadsheet
from tfwin_kb.errors import TfwinError
from tfwin_kb.files import packed
from tfwin_kb.inputs.observations import signal_in_name, write_observations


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
