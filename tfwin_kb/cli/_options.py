"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tfwin_kb.settings import SIGNALS, TAGGERS, Settings

PATH = click.Path(path_type=Path)

kb = click.argument("kb", type=PATH)
inputs = click.argument("inputs", nargs=-1, required=True, type=PATH)
attributes = click.option(
    "--attribute",
    "attributes",
    multiple=True,
    metavar="NAME|FILE",
    help="What to find: a shipped attribute or your own mapping. May be repeated.  [default: every office]",
)
attribute = click.option("--attribute", metavar="NAME", help="One of the knowledge base's attributes.")
signal = click.option(
    "--signal", type=click.Choice(SIGNALS), help="The signal of observation files whose names do not say it."
)
jobs = click.option(
    "--jobs", type=click.IntRange(min=1), help="Processes that read text.  [default: all cores]"
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Do the work on the cluster of this Dask scheduler."
)
gazetteer = click.option("--gazetteer", type=PATH, help="A table of your own names: name, type and aliases.")
tagger = click.option(
    "--tagger",
    type=click.Choice(TAGGERS),
    default=Settings.tagger,
    show_default=True,
    help="What finds the names in text.",
)
columns = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=NAME",
    callback=lambda _context, _option, given: dict(_role_and_name(each) for each in given),
    help="The column for a role such as text, date, title, entity, value, start, end or office, where its "
    "name is not a usual one. A nested key is written meta.date. May be repeated.",
)
date_order = click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy"]),
    help="How to read dates such as 03/04/2005, where the file does not show it.",
)
encoding = click.option(
    "--encoding", metavar="NAME", help="Of text files that are not UTF-8, such as windows-1252 or utf-16."
)
entity = click.option(
    "--entity", metavar="NAME", help="The entity of a table of terms that has no column for it."
)


def reading(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options that say how to read input. They are named as the fields of `ReadOptions`."""
    for option in (entity, encoding, date_order, columns, signal):
        command = option(command)
    return command


def _role_and_name(given: str) -> tuple[str, str]:
    role, _, name = given.partition("=")
    if not name:
        raise click.BadParameter(f"{given!r} is not of the form ROLE=NAME, such as text=body")
    return role.lower(), name
