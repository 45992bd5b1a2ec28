import json
from pathlib import Path

import click

from tfwin_kb.cli import _options
from tfwin_kb.cli._output import write
from tfwin_kb.knowledge_base import KnowledgeBase


@click.command()
@_options.kb
@click.argument("question", nargs=-1, required=True)
@click.option(
    "--json", "as_json", is_flag=True, help="Print the answers, their evidence and the query as JSON."
)
def ask(kb: Path, question: tuple[str, ...], as_json: bool) -> None:
    """Answer a question in English, with the evidence and the SPARQL."""
    answer = KnowledgeBase.open(kb).ask(" ".join(question))
    write(f"{json.dumps(answer.to_dict(), indent=2) if as_json else answer}\n")
