import pytest

from tfwin_kb.time import grammar
from tfwin_kb.time.cells import read_date
from tfwin_kb.time.dates import Date
from tfwin_kb.time.meanings import Context, DateError
from tfwin_kb.time.periods import is_date_word, read_period
from tfwin_kb.time.spellings import SENTENCE, SPELLINGS

TODAY = Date(2001, 3, 1)


@pytest.mark.parametrize("spelling", SPELLINGS, ids=lambda spelling: spelling.name)
def test_every_spelling_reads_its_examples(spelling):
    assert spelling.examples
    for place in spelling.places:
        for example, expected in spelling.examples.items():
            text = grammar.spaced(example)
            if place == SENTENCE:
                (found,) = grammar.find_all(f" {text}", place)
            else:
                found = grammar.read_start(text, place)
            assert (found.spelling.name, found.end - found.start) == (spelling.name, len(text) - 1)
            try:
                meaning = str(found.read(Context(TODAY)))
            except DateError:
                meaning = ""
            assert meaning == expected


def test_a_date_that_stands_alone():
    assert read_date("Fri, 04 Mar 2005 23:00:00 -0800") == read_date("4 March 2005[a]") == Date(2005, 3, 4)
    assert [read_date(text) for text in ("", "--", "Unknown")] == [None] * 3
    assert read_date("03/04/2005", "dmy") == Date(2005, 4, 3)
    with pytest.raises(DateError, match="'03/04/2005' may give the day or the month first"):
        read_date("03/04/2005")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("in the last 10 years", ("1991-03-01/2001-03-01", "in")),
        ("over the past two decades", ("1981-03-01/2001-03-01", "in")),
        ("last year", ("2000-01-01/2000-12-31", "in")),
        ("as of 1992", ("1992-01-01/1992-12-31", "as of")),
        ("in the late nineties", ("1997-01-01/1999-12-31", "in")),
        ("in the 19th century", ("1801-01-01/1900-12-31", "in")),
        ("before 2000-03", ("../2000-02-29", "before")),
        ("between march and june 1999", ("1999-03-01/1999-06-30", "in")),
        ("from 1990 onwards", ("1990-01-01/..", "since")),
        ("at the end of 1999", ("1999-12-31/1999-12-31", "in")),
    ],
)
def test_a_period_of_a_question(words, expected):
    period, length = read_period([*words.split(), "who"], TODAY)
    assert (str(period.span), period.preposition, length) == (*expected, len(words.split()))


def test_words_that_are_no_period():
    assert read_period(["in", "the", "last", "year", "of", "his", "term"]) is None
    assert read_period(["the", "last", "10", "presidents"]) is None
    assert is_date_word("sept") and not is_date_word("presidnet")
    with pytest.raises(DateError, match="2001-02-30 is not a date"):
        read_period(["on", "2001-02-30"])
