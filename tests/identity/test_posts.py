import pytest

from tests.identity.resolving import said
from tests.identity.test_doubts import ARTICLE, MONTHS, holders
from tests.text.reading import read
from tfwin_kb import Attribute

CHIEF = said("Borex Corp Chief Executive Jane Porter spoke.")


@pytest.mark.parametrize(
    "sentence",
    [
        "They met Borex Corp director Tom Weller.",
        "They met Borex Research Director Tom Weller.",
        "They met Borex Corp Managing Director Tom Weller.",
        "They met Borex Corp Executive Director Tom Weller.",
        "Tom Weller, managing director of Orlan Capital Partners, spoke.",
    ],
)
def test_a_director_who_is_one_of_many_has_no_office(sentence):
    assert holders(CHIEF, said(sentence)) == {("Borex", "Jane Porter")}


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("director of the", "Orlan Institute"),
        ("director of the", "FBI"),
        ("managing director of", "Orlan Foods"),
    ],
)
def test_a_director_at_the_head_of_a_body_has_one(title, body):
    assert holders(said(f"Tom Weller, {title} {body}, spoke.")) == {(body, "Tom Weller")}


def test_a_users_seed_may_ask_for_the_members_of_a_board():
    seeds = ["$ORGANIZATION director $PERSON"]
    member = Attribute.from_dict(
        {"name": "member", "entity": "ORGANIZATION", "value": "PERSON", "seeds": seeds}
    )
    assert set(read("They met Borex Corp director Tom Weller.", attribute=member)["value"]) == {"Tom Weller"}


def test_one_report_on_two_companies_places_no_bare_title():
    title = f"Chief Financial Officer Tom Weller spoke.{ARTICLE}"
    both = f"Orlan Inc sold its shares in Borex Corp, and Borex Corp fell, as Borex Corp often does. {title}"
    assert holders(said(both)) == set()
    assert holders(said(both, 2010, 2010)) == {("Borex", "Tom Weller")}
    assert holders(said(f"Borex Corp fell. {title}")) == {("Borex", "Tom Weller")}


def test_one_report_gives_no_second_holder_to_a_post_that_is_taken():
    stray = said("Borex Corp sold a unit. Chief Executive Tom Weller spoke.", "2010-09-01")
    assert holders(CHIEF, stray) == {("Borex", "Jane Porter")}


def test_a_unit_that_a_report_calls_by_its_parents_name_stays_apart():
    unit = "Tom Weller, president of Borex Global Investors Inc, spoke. Ann Lee, chairman of Borex, agreed."
    found = holders(said("Borex Plc CEO Jane Porter spoke.", *MONTHS), said(unit))
    assert ("Borex Global Investors", "Tom Weller") in found


def test_a_rare_second_name_of_a_holders_body_gives_no_term():
    usual = said("Orlan Capital Advisors CEO Jane Porter spoke.", *MONTHS[:3])
    found = holders(usual, said("They met Orlan Asset Partners Chairman Jane Porter.", 2013))
    assert found == {("Orlan Capital Advisors", "Jane Porter")}


def test_the_head_of_a_branch_may_rise_to_head_its_parent():
    chief = said("Borex Corp Chief Executive Jane Porter spoke.", *MONTHS[:3])
    found = holders(chief, said("They met Borex Mexico Chief Executive Jane Porter.", 2004))
    assert found == {("Borex", "Jane Porter"), ("Borex Mexico", "Jane Porter")}
