import logging
from pathlib import Path
from typing import Any

import click

from tfwin_kb.cli import _options
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.settings import SIGNALS
from tfwin_kb.storage import guard


@click.command()
@click.argument("documents", nargs=-1, required=True, type=_options.PATH)
@_options.attributes
@click.option(
    "--out",
    required=True,
    type=_options.PATH,
    metavar="FILE",
    help="The file to write: Parquet or CSV by its ending, and otherwise TFWIN's format.",
)
@click.option("--signal", type=click.Choice(SIGNALS), help="Write only this signal.  [default: both]")
@_options.columns
@_options.date_order
@_options.encoding
@_options.gazetteer
@_options.tagger
@_options.jobs
@_options.scheduler
def extract(
    documents: tuple[Path, ...], attributes: tuple[str, ...], out: Path, signal: str | None, **options: Any
) -> None:
    """Write the observations of documents to a file."""
    from tfwin_kb.text import saving

    signal = saving.signal_for(out, signal)
    read = [*documents, *map(Path, attributes), *filter(None, [options["gazetteer"]])]
    with guard.writing(out, read) as file:  # opened first, so that a wrong path fails before the long work
        written = saving.save(KnowledgeBase.extract(documents, attributes, **options), file, out, signal)
    logging.getLogger(__name__).info("Wrote %s observations to %s", f"{written:,}", out)
