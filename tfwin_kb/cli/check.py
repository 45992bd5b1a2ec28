from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@click.argument("target", metavar="KB|FILE", type=_options.PATH)
def check(target: Path) -> None:
    """Check a knowledge base or an RDF file against the SHACL shapes."""
    from tfwin_kb.rdf.shacl import check_file

    report = check_file(target) if target.is_file() else KnowledgeBase.open(target).check()
    click.echo(report)
    if not report.conforms:
        raise SystemExit(1)
