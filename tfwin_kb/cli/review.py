from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@_options.attribute
@click.option("--top", default=20, type=click.IntRange(min=0), show_default=True, help="How many; 0 for all.")
def review(kb: Path, attribute: str | None, top: int) -> None:
    """List the terms most worth a look, and why."""
    click.echo(KnowledgeBase.open(kb).review(top, attribute))
