from pathlib import Path
from typing import Any

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import say_what_is_in
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@_options.inputs
@_options.reading
@_options.jobs
@_options.scheduler
def add(kb: Path, inputs: tuple[Path, ...], **options: Any) -> None:
    """Take in more inputs, and list the terms that changed and the new handovers."""
    from tfwin_kb.assembly.wording import change_table, handovers

    opened = KnowledgeBase.open(kb)
    changes = opened.add(inputs, **options)
    click.echo(change_table(changes))
    if news := handovers(changes):
        click.echo(f"\n{news}\n")
    say_what_is_in(opened)
