from pathlib import Path
from typing import Any

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import say_what_is_in, show
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@_options.inputs
@_options.signal
@_options.columns
@_options.date_order
@_options.jobs
@_options.scheduler
def add(kb: Path, inputs: tuple[Path, ...], **options: Any) -> None:
    """Take in more inputs, and list the terms that changed."""
    opened = KnowledgeBase.open(kb)
    changes = opened.add(inputs, **options)
    if len(changes):
        show(changes)
    else:
        click.echo("No term changed.")
    say_what_is_in(opened)
