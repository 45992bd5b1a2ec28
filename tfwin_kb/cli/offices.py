from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import show, write
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@click.option("--top", default=0, type=click.IntRange(min=0), help="How many; all by default.")
@click.option("--mapping", metavar="ATTRIBUTE", help="Print this attribute as a mapping to edit.")
def offices(kb: Path, top: int, mapping: str | None) -> None:
    """List each attribute with its entities, terms and mentions."""
    opened = KnowledgeBase.open(kb)
    if mapping:
        write(opened.attribute(mapping).to_toml())
    else:
        from tfwin_kb import discovery

        show(discovery.offices(opened.snapshot(), top))
