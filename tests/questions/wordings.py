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
