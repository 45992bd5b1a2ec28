import pandas as pd
import pytest

from tfwin_kb import Attribute, tables
from tfwin_kb.discovery import LEAST_DOCUMENTS, discover


def observed(*tenures, documents=LEAST_DOCUMENTS):
    """Each tenure is an entity's type, a role and an entity."""
    rows = [
        {
            "entity_type": kind,
            "role": role,
            "entity": entity,
            "value": f"Holder {number}",
            "document": str(each),
        }
        for number, (kind, role, entity) in enumerate(tenures)
        for each in range(documents)
    ]
    frame = pd.DataFrame(rows).assign(value_type="PERSON", count=1, signal="post")
    return tables.conform(frame, tables.OBSERVATIONS)


def names(*tenures, **options):
    return [each.name for each in discover(observed(*tenures, **options))]


def test_the_wordings_of_an_office_are_gathered():
    (office,) = discover(
        observed(("COUNTRY", "education minister", "Peru"), ("COUNTRY", "education secretary", "Mexico"))
    )
    assert office.roles == {"education minister", "education secretary"}
    assert office.invariants is None
    assert "Secretary of Education of {entity}" in office.wikidata.offices


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("health secretary", "health and human services secretary"),
        ("deputy prime minister", "vice premier"),
        ("deputy finance minister", "vice finance minister"),
    ],
)
def test_one_office_under_two_titles_is_one_attribute(one, other):
    (office,) = discover(observed(("COUNTRY", one, "Peru"), ("COUNTRY", other, "Mexico")))
    assert office.roles == {one, other}


def test_deputies_and_a_states_officers_stay_apart():
    assert names(
        ("STATE", "attorney general", "Ohio"),
        ("STATE", "attorney general", "Utah"),
        ("COUNTRY", "attorney general", "Peru"),
        ("COUNTRY", "deputy attorney general", "Peru"),
    ) == ["attorney_general", "deputy_attorney_general", "state_attorney_general"]


def test_a_shipped_mapping_wins():
    assert names(("COUNTRY", "treasury secretary", "United States")) == ["finance_minister"]
    assert names(("ORGANIZATION", "chair", "Federal Reserve")) == ["central_bank_governor"]
    assert names(("ORGANIZATION", "president", "Acme")) == ["organization_president"]


@pytest.mark.parametrize(
    "tenure",
    [
        ("ORGANIZATION", "economist", "Acme"),
        ("COUNTRY", "colonel", "Peru"),
        ("COUNTRY", "strongman", "Peru"),
        ("COUNTRY", "leader", "Peru"),
        ("COUNTRY", "young leader", "Peru"),
        ("COUNTRY", "deputy minister", "Peru"),
        ("ORGANIZATION", "committee chair", "Acme"),
        ("ORGANIZATION", "vice president", "Acme"),
        ("ORGANIZATION", "director of sales", "Acme"),
        ("ORGANIZATION", "leader", "Hamas"),
        ("COUNTRY", "technocrat prime minister", "Peru"),
        ("COUNTRY", "president", "Canada"),
        ("COUNTRY", "mayor", "Peru"),
        ("TEAM", "pitcher", "Mud Hens"),
        ("PERSON", "wife", "Ann Lee"),
    ],
)
def test_what_is_no_office_is_left_out(tenure):
    assert names(tenure) == []


def test_a_discovered_office_leaves_a_shipped_ones_holders_alone():
    bank, other = discover(
        observed(("ORGANIZATION", "president", "Bundesbank"), ("ORGANIZATION", "president", "Acme"))
    )
    assert (bank.name, other.name) == ("central_bank_governor", "organization_president")
    assert other.claims("president", "Acme") and not other.claims("president", "Bundesbank")


def test_a_post_that_a_shipped_office_excludes_makes_no_office_of_its_own():
    assert names(("ORGANIZATION", "governor", "Federal Reserve")) == []
    assert names(("ORGANIZATION", "governor", "Acme")) == ["organization_governor"]


def test_a_rare_title_is_left_out():
    assert names(("COUNTRY", "health minister", "Peru"), documents=LEAST_DOCUMENTS - 1) == []
    assert discover(tables.empty(tables.OBSERVATIONS)) == []


def test_a_discovered_office_is_written_as_a_mapping(tmp_path):
    (office,) = discover(observed(("ORGANIZATION", "press secretary", "White House")))
    (path := tmp_path / "mine.toml").write_text(office.to_toml(), "utf-8")
    assert Attribute.load(path) == office
