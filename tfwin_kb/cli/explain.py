from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@click.argument("entity")
@click.argument("value", required=False)
def explain(kb: Path, entity: str, value: str | None) -> None:
    """Show the evidence for and against an entity's terms."""
    click.echo(KnowledgeBase.open(kb).explain(entity, value))
