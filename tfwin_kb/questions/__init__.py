"""English to SPARQL: words to tokens, tokens to clauses, clauses to a meaning, and that to a query."""

from collections.abc import Mapping
from pathlib import Path

from pyoxigraph import Store

from tfwin_kb.errors import QuestionError
from tfwin_kb.limits import QUESTION_CHARACTERS
from tfwin_kb.mapping import Attribute
from tfwin_kb.questions import name_index
from tfwin_kb.questions.answers import Answer
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.meaning import Question
from tfwin_kb.questions.parser import parse
from tfwin_kb.questions.replies import Reply
from tfwin_kb.questions.suggestions import examples
from tfwin_kb.questions.tokens import Reader
from tfwin_kb.terminal import printable

__all__ = ["Answer", "answer", "examples"]


def answer(
    question: str, store: Store, attributes: Mapping[str, Attribute], base: str, cache: Path
) -> Answer:
    """Answer a question, or raise QuestionError. `cache` is a folder of this version of the graph."""
    if len(question) > QUESTION_CHARACTERS:
        raise QuestionError(
            f"the question has {len(question):,} characters; the limit is {QUESTION_CHARACTERS}"
        )
    graph = Graph(store, attributes, base)
    try:
        meaning, notes = _understood(Reader(question, graph, name_index.load(store, cache)), graph)
    except QuestionError as error:
        lines = [f"{error}.", "Questions that this graph can answer:"]
        lines += [f"  {each}" for each in examples(store, attributes, base)]
        raise QuestionError("\n".join(map(printable, lines))) from None
    reply = Reply(graph, meaning)
    return Answer(question, reply.text, reply.answers, notes + reply.notes, reply.sparql)


def _understood(reader: Reader, graph: Graph) -> tuple[Question, list[str]]:
    failures = []
    for tokens in reader.readings():
        notes = list(reader.notes)
        try:
            return parse(tokens, graph, notes), list(dict.fromkeys(notes))
        except QuestionError as error:
            failures.append(error)
    raise failures[-1]
