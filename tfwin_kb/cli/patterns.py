from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import show
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@_options.attribute
@click.option("--top", default=40, type=click.IntRange(min=0), show_default=True, help="How many; 0 for all.")
def patterns(kb: Path, attribute: str | None, top: int) -> None:
    """List the patterns' reliability, and the invariants' tests."""
    opened = KnowledgeBase.open(kb)
    for name in [opened.attribute(attribute).name] if attribute else opened.attributes:
        reliabilities, tests = opened.reliabilities(name), opened.invariants
        if not len(reliabilities):
            click.echo(f"{name}: no patterns, as its terms were imported\n")
            continue
        listed = reliabilities.head(top) if top else reliabilities
        click.echo(f"{name}: {len(listed):,} of {len(reliabilities):,} patterns\n")
        show(listed)
        click.echo()
        tests = tests[tests["attribute"] == name].drop(columns="attribute")
        show(tests.assign(p_value=tests["p_value"].map("{:.2g}".format)))
        click.echo()
