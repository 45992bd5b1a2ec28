"""Someone whom articles only name in passing may be a figure of history, and one word may be no body."""

import pytest

from tests.identity.resolving import rows, said

ARTICLE = " The harbour was quiet and the boats stayed in all day long." * 11
MONTHS = [f"2012-{month:02}-03" for month in range(1, 13)]


def seen_in(year, *groups):
    found = rows(*groups)
    return set(found["value"][(found["year"] == year) & (found["context"] == "")])


@pytest.mark.parametrize(
    ("verb", "date", "is_seen"),
    [
        ("led the revolt", "2012-06-20", False),
        ("said no", "2012-06-20", True),
        ("led the revolt", "2012-12-20", True),
    ],
)
def test_a_passing_mention_amid_a_well_known_holder_is_no_sighting(verb, date, is_seen):
    sitting = said("Ohio Sen. Jane Porter spoke.", *MONTHS)
    passing = said(f"Ohio Sen. Tom Weller {verb}.{ARTICLE}", date)
    assert ("Tom Weller" in seen_in(2012, sitting, passing)) == is_seen


def test_a_passing_mention_between_two_well_known_holders_stays():
    first = said("Ohio Gov. Jane Porter spoke.", *MONTHS[:6])
    second = said("Ohio Gov. Ana Ruiz spoke.", *MONTHS[6:])
    assert "Tom Weller" in seen_in(
        2012, first, second, said(f"Ohio Gov. Tom Weller waved.{ARTICLE}", "2012-06-20")
    )


@pytest.mark.parametrize(("year", "is_seen"), [(1984, False), (2009, True)])
def test_a_passing_mention_in_an_article_about_long_ago_is_no_sighting(year, is_seen):
    story = f"In {year}, Mexican President Ana Ruiz wanted peace. She invited Peruvian President Tom Weller."
    assert ("Tom Weller" in seen_in(2012, said(story + ARTICLE, 2012))) == is_seen


@pytest.mark.parametrize(
    ("sentence", "dates", "is_seen"),
    [
        ("They met Orlanda director Tom Weller.", [2012], False),
        ("They met Orlanda director Tom Weller.", [2012, 2012], True),
        ("They met Orlanda CEO Tom Weller.", [2012], True),
    ],
)
def test_a_large_corpus_must_have_a_body_of_one_word_twice(sentence, dates, is_seen):
    others = said("Mexican President Ana Ruiz spoke.", *range(1800, 2011))
    assert ("Tom Weller" in seen_in(2012, others, said(sentence, *dates))) == is_seen


def test_a_king_is_not_the_minister_who_shares_his_given_name():
    minister = said("Danish Prime Minister Harald Olsen spoke.", 2012, 2012)
    found = rows(minister, said("They met King Harald of Denmark.", 2012))
    assert set(found["value"][found["role"] == "king"]) == {"Harald"}
