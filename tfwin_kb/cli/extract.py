import logging
from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.errors import TfwinError
from tfwin_kb.settings import SIGNALS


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
@_options.gazetteer
@_options.tagger
@_options.jobs
@_options.scheduler
def extract(
    documents: tuple[Path, ...],
    attributes: tuple[str, ...],
    out: Path,
    signal: str | None,
    columns: dict[str, str],
    date_order: str | None,
    gazetteer: Path | None,
    tagger: str,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Write the observations of documents to a file."""
    from tfwin_kb import files, text
    from tfwin_kb.assembly import pipeline
    from tfwin_kb.inputs import ReadOptions, gather
    from tfwin_kb.text import saving

    sought, signal = pipeline.load_attributes(attributes), saving.signal_for(out, signal)
    if out.is_file() and any(
        out.samefile(each) for each in (*documents, gazetteer) if each and each.exists()
    ):
        raise TfwinError(f"{out} is an input; writing the observations there would destroy it")
    names = text.read_gazetteer(gazetteer) if gazetteer else None
    given = gather(documents, ReadOptions(columns=columns, date_order=date_order))
    if given.documents is None or len(given.observations) or len(given.facts):
        raise TfwinError("extract reads only documents; give observations and facts to build")
    with files.replacing(out) as file:  # opened first, so that a wrong path fails before the long work
        found = text.extract(
            given.documents, sought, jobs=jobs, scheduler=scheduler, tagger=tagger, gazetteer=names
        )
        written = saving.save(found, file, out, signal)
    logging.getLogger(__name__).info("Wrote %s observations to %s", f"{written:,}", out)
