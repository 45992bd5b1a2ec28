from pathlib import Path

from tfwin_kb import QuestionError


def wordings():
    """Each expected answer of wordings.txt, with its questions."""
    groups = Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n= ")[1:]
    return {lines[0]: lines[1:] for lines in (group.strip().splitlines() for group in groups)}


def plain(kb, question):
    try:
        return " | ".join(str(each["answer"]) for each in kb.ask(question).answers) or "silent"
    except QuestionError:
        return "refused"


def check_query(run, answer):
    """The query that an answer shows gives its terms, or its count."""
    rows, plains = list(run(answer.sparql)), [each["answer"] for each in answer.answers]
    if rows and "count" in rows[0]:
        assert [row["count"] for row in rows] == (plains or [0]), answer.question
    elif plains == ["no"]:
        assert not rows, answer.question
    elif plains:
        terms = {term["statement"] for each in answer.answers for term in each.get("terms", [each])}
        assert {row["term"] for row in rows} == terms, answer.question
