from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@click.argument("url")
@click.option("--graph", metavar="IRI", help='The named graph to replace.  [default: the base IRI + "graph"]')
@click.option(
    "--replace", is_flag=True, help="Also if the graph holds what this knowledge base did not put there."
)
def push(kb: Path, url: str, graph: str | None, replace: bool) -> None:
    """Replace a named graph of a triple store. It must speak the Graph Store Protocol.

    Credentials come from TFWIN_STORE_USER and TFWIN_STORE_PASSWORD (Basic or Digest), or from
    TFWIN_STORE_TOKEN (Bearer). TFWIN_TIMEOUT sets the seconds that the store may take (600).
    """
    opened = KnowledgeBase.open(kb)
    opened.push(url, graph, replace=replace)
    click.echo(f"Replaced the graph <{graph or opened.snapshot().settings.graph}>")
