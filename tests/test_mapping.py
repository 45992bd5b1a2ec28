from dataclasses import asdict

import pytest

from tfwin_kb import Attribute, InputError
from tfwin_kb.mapping import shipped

SHORT = 'entity = "COUNTRY"\nvalue = "PERSON"\nseeds = ["$COUNTRY finance minister $PERSON"]\n'


def load(tmp_path, text):
    (path := tmp_path / "finance_minister.toml").write_text(text, "utf-8")
    return Attribute.load(path)


def test_the_shipped_attributes_load_and_survive_the_manifest():
    assert {"president", "spouse", "governor", "parent_company"} < set(shipped())
    for attribute in map(Attribute.load, shipped()):
        assert Attribute.from_dict(asdict(attribute)) == attribute


def test_three_lines_make_an_attribute(tmp_path):
    attribute = load(tmp_path, SHORT)
    assert (attribute.name, attribute.noun, attribute.invariants) == (
        "finance_minister",
        "finance minister",
        None,
    )
    assert attribute.office_label("Peru") == "Finance Minister of Peru"


def test_a_mapping_as_people_type_it(tmp_path):
    typed = '\ufeffEntity = "$Location.Country"\r\nVALUE = "person"\r\n'
    typed += 'seeds = "$Country Finance Minister $Person"\r\n'
    assert load(tmp_path, typed) == load(tmp_path, SHORT)


def test_a_seed_is_split_as_text_is(tmp_path):
    text = SHORT.replace("$COUNTRY finance minister ", "$COUNTRY's finance minister, ")
    assert load(tmp_path, text).seeds == ("$COUNTRY 's finance minister , $PERSON",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHORT + "invariant = []", "unknown key invariant; did you mean invariants"),
        (SHORT + 'invariants = ["one_at_once"]', "one_at_once.*one_value_at_a_time"),
        (SHORT + '[wikidata]\nproperty = "Q39"', "wikidata.property is 'Q39'"),
        (SHORT + '[wikidata]\nsubject = "entity"', "holder carries the statement"),
        (SHORT + "[wording]\nnouns = [1]", "wording.nouns must be a list of text"),
        (SHORT + 'wording = "minister"', r"written \[wording\]"),
        (SHORT + "symmetric = true", "symmetric needs an entity and a value of one type"),
        (SHORT + 'titles = ["premier (China"]', "titles is .premier"),
        (SHORT.replace(" $PERSON", ""), r"must hold \$PERSON exactly once"),
        (SHORT.replace('entity = "COUNTRY"', ""), "entity is missing"),
        (SHORT.replace('"PERSON"', "PERSON"), "not valid TOML.*line 2"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"finance_minister.toml: .*{cause}"):
        load(tmp_path, text)


def test_an_unknown_name_lists_the_shipped_ones():
    with pytest.raises(InputError, match="prime_minister"):
        Attribute.load("presidnet")


@pytest.mark.parametrize(
    ("attribute", "role", "entity", "claimed"),
    [
        ("prime_minister", "chancellor", "Germany", True),
        ("prime_minister", "chancellor", "United Kingdom", False),
        ("finance_minister", "chancellor", "Britain", True),
        ("prime_minister", "premier", "China", True),
        ("prime_minister", "premier", "Canada", False),
        ("prime_minister", "deputy prime minister", "Peru", False),
        ("foreign_minister", "secretary of state", "United States", True),
        ("foreign_minister", "secretary of state", "France", False),
        ("defence_minister", "defence secretary", "United States", True),
        ("central_bank_governor", "governor", "Central Bank of Peru", True),
        ("central_bank_governor", "chair", "Federal Reserve", True),
        ("central_bank_governor", "governor", "Federal Reserve", False),
        ("central_bank_governor", "chair", "Acme Bank", False),
        ("chair", "chair", "Federal Reserve", False),
        ("party_leader", "leader", "Labour Party of Norway", True),
        ("party_leader", "leader", "Senate", False),
    ],
)
def test_a_title_counts_where_it_means_the_office(attribute, role, entity, claimed):
    assert Attribute.load(attribute).claims(role, entity) == claimed


def test_titles_take_any_spelling_and_stand_for_a_seed(tmp_path):
    text = 'entity = "COUNTRY"\nvalue = "PERSON"\ntitles = ["Secretary of Labor", "Deputy Labor Secretary"]\n'
    attribute = load(tmp_path, text + 'exclusions = ["deputy", "Peru"]')
    assert attribute.seeds == ("$COUNTRY secretary of labor $PERSON",)
    assert attribute.claims("labour secretary", "Chile")
    assert not attribute.claims("labour secretary", "Peru")
    assert not attribute.claims("deputy labour secretary", "Chile")


def test_a_fixed_entity_needs_no_place_in_the_seed(tmp_path):
    text = 'entity = "COUNTRY"\nvalue = "PERSON"\nseeds = ["pope $PERSON"]\nfixed_entity = "Vatican City"'
    attribute = load(tmp_path, text)
    assert attribute.claims("pope", "Vatican City") and not attribute.claims("pope", "Egypt")


def test_a_hyphen_may_tie_a_word_to_a_mention():
    assert Attribute.load("headquarters").seeds[0] == "$CITY based $ORGANIZATION"


def test_a_type_beside_the_mapping_travels_with_it(tmp_path):
    (tmp_path / "types").mkdir()
    (tmp_path / "types/abbey.toml").write_text('kind_of = "ORGANIZATION"\nheads = ["priory"]')
    attribute = load(tmp_path, 'entity = "ORG"\nvalue = "PERSON"\ntitles = ["abbot"]\nentities = ["$ABBEY"]')
    (written := tmp_path / "types/elsewhere.toml").write_text(attribute.to_toml())
    for copy in (Attribute.from_dict(asdict(attribute)), Attribute.load(written)):
        assert copy == attribute and copy.entity_kinds[0].is_body
        assert copy.claims("abbot", "Torva Priory") and not copy.claims("abbot", "Acme")


def test_a_mistake_in_a_type_names_its_file(tmp_path):
    (tmp_path / "types").mkdir()
    (tmp_path / "types/country.toml").write_text('is_place = "yes"')
    with pytest.raises(InputError, match=r"country\.toml: is_place must be true or false"):
        load(tmp_path, SHORT)
