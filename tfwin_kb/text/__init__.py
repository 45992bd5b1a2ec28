"""From dated text to observations."""

from tfwin_kb.text.columns import EXTRA_COLUMNS
from tfwin_kb.text.corpus import consolidate, in_use
from tfwin_kb.text.extraction import extract, read_gazetteer

__all__ = ["EXTRA_COLUMNS", "consolidate", "extract", "in_use", "read_gazetteer"]
