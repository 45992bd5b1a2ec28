import pytest

from tfwin_kb import english, tables


@pytest.mark.parametrize(
    ("role", "titles"),
    [
        (
            "defence secretary",
            ["Secretary of Defence", "Defense Secretary", "Secretary of State for Defence"],
        ),
        ("foreign minister", ["Minister of Foreign Affairs", "External Affairs Minister"]),
        ("interior minister", ["the Minister of the Interior", "former acting Interior Minister"]),
        ("chief executive", ["CEO", "C.E.O.", "chief executive officer", "co-CEO"]),
        ("deputy chief executive", ["Deputy CEO", "deputy chief executive officer"]),
        ("deputy finance minister", ["Deputy Minister of Finance", "Deputy Finance Minister"]),
        ("vice president", ["Vice-President", "vice president-elect"]),
        ("shadow chancellor", ["Shadow Chancellor"]),
        ("secretary of state", ["Secretary of State"]),
        ("first minister", ["First Minister"]),
        ("president", ["first female President", "44th president", "Pres."]),
        ("president of sales", ["president of sales"]),
        ("chair", ["Chairwoman", "chairman of the board", "non-executive chairman"]),
        ("health and human services secretary", ["Secretary of Health and Human Services"]),
        ("grand vizier", ["former Grand Vizier"]),
    ],
)
def test_a_role_has_one_spelling(role, titles):
    assert {english.role(title) for title in [role, *titles]} == {role}


def test_a_phrase_is_split_into_roles_and_qualifiers():
    title = english.read_title("former chairman, president and interim CEO")
    assert title.roles == ("chair", "president", "chief executive")
    assert title.has("past") and title.has("acting") and not title.has("joint")
    assert english.read_title("Minister of Economy and Finance").roles == (
        "economy minister",
        "finance minister",
    )


@pytest.mark.parametrize(
    ("kind", "roles"),
    [
        ("office", ["president", "deputy attorney general", "chief of staff", "secretary of state"]),
        ("occupation", ["analyst", "portfolio manager", "striker"]),
        ("rank", ["major general"]),
        ("description", ["presidential candidate", "rebel leader", "founder"]),
        ("", ["grand vizier"]),
    ],
)
def test_offices_are_told_from_other_roles(kind, roles):
    assert set(map(english.kind_of_role, roles)) == {kind}


def test_wordings_lead_back_to_their_role():
    assert {"minister of defense", "defense minister"} < set(english.wordings("defence minister"))
    assert "ceo" in english.wordings("chief executive")
    assert english.gathered("education secretary") == "education minister"
    assert english.gathered("press secretary") == "press secretary"


def test_every_event_has_verbs_with_its_edge():
    assert {each.event: each.edge for each in english.handovers()} == tables.EVENTS
    assert {"stepped down", "dying", "quitting", "sworn in"} < {each.text for each in english.handovers()}
