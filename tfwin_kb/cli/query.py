import os
import sys
from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import write
from tfwin_kb.errors import InputError
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.terminal import printable


@click.command()
@_options.kb
@click.argument("sparql", metavar="SPARQL|FILE")
@click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True)
def query(kb: Path, sparql: str, format: str) -> None:
    """Run a SPARQL query. Wikidata's prefixes are declared; - reads standard input."""
    result = KnowledgeBase.open(kb).query(_text(sparql))
    write(result.to_csv() if format == "csv" else f"{result.to_json() if format == 'json' else result}\n")
    for note in result.notes:
        click.echo(f"Note: {printable(note)}", err=True)


def _text(given: str) -> str:
    # Path.is_file raises on a query that is too long to be a name.
    if given != "-" and not os.path.isfile(given) and len(given.split()) + given.count("{") > 1:  # noqa: PTH113
        return given
    try:
        return (sys.stdin.buffer.read() if given == "-" else Path(given).read_bytes()).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(given, "the query is not in UTF-8") from None
