from pathlib import Path

import click

from tfwin_kb.assembly.exports import FORMATS
from tfwin_kb.cli import _options
from tfwin_kb.cli._output import write
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@click.option("--format", type=click.Choice(list(FORMATS)), help="[default: by the file's ending, or turtle]")
@click.option("-o", "--out", type=_options.PATH, metavar="FILE", help="[default: standard output]")
@_options.attribute
def export(kb: Path, format: str | None, out: Path | None, attribute: str | None) -> None:
    """Write the graph, the terms, or edits for Wikidata."""
    write(KnowledgeBase.open(kb).export(format, None if out == Path("-") else out, attribute) or "")
