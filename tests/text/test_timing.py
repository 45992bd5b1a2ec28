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
