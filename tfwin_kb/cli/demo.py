from collections import Counter
from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.demo import ATTRIBUTES, NEWS, QUERY, QUESTION, REFERENCE
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@click.option("--out", type=_options.PATH, metavar="KB", help="Keep the knowledge base in this folder.")
def demo(out: Path | None) -> None:
    """Build, validate and query a small example, offline."""
    _heading("Reading dated sentences that were written for this demo (they are not real news)")
    kb = KnowledgeBase.build(NEWS, ATTRIBUTES, out)
    click.echo(f"{len(kb.terms)} terms of presidents and prime ministers")
    _heading("Checking them against a small stand-in for Wikidata")
    kb.validate(REFERENCE)
    click.echo(
        ", ".join(f"{count} {verdict}" for verdict, count in Counter(kb.terms["verdict"]).most_common())
    )
    _heading("A query, as you would write it for Wikidata")
    click.echo(f"{QUERY}\n\n{kb.query(QUERY)}")
    _heading(QUESTION)
    click.echo(kb.ask(QUESTION).text)
    _heading(f"Next: tfwin-kb serve {out}" if out else "To keep it and explore it: tfwin-kb demo --out kb")


def _heading(text: str) -> None:
    click.secho(f"\n{text}", bold=True)
