"""From dated text to observations."""

from tfwin_kb.text.columns import EXTRA_COLUMNS
from tfwin_kb.text.extraction import extract, read_parts
from tfwin_kb.text.own_names import read_gazetteer

__all__ = ["EXTRA_COLUMNS", "extract", "read_gazetteer", "read_parts"]
