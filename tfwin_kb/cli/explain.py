from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@click.argument("entity")
@click.argument("value", required=False)
@_options.attribute
def explain(kb: Path, entity: str, value: str | None, attribute: str | None) -> None:
    """Show the evidence for and against an entity's terms."""
    from tfwin_kb.analysis import explanation

    opened = KnowledgeBase.open(kb)
    chosen = attribute and opened.attribute(attribute).name
    click.echo(explanation.explain(opened.snapshot(), entity, value, chosen))
