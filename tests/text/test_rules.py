import pytest

from tests.text.reading import told
from tfwin_kb.text.rules import Stage, all_rules
from tfwin_kb.text.rules.notation import read_form

EXAMPLES = [
    pytest.param(text, expected, id=f"{stage}.{rule.name}")
    for stage, rule in all_rules()
    for text, expected in rule.examples.items()
]


def split(example):
    """An example for links starts with its attribute."""
    attribute, _, text = example.partition(": ")
    return (text, attribute) if attribute.isidentifier() and text else (example, "president")


@pytest.mark.parametrize(("example", "expected"), EXAMPLES)
def test_an_example_is_read_as_its_rule_says(example, expected):
    assert told(*split(example)) == expected


def test_every_rule_is_used_by_an_example_of_its_own(monkeypatch):
    used, match = [], Stage.match

    def recording(stage, symbols):
        found = match(stage, symbols)
        used.extend(stage.rules[number] for number in found.rule)
        return found

    monkeypatch.setattr(Stage, "match", recording)
    idle = []
    for stage, rule in all_rules():
        used.clear()
        for example in rule.examples:
            told(*split(example))
        idle += [] if rule in used else [f"{stage}.{rule.name}"]
    assert idle == []


@pytest.mark.parametrize("text", ["ROLE of ENTITY", "[ROLE] (of", "[ROLE] of )", "[ROLE] ~"])
def test_a_rule_that_is_not_in_the_notation_is_refused(text):
    with pytest.raises(ValueError):
        read_form(text, {})
