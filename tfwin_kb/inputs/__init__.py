"""Readers for documents, observation files and fact files."""

from tfwin_kb.inputs.gathering import Inputs, gather, read_facts
from tfwin_kb.inputs.options import ReadOptions

__all__ = ["Inputs", "ReadOptions", "gather", "read_facts"]
