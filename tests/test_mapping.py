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
