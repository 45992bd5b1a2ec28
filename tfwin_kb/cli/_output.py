"""Output that several commands share."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tfwin_kb.english.grammar import counted
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.terminal import table

if TYPE_CHECKING:
    import pandas as pd

_PROGRAM = "tfwin-kb"
_MOST_LISTED = 12

replace = click.option(
    "--replace", is_flag=True, help="Replace a knowledge base, although some of what it holds is then lost."
)


def say_what_is_in(kb: KnowledgeBase) -> None:
    terms, names = kb.terms, list(kb.attributes)
    counts = terms.groupby("attribute")["entity"].agg(["size", "nunique"]).reindex(names, fill_value=0)
    if kb.snapshot().manifest.get("discovered") and len(terms):  # nobody asked for the offices without a term
        counts = counts[counts["size"] > 0]
    if len(names) > _MOST_LISTED:
        counts = counts.nlargest(_MOST_LISTED, "size")
    for name, size, entities in counts.itertuples():
        click.echo(f"{name}: {counted(size, 'term')} of {counted(entities, 'entity')}, in {kb.path}")
    if len(names) > _MOST_LISTED:
        found = f"{counted(len(terms), 'term')} of {counted(len(names), 'attribute')}"
        click.echo(f"In all, {found}. To list them: {command('offices', kb.path)}")


def command(*arguments: object) -> str:
    """A command line that runs this program again, as it was started."""
    started = Path(sys.argv[0])
    if started.name == "__main__.py":
        program = [sys.executable, "-m", "tfwin_kb"]
    else:
        on_path = shutil.which(_PROGRAM)
        is_found = started.name != _PROGRAM or (on_path and started.samefile(on_path))
        program = [_PROGRAM if is_found else sys.argv[0]]
    return shlex.join(map(str, [*program, *arguments]))


def show(frame: "pd.DataFrame") -> None:
    click.echo(table(list(frame.columns), frame.itertuples(index=False)))


def write(text: str) -> None:
    """Print a file's content as UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
