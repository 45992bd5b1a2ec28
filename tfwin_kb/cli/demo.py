from collections import Counter
from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import command, replace, show
from tfwin_kb.demo import QUERY, QUESTION, REFERENCE
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@click.option("--out", type=_options.PATH, metavar="KB", help="Keep the knowledge base in this folder.")
@replace
def demo(out: Path | None, replace: bool) -> None:
    """Build, validate and query a small example, offline."""
    _heading("Reading dated sentences that were written for this demo (they are not real news)")
    kb = KnowledgeBase.demo(out, replace=replace)
    click.echo(f"{len(kb.terms)} terms of presidents and prime ministers")
    _heading("Brazil's: a date is stated only where the text supports it; otherwise it has limits")
    shown = ["value", "start", "end", "end_earliest", "end_latest", "held_from", "held_until"]
    show(kb.terms.loc[kb.terms["entity"] == "Brazil", shown])
    _heading("Checking them against a small stand-in for Wikidata")
    kb.validate(REFERENCE)
    click.echo(
        ", ".join(f"{count} {verdict}" for verdict, count in Counter(kb.terms["verdict"]).most_common())
    )
    _heading("A query, as you would write it for Wikidata")
    click.echo(f"{QUERY}\n\n{kb.query(QUERY)}")
    _heading(QUESTION)
    click.echo(kb.ask(QUESTION).text)
    keep = f"To keep it and explore it: {command('demo', '--out', 'kb')}"
    _heading(f"Next: {command('serve', out)}" if out else keep)


def _heading(text: str) -> None:
    click.secho(f"\n{text}", bold=True)
