"""From dated text to observations."""

from tfwin_kb.text.columns import EXTRA_COLUMNS
from tfwin_kb.text.extraction import extract, read_gazetteer

__all__ = ["EXTRA_COLUMNS", "extract", "read_gazetteer"]
