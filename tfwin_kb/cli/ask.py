from pathlib import Path

import click

from tfwin_kb import questions
from tfwin_kb.cli import _options
from tfwin_kb.cli._output import write
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.questions.answers import ROWS


@click.command()
@_options.kb
@click.argument("question", nargs=-1, required=True)
@click.option(
    "--json", "as_json", is_flag=True, help="Print the answers, their evidence and the query as JSON."
)
def ask(kb: Path, question: tuple[str, ...], as_json: bool) -> None:
    """Answer a question in English, with the evidence and the SPARQL."""
    snapshot = KnowledgeBase.open(kb).snapshot()
    # An argument may hold bytes that are no text, which JSON cannot give back.
    asked = " ".join(question).encode(errors="replace").decode()
    answer = questions.answer(asked, snapshot, None if as_json else ROWS)
    write(f"{answer.to_json() if as_json else answer}\n")
