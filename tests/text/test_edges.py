import pytest

from tests.text.reading import times, told

POSTED = ("post", "2001-03-01", "")
RUIZ = "Mexican President Ana Ruiz"


@pytest.mark.parametrize(
    ("sentence", "edge"),
    [
        ("Ana Ruiz is sworn in as President of Mexico.", "start"),
        ("Ana Ruiz becomes the first female President of Mexico.", "start"),
        ("Mexico's new president, Ana Ruiz, takes office.", "start"),
        (f"{RUIZ} resigns.", "end"),
        (f"{RUIZ} has resigned.", "end"),
        (f"{RUIZ} is ousted in a coup.", "end"),
        (f"The army overthrows {RUIZ}.", "end"),
        ("Ana Ruiz steps down as President of Mexico.", "end"),
        (f"{RUIZ} will resign.", ""),
        (f"{RUIZ} refuses to step down.", ""),
        (f"{RUIZ} resigns as party leader.", ""),
        (f"{RUIZ} replaced her cabinet.", ""),
        (f"{RUIZ} is sworn in for a second term.", ""),
        (f"Former {RUIZ} dies.", ""),
        (f"An aide to {RUIZ} resigns.", ""),
        (f"The court dismisses {RUIZ}'s appeal.", ""),
        (f"Aides deny rumours that {RUIZ} has died.", ""),
        (f"Troops will leave before {RUIZ} takes office.", ""),
        (f"{RUIZ} temporarily steps down.", ""),
        (f"{RUIZ} steps down temporarily.", ""),
        ("Ana Ruiz temporarily steps down as President of Mexico.", ""),
        (f"Strikes will end if {RUIZ} resigns.", ""),
        ("Ana Ruiz is elected President of Mexico.", "start"),
        ("Ana Ruiz becomes the first Mexican president to visit Peru.", ""),
    ],
)
def test_news_of_the_day_dates_an_edge(sentence, edge):
    assert times(sentence) == [("post", "2001-03-01", edge)]


@pytest.mark.parametrize(
    ("sentence", "tags"),
    [
        (f"{RUIZ} took office last year.", [("2000", "start")]),
        (f"{RUIZ}, who took office last year, spoke.", [("2000", "start")]),
        (f"{RUIZ}, in power since May 1986, spoke.", [("1986-05", "start")]),
        (f"{RUIZ}, 64, resigned on Monday.", [("2001-02-26", "end")]),
        (f"The army on Monday dismissed {RUIZ}.", [("2001-02-26", "end")]),
        (f"{RUIZ} resigned on Monday.", [("2001-02-26", "end")]),
        ("On 1 December 2000, Ana Ruiz became President of Mexico.", [("2000-12-01", "start")]),
        ("Ana Ruiz was President of Mexico from 1994 to 2000.", [("1994", "start"), ("2000", "end")]),
        (f"Former {RUIZ} (1994-2000) spoke.", [("1994", "start"), ("2000", "end")]),
        (f"{RUIZ} visits for the first time since 1997.", [("1997", "")]),
        (f"They host {RUIZ} from March 3 to March 5.", [("2001-03-03", "")]),
    ],
)
def test_a_date_in_the_text_takes_the_edge(sentence, tags):
    assert times(sentence) == [POSTED, *(("tag", *each) for each in tags)]


def test_a_date_of_something_else_leaves_the_edge_to_the_document():
    assert times(f"{RUIZ} resigns over the 1999 election.") == [
        ("post", "2001-03-01", "end"),
        ("tag", "1999", ""),
    ]


def test_the_past_tense_dates_an_edge_only_in_the_lead():
    assert times(f"{RUIZ} resigned.") == [("post", "2001-03-01", "end")]
    assert times("Much has changed. " * 30 + f"{RUIZ} resigned.") == [POSTED]


def test_a_succession_ends_one_term_and_starts_another():
    both = [("post", "2001-03-01", "end"), ("post", "2001-03-01", "start")]
    assert times("Ana Ruiz is sworn in as President of Mexico, succeeding Eva Soto.") == both
    assert times("Ana Ruiz succeeds Eva Soto as President of Mexico.") == both


def test_an_undated_article_gives_no_year():
    assert times({"text": f"{RUIZ} took office last year.", "date": ""}) == [("post", "", "")]


def test_a_year_only_document_gives_years():
    assert times({"text": f"{RUIZ} resigns.", "date": "2001"}) == [("post", "2001", "end")]


def test_a_dateline_and_a_distant_date_are_no_tags():
    assert times(f"LIMA, Feb 28 (AP) - {RUIZ} spoke{' and spoke' * 12} of 1994.") == [POSTED]


def test_a_successor_does_not_start_the_post_that_they_come_from():
    found = told("Mexico's prime minister resigns. He was replaced by Labour Minister Ana Ruiz.")
    assert "labour minister of Mexico, takes_office" not in found


def test_a_planned_succession_is_not_dated_by_its_announcement():
    plan = "Acme Corp on Monday said that CEO Tom Weller would retire soon and be succeeded by Jane Porter."
    assert "Jane Porter, chief executive of Acme Corp (unreal) |" in told(plan)


def test_who_means_the_nearer_of_two_people():
    assert told("They asked Tom Weller or Soto, who took over as CEO of Acme Corp in 1999.") == ""


def test_a_successor_in_the_next_sentence_starts_on_the_day_of_the_leaving():
    plan = "Acme Corp CEO Tom Weller will step down on June 30. Jane Porter will succeed him."
    assert "Jane Porter, chief executive of Acme Corp (unreal), takes_office 2001-06-30" in told(plan)


@pytest.mark.parametrize("post", ["CEO", "interim chief executive"])
def test_an_unknown_name_is_appointed_with_immediate_effect(post):
    found = told(f"Acme Corp named Ylva Quillon {post} on Monday with immediate effect.")
    assert found.startswith("Ylva Quillon, chief executive of Acme Corp")
    assert found.endswith("takes_office 2001-02-26")


def test_a_new_holder_who_is_still_to_come_is_not_in_office():
    found = told("Investors like Acme Corp's new CEO Jane Porter, who takes charge in October.")
    assert found == "Jane Porter, chief executive of Acme Corp (unreal), takes_office 2001-10"


def test_a_prime_minister_resigns_with_the_whole_cabinet():
    assert "resigns" in told("Mexican Prime Minister Ana Ruiz announces the resignation of her cabinet.")


def test_who_means_the_last_person_of_a_list():
    found = told(
        "They asked Tom Weller, rail veteran Jane Porter, who was Acme Corp's CEO from 1993 to 1995."
    )
    assert found.startswith("Jane Porter,")


def test_the_post_in_which_a_successor_once_joined_is_not_the_one_handed_over():
    story = "Jane Porter joined Acme Corp as treasurer in 1990. Porter will take over from Tom Weller."
    assert "Tom Weller, treasurer" not in told(story)


def test_two_people_named_to_two_posts_respectively_do_not_get_both():
    assert told("Ana Ruiz and Tom Weller become chairman and CEO of Acme Corp, respectively.") == ""


def test_who_after_a_relative_is_that_relative():
    found = told(
        "Ana Ruiz is appointed President of Mexico by Tom Weller, replacing her father, Leo Ruiz, "
        "who had served as President of Mexico since 1985."
    )
    assert "Leo Ruiz, president of Mexico, takes_office 1985" in found.replace(" (past)", "")
    assert "Tom Weller" not in found


def test_a_title_after_a_quotation_is_not_that_of_its_last_name():
    assert "Ana Ruiz" not in told('"I trust Ana Ruiz," Peru\'s president, Tom Weller, told the press.')
