"""Drawings and HTML, shared by the report, the explorer and notebooks."""
