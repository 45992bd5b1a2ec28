"""Readers for documents, observation files and fact files."""

from tfwin_kb.inputs.gathering import Input, Inputs, gather, read_facts
from tfwin_kb.inputs.options import ReadOptions

__all__ = ["Input", "Inputs", "ReadOptions", "gather", "read_facts"]
