"""Questions in English.

`parsing` turns the words into a `meaning.Question`, `matching` finds the terms that fit it in the `index`,
and `replying` puts them into words. A new wording is most often one more phrase in lexicon.txt.
"""

from tfwin_kb.errors import QuestionError
from tfwin_kb.limits import QUESTION_CHARACTERS
from tfwin_kb.questions.answers import Answer
from tfwin_kb.questions.index import database
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.meaning import Question
from tfwin_kb.questions.parsing.parser import parse
from tfwin_kb.questions.parsing.splitting import splits
from tfwin_kb.questions.parsing.tidying import tidied
from tfwin_kb.questions.parsing.tokens import Reader, Token
from tfwin_kb.questions.replying import queries
from tfwin_kb.questions.replying.replies import Reply
from tfwin_kb.questions.suggestions import suggestions
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.terminal import printable

__all__ = ["Answer", "answer", "examples", "prepare"]


def answer(question: str, snapshot: Snapshot, most: int | None = None) -> Answer:
    """Answer a question, or raise QuestionError. `most` limits the terms that are given in full."""
    if len(question) > QUESTION_CHARACTERS:
        raise QuestionError(
            f"the question has {len(question):,} characters; the limit is {QUESTION_CHARACTERS}"
        )
    graph = Graph(snapshot)
    try:
        meanings, notes = _understood(Reader(question, graph), graph)
    except QuestionError as error:
        lines = [f"{error}.", "Questions that this graph can answer:"]
        lines += [f"  {each}" for each in suggestions(graph)]
        raise QuestionError("\n".join(map(printable, lines))) from None
    replies = [Reply(graph, meaning, most) for meaning in meanings]
    return Answer(
        question,
        text=" ".join(reply.text for reply in replies),
        answers=[each for reply in replies for each in reply.answers],
        notes=list(dict.fromkeys(notes + [note for reply in replies for note in reply.notes])),
        sparql=queries.whole(graph, [reply.query for reply in replies]),
        certainty=min(reply.degree for reply in replies).certainty,
        omitted=sum(reply.omitted for reply in replies),
    )


def prepare(snapshot: Snapshot) -> None:
    """Make a version's index now, so that its first question need not."""
    if not database.is_made(snapshot):
        database.make(snapshot).close()


def examples(snapshot: Snapshot) -> list[str]:
    """A few questions that this graph can answer."""
    return suggestions(Graph(snapshot))


def _understood(reader: Reader, graph: Graph) -> tuple[list[Question], list[str]]:
    """The first reading that parses, as one question or else as two. Failing that, the plain one's error."""
    failure = QuestionError()
    for read in reader.readings():
        try:
            return _parsed(tidied(read), graph, reader.notes)
        except QuestionError as error:
            failure = error
    raise failure


def _parsed(tokens: list[Token], graph: Graph, notes: list[str]) -> tuple[list[Question], list[str]]:
    failures = []
    for parts in ([tokens], *splits(tokens)):
        noted = list(notes)
        try:
            return [parse(part, graph, noted) for part in parts], noted
        except QuestionError as error:
            failures.append(error)
    raise failures[0]
