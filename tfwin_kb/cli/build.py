from pathlib import Path
from typing import Any

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import replace, say_what_is_in
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.settings import COUNTS, METHODS, Settings


@click.command(context_settings={"show_default": True})
@_options.inputs
@_options.attributes
@click.option("--out", required=True, type=_options.PATH, metavar="KB", help="The folder to write.")
@replace
@click.option("--method", type=click.Choice(METHODS), default=Settings.method, help="How terms are inferred.")
@click.option("--base", default=Settings.base, metavar="IRI", help="Where your own nodes' IRIs start.")
@_options.reading
@_options.gazetteer
@_options.tagger
@_options.jobs
@_options.scheduler
@click.option("--alpha", default=Settings.alpha, help="tfwin: the support that a tuple needs.")
@click.option(
    "--counts", type=click.Choice(COUNTS), default=Settings.counts, help="tfwin: the steps that use counts."
)
@click.option("--shared-reliability", is_flag=True, help="tfwin: one reliability for both signals.")
@click.option("--vectors", metavar="FILE", help="truepie: word vectors in word2vec's format.")
def build(inputs: tuple[Path, ...], attributes: tuple[str, ...], out: Path, **options: Any) -> None:
    """Build a knowledge base from documents, observations or facts."""
    say_what_is_in(KnowledgeBase.build(inputs, attributes, out, **options))
