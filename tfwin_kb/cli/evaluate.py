from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.storage import guard


@click.command()
@_options.kb
@click.argument("truth", type=_options.PATH)
@_options.attribute
@click.option("--years", type=(int, int), metavar="FIRST LAST", help="Judge only these years.")
@click.option("--aliases", type=_options.PATH, help="A table of entities' other names: alias, entity.")
@click.option("--exact-names", is_flag=True, help="Match names only as spelled, as the TFWIN paper does.")
@click.option("--statements", type=_options.PATH, help="Write each judged statement to this CSV file.")
@click.option("--errors", type=_options.PATH, help="Write every error by year to this CSV file.")
@click.option(
    "--curve", type=_options.PATH, help="Write precision and recall by confidence to this CSV file."
)
def evaluate(
    kb: Path,
    truth: Path,
    attribute: str | None,
    years: tuple[int, int] | None,
    aliases: Path | None,
    exact_names: bool,
    **outputs: Path | None,
) -> None:
    """Score the terms against true ones, and list the errors."""
    from tfwin_kb.analysis.evaluation import evaluate_snapshot
    from tfwin_kb.spreadsheet import write_csv

    opened, inputs = KnowledgeBase.open(kb), [truth, *filter(None, [aliases])]
    wanted = {name: path for name, path in outputs.items() if path}
    if len({path.resolve() for path in wanted.values()}) < len(wanted):
        raise click.UsageError("each table needs a file of its own")
    for path in wanted.values():
        guard.check_output(path, inputs, opened.snapshot())
    chosen = attribute and opened.attribute(attribute).name
    evaluation = evaluate_snapshot(opened.snapshot(), truth, chosen, years, aliases, exact_names)
    for name, path in wanted.items():
        with guard.writing(path, inputs, opened.snapshot()) as file:
            write_csv(getattr(evaluation, name), file)
    click.echo(evaluation)
