from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.files import refuse_overwriting, replacing
from tfwin_kb.knowledge_base import WIKIDATA, KnowledgeBase


@click.command()
@_options.kb
@click.option(
    "--wikidata",
    "source",
    default=WIKIDATA,
    show_default=True,
    metavar="URL|FILE",
    help="A SPARQL endpoint, or an RDF file in Wikidata's shape.",
)
@click.option(
    "--report", type=_options.PATH, metavar="FILE.html", help="Also write the comparison as a page."
)
@click.option("--refresh", is_flag=True, help="Ask again, although answers are cached for 24 hours.")
def validate(kb: Path, source: str, report: Path | None, refresh: bool) -> None:
    """Link names to Wikidata and give each term a verdict.

    Wikidata wants to know whom to write to: set TFWIN_CONTACT to your e-mail address or user page.
    TFWIN_TIMEOUT sets the seconds that one request may take (65).
    """
    opened = KnowledgeBase.open(kb)
    if report:
        opened.snapshot().refuse_as_output(report)
        refuse_overwriting(report, [Path(source)])
    click.echo(opened.validate(source, refresh))
    if report:
        with replacing(report) as file:
            file.write(opened.report().encode())
