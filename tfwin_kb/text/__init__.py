"""From dated text to observations."""

from tfwin_kb.text.columns import EXTRA_COLUMNS
from tfwin_kb.text.corpus import consolidate
from tfwin_kb.text.extraction import extract, read_gazetteer

__all__ = ["EXTRA_COLUMNS", "consolidate", "extract", "read_gazetteer"]
