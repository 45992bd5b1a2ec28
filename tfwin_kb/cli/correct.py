from pathlib import Path
from typing import Any

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import show
from tfwin_kb.knowledge_base import KnowledgeBase

_note = click.option("--note", default="", metavar="TEXT", help="Your reason, kept beside the decision.")
_year = click.option("--year", type=int, help="A year of the term that is meant.  [default: any]")


@click.group()
@_options.kb
@click.pass_context
def correct(context: click.Context, kb: Path) -> None:
    """Correct the graph. Each decision is a row of corrections.csv, and outlives every rebuild."""
    context.obj = kb


@correct.command()
@click.argument("entity")
@click.argument("value")
@_options.attribute
@_year
@_note
@click.pass_obj
def reject(kb: Path, **said: Any) -> None:
    """Say that a term is wrong."""
    _finish(kb, KnowledgeBase.open(kb).reject(**said))


@correct.command()
@click.argument("entity")
@click.argument("value")
@_options.attribute
@_year
@click.option("--start", metavar="DATE", help="When the term began.")
@click.option("--end", metavar="DATE", help="When it ended.")
@_note
@click.pass_obj
def accept(kb: Path, **said: Any) -> None:
    """Vouch for a term or add one, and perhaps set its dates."""
    _finish(kb, KnowledgeBase.open(kb).accept(**said))


@correct.command()
@click.argument("name")
@click.argument("other", metavar="NAME")
@_note
@click.pass_obj
def same(kb: Path, **said: Any) -> None:
    """Say that two names are one person or one body."""
    _finish(kb, KnowledgeBase.open(kb).same(**said))


@correct.command()
@click.argument("name")
@click.argument("other", metavar="NAME")
@_note
@click.pass_obj
def apart(kb: Path, **said: Any) -> None:
    """Say that two names are different people or bodies."""
    _finish(kb, KnowledgeBase.open(kb).apart(**said))


@correct.command()
@click.argument("id", required=False)
@click.pass_obj
def undo(kb: Path, id: str | None) -> None:
    """Take back the correction with this id, or the last one."""
    _finish(kb, KnowledgeBase.open(kb).undo(id))


@correct.command(name="list")
@click.pass_obj
def list_corrections(kb: Path) -> None:
    """List the corrections, and say which no longer match anything."""
    from tfwin_kb.assembly.corrections import from_table

    rows = KnowledgeBase.open(kb).corrections
    if not len(rows):
        click.echo("There are no corrections.")
        return
    matches = rows["matched"].map({True: "yes", False: "nothing"})
    shown = rows.assign(correction=list(map(str, from_table(rows))), matches=matches)
    show(shown[["id", "correction", "matches", "note"]])


def _finish(kb: Path, outcome: object) -> None:
    from tfwin_kb import questions

    click.echo(outcome)
    questions.prepare(KnowledgeBase.open(kb).snapshot())
