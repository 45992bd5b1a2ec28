from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.files import refuse_overwriting, replacing
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@click.argument("truth", type=_options.PATH)
@_options.attribute
@click.option("--years", type=(int, int), metavar="FIRST LAST", help="Judge only these years.")
@click.option("--errors", type=_options.PATH, help="Write every error to this CSV file.")
@click.option(
    "--curve", type=_options.PATH, help="Write precision and recall by confidence to this CSV file."
)
def evaluate(
    kb: Path,
    truth: Path,
    attribute: str | None,
    years: tuple[int, int] | None,
    errors: Path | None,
    curve: Path | None,
) -> None:
    """Score the terms against a table of true ones, and list the errors."""
    from tfwin_kb.spreadsheet import write_csv

    opened = KnowledgeBase.open(kb)
    for output in filter(None, (errors, curve)):
        opened.snapshot().refuse_as_output(output)
        refuse_overwriting(output, [truth])
    evaluation = opened.evaluate(truth, attribute, years)
    for path, rows in ((errors, evaluation.errors), (curve, evaluation.curve)):
        if path:
            with replacing(path) as file:
                write_csv(rows, file)
    click.echo(evaluation)
