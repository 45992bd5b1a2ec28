import pytest

from tests.questions.wordings import plain, wordings


@pytest.mark.parametrize("expected", wordings())
def test_each_wording_gets_its_answer(world, expected):
    questions = wordings()[expected]
    assert {question: plain(world, question) for question in questions} == dict.fromkeys(questions, expected)
