"""Output that several commands share."""

import sys
from typing import TYPE_CHECKING

import click

from tfwin_kb.english.grammar import counted
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.terminal import table

if TYPE_CHECKING:
    import pandas as pd


def say_what_is_in(kb: KnowledgeBase) -> None:
    terms = kb.terms
    for name in kb.attributes:
        entities = terms["entity"][terms["attribute"] == name]
        found = f"{counted(len(entities), 'term')} of {counted(entities.nunique(), 'entity')}"
        click.echo(f"{name}: {found}, in {kb.path}")


def show(frame: "pd.DataFrame") -> None:
    click.echo(table(list(frame.columns), frame.itertuples(index=False)))


def write(text: str) -> None:
    """Print a file's content as UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
