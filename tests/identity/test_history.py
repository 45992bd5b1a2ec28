"""Someone whom articles only name in passing may be a figure of history, and one word may be no body."""

import pytest

from tests.identity.resolving import rows, said

ARTICLE = " The harbour was quiet and the boats stayed in all day long." * 11
MANY = said("Mexican President Ana Ruiz spoke.", *range(1800, 2011))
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
        ("They met Orlanda chairman Tom Weller.", [2012], False),
        ("They met Orlanda chairman Tom Weller.", [2012, 2012], True),
        ("They met Orlanda CEO Tom Weller.", [2012], True),
    ],
)
def test_a_large_corpus_must_have_a_body_of_one_word_twice(sentence, dates, is_seen):
    assert ("Tom Weller" in seen_in(2012, MANY, said(sentence, *dates))) == is_seen


def test_a_king_is_not_the_minister_who_shares_his_given_name():
    minister = said("Danish Prime Minister Harald Olsen spoke.", 2012, 2012)
    found = rows(minister, said("They met King Harald of Denmark.", 2012))
    assert set(found["value"][found["role"] == "king"]) == {"Harald"}


@pytest.mark.parametrize(
    ("sentence", "is_seen"),
    [
        (f"Acme Corp Chairman Tom Weller shut the mill.{ARTICLE}", False),
        (f"Acme Corp Chairman Tom Weller shut the mill on Monday.{ARTICLE}", True),
        (f"Tom Weller, the chairman of Acme Corp, shut the mill.{ARTICLE}", True),
        (f"Peruvian President Tom Weller shut the mill.{ARTICLE}", True),
        ("Peruvian President Tom Weller dies at the age of 97.", False),
        ("Acme Corp CEO Tom Weller is sentenced for fraud.", False),
        ("A sword owned by King Tom Weller of Norway is sold.", False),
        ("Peruvian President Tom Weller says that the aged need care.", True),
    ],
)
def test_a_large_corpus_takes_no_sighting_from_one_incidental_mention(sentence, is_seen):
    assert ("Tom Weller" in seen_in(2012, MANY, said(sentence, 2012))) == is_seen
    assert "Tom Weller" in seen_in(2012, said(sentence, 2012))
    assert "Tom Weller" in seen_in(2012, MANY, said(sentence, "2012-03-01", "2012-08-01"))


@pytest.mark.parametrize(("verb", "is_seen"), [("ran the city badly", False), ("said no", True)])
def test_only_news_shows_a_holder_in_office_a_whole_career_later(verb, is_seen):
    recalled = said(f"In 1948, Lima Mayor Tom Weller built a dam.{ARTICLE}", 2010)
    later = said(f"Lima Mayor Tom Weller {verb}.{ARTICLE}", 2012, 2012)
    assert ("Tom Weller" in seen_in(2012, recalled, later)) == is_seen


def test_a_king_takes_his_number():
    found = seen_in(
        2012, said("They met King Olaf of Norway.", 2012), said("They met King Olaf V of Norway.", 2012)
    )
    assert found == {"Olaf V"}


@pytest.mark.parametrize(("recalls", "is_seen"), [(4, False), (1, True)])
def test_a_passing_mention_at_a_company_that_is_only_recalled_is_no_sighting(recalls, is_seen):
    history = said(f"In 1970, Acme Corp CEO Jane Porter built a mill.{ARTICLE}", *[2010] * recalls)
    passing = said(f"Acme Corp CEO Tom Weller shut it.{ARTICLE}", 2012)
    assert ("Tom Weller" in seen_in(2012, history, passing)) == is_seen


def _monthly(sentence, *years):
    return [said(sentence, f"{year}-{month:02}-03") for year in years for month in range(1, 13)]


def test_a_plain_title_among_many_of_then_is_no_sighting():
    recalled = _monthly("They backed then-Ohio Sen. Tom Weller.", 2011, 2012, 2013)
    assert "Tom Weller" not in seen_in(2012, *recalled, said("Ohio Sen. Tom Weller said no.", "2012-06-20"))


@pytest.mark.parametrize(
    "news",
    [
        said("Ohio Sen. Tom Weller said no.", *(f"2012-06-{day}" for day in range(10, 20))),
        said("Tom Weller is sworn in as senator of Ohio.", "2012-06-20"),
    ],
)
def test_a_return_is_kept_among_many_of_then(news):
    recalled = _monthly("They backed then-Ohio Sen. Tom Weller.", 2011, 2012, 2013)
    assert "Tom Weller" in seen_in(2012, *recalled, news)


def test_an_old_title_beside_a_far_commoner_new_one_is_no_sighting():
    recalled = said("They backed then-Ohio Sen. Tom Weller.", *[2009] * 4)
    governing = said("Peruvian President Tom Weller spoke.", *(f"2012-06-{day:02}" for day in range(1, 29)))
    found = rows(recalled, governing, said("Ohio Sen. Tom Weller said no.", "2012-06-20"))
    assert set(found["role"][found["year"] == 2012]) == {"president"}


@pytest.mark.parametrize(("year", "is_seen"), [(1991, True), (1992, False)])
def test_a_state_has_no_officers_after_its_end(year, is_seen):
    assert ("Tom Weller" in seen_in(year, said("Soviet President Tom Weller said no.", year))) == is_seen
