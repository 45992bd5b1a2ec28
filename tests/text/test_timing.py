"""Which day a clause's event falls on. The documents are of Thursday 1 March 2001."""

import pytest

from tests.text.reading import told


@pytest.mark.parametrize(
    ("sentence", "event"),
    [
        (
            "Ana Ruiz has been appointed Mayor of Lima for three years from September 4.",
            "takes_office 2001-09-04",
        ),
        ("Ana Ruiz was appointed Mayor of Lima from January 1.", "takes_office 2001-01-01"),
        ("Lima Mayor Ana Ruiz has resigned from March 31.", "leaves 2001-03-31"),
        ("Ana Ruiz took over as Mayor of Lima from July 1.", "takes_office 2000-07-01"),
    ],
)
def test_an_announcement_counts_from_the_day_that_it_names(sentence, event):
    assert told(sentence).endswith(event)


def test_a_second_deed_may_be_of_the_day_of_the_first():
    found = told("Acme Corp ousted CEO Tom Weller on Friday and installed Jane Porter as CEO.")
    assert "sworn_in 2001-03-01~6" in found


@pytest.mark.parametrize(
    "sentence",
    [
        "It is not true that Lima Mayor Ana Ruiz resigned on Monday.",
        "The council rejected the resignation of Lima Mayor Ana Ruiz on Monday.",
        "Had Ana Ruiz been sworn in as Mayor of Lima in 1995, the bridge would stand.",
        "Lima Mayor Ana Ruiz was fired upon on Monday.",
        "Lima Mayor Ana Ruiz is resigned to defeat.",
        "Lima Mayor Ana Ruiz resigns herself to defeat.",
    ],
)
def test_what_only_sounds_like_a_handover_has_no_day(sentence):
    assert told(sentence).removesuffix(" (unreal)") == "Ana Ruiz, mayor of Lima"
