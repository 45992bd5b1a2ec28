import json
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.questions.wordings import plain, wordings
from tfwin_kb import KnowledgeBase, QuestionError
from tfwin_kb.limits import QUESTION_CHARACTERS
from tfwin_kb.questions.matching import matcher

QUESTIONS = [question for group in wordings().values() for question in group]
ANSWERED = [question for expected, group in wordings().items() if expected != "refused" for question in group]
WORDS = sorted({word for question in QUESTIONS for word in question.split()})


@st.composite
def garbled(draw):
    """The start of one question and the end of another, with a few words between."""
    first, second = (draw(st.sampled_from(QUESTIONS)).split() for _ in range(2))
    between = draw(st.lists(st.sampled_from(WORDS), max_size=2))
    return " ".join(first[: draw(st.integers(0, 12))] + between + second[draw(st.integers(0, 12)) :])


@settings(max_examples=100)
@given(garbled() | st.text(max_size=QUESTION_CHARACTERS))
def test_any_text_is_answered_or_refused(world, question):
    try:
        answer = world.ask(question)
    except QuestionError as refusal:
        assert "Questions that this graph can answer" in str(refusal)
    else:
        assert answer.text in json.loads(json.dumps(answer.to_dict())).values()
        assert str(answer).endswith(answer.sparql)


@settings(max_examples=100)
@given(
    st.sampled_from(ANSWERED), st.sampled_from(["not", "deputy", "tallest", "Narnia", "allegedly"]), st.data()
)
def test_no_word_is_dropped(world, question, word, data):
    words = question.split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    assert plain(world, " ".join(words)) == "refused"


@given(st.sampled_from(ANSWERED))
def test_case_spacing_and_the_question_mark_do_not_matter(world, question):
    untidy = "  ".join(question.rstrip("?.").replace("'", "’").swapcase().split())
    if "Long" not in question and "Jobs" not in question:  # a common word may need its capital to be a name
        assert plain(world, untidy) == plain(world, question)


TOTALS = [
    "Who was the longest-serving president?",
    "Who was the third longest-serving president?",
    "Who had the shortest term?",
    "Who served more than one term?",
    "Who was president for at least 6 years?",
    "Who was president for less than 2 years?",
    "Which country had the most presidents?",
    "Which country had the fewest presidents?",
]


@pytest.mark.parametrize("seed", range(3))
def test_leaving_out_the_terms_that_cannot_win_changes_no_answer(seed, monkeypatch):
    chance, terms = random.Random(seed), []
    for country in ("Chile", "Peru", "Fiji", "Togo"):
        for _ in range(chance.randint(3, 9)):
            start = chance.randint(1990, 2010)
            end = str(start + chance.randint(0, 7)) + chance.choice(["", "-12", "-12-31"])
            is_open = chance.random() < seed / 10
            terms.append(
                (country, chance.choice(["Alba", "Soto", "Rey", "Paz"]) + country, start, end * (not is_open))
            )
    kb = KnowledgeBase.build(pd.DataFrame(terms, columns=["entity", "value", "start", "end"]), "president")
    answers = list(map(kb.ask, TOTALS))
    monkeypatch.setattr(matcher, "contenders", lambda *_: None)
    assert answers == list(map(kb.ask, TOTALS))
