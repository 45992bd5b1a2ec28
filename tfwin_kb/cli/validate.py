from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.storage import guard


@click.command()
@_options.kb
@click.option(
    "--wikidata",
    "source",
    metavar="URL|FILE",
    help="A SPARQL endpoint, or an RDF file in Wikidata's shape.  "
    "[default: Wikidata's query service or, once that is gone, its successor]",
)
@click.option(
    "--report", type=_options.PATH, metavar="FILE.html", help="Also write the comparison as a page."
)
@click.option("--refresh", is_flag=True, help="Ask again, although answers are cached for 24 hours.")
def validate(kb: Path, source: str | None, report: Path | None, refresh: bool) -> None:
    """Link names to Wikidata and give each term a verdict.

    Wikidata wants to know whom to write to: set TFWIN_CONTACT to your e-mail address or user page.
    TFWIN_TIMEOUT sets the seconds that one request may take (65).
    """
    opened = KnowledgeBase.open(kb)
    inputs = [source] if source else []
    if report:
        guard.check_output(report, inputs, opened.snapshot())
    click.echo(opened.validate(source, refresh))
    if report:
        with guard.writing(report, inputs, opened.snapshot()) as file:
            file.write(opened.report().encode())
