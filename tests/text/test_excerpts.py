"""Long documents are read in part, and say the same as when they are read whole."""

import random
import textwrap
from functools import cache

import pytest

from tests.text.reading import documents, raw, told
from tfwin_kb import english
from tfwin_kb.mapping import Attribute
from tfwin_kb.text import excerpts
from tfwin_kb.text.reader import Request, read_batch
from tfwin_kb.text.rules import all_rules

LEAD = (
    "Markets were calm on Monday after a quiet week of trading, in which little was bought and less was "
    "sold, and in which nobody expected any news at all."
)
FILLER = " ".join(["Prices rose a little in the morning and fell again later."] * 8)
SENTENCES = [
    "Mexican President Ana Ruiz spoke on Tuesday.",
    "Norvik Corp. Chief Executive Tom J. Lee said that sales in the U.S. fell.",
    '"It is over," said Sen. Eva Soto of Ohio.',
    "“We will go on,” said Jan Novak, the prime minister of Poland. “Nothing has changed.”",
    "Ida Berg took office as president of Peru in May 1999.",
    "Chile's finance minister, Leo Vidal, resigned. He had been ill.",
    FILLER,
    FILLER,
]


def article(*parts):
    return " ".join([LEAD, FILLER, *parts, FILLER])


@cache
def request(attributes):
    return Request.of(list(map(Attribute.load, attributes)))


def rows(*texts, attributes=()):
    tables = read_batch(request(tuple(attributes)), documents(*texts))
    return [row for table in tables for row in table.to_pylist()]


def placeless(found):
    return [{**row, "position": 0} for row in found]


def articles(seed):
    draw = random.Random(seed)
    texts = [article(*draw.choices(SENTENCES, k=6)) for _ in range(12)]
    return [textwrap.fill(each, 70) if draw.random() < 0.3 else each for each in texts]


@pytest.mark.parametrize("seed", range(3))
def test_excerpts_give_the_rows_of_whole_texts(seed, monkeypatch):
    found = rows(*articles(seed))
    monkeypatch.setattr(excerpts, "WHOLE_BYTES", 10**6)
    whole = rows(*articles(seed))
    assert placeless(found) == placeless(whole)
    assert sum(row["position"] for row in found) < sum(row["position"] for row in whole)


def test_no_example_of_a_rule_loses_an_office(monkeypatch):
    """A new rule may need a new cue."""
    texts = [article(example) for _, rule in all_rules() for example in rule.examples]

    def offices():
        found = (row for row in rows(*texts) if english.is_office(row["role"]))
        return {(row["document"], row["read_value"], row["role"], row["event"]) for row in found}

    found = offices()
    monkeypatch.setattr(excerpts, "WHOLE_BYTES", 10**6)
    assert offices() - found == set()


def test_a_documents_rows_do_not_depend_on_its_batch():
    ends_with_a_lawyer = f"{article(SENTENCES[0])} They met Tom Lee, a lawyer for Norvik Corp in town. "
    texts = [*articles(0), FILLER * 3, "", ends_with_a_lawyer, f"He is president. {article()}"]
    given = [{"id": f"d{number}", "text": text} for number, text in enumerate(texts)]
    together = sorted(rows(*given), key=lambda row: int(row["document"][1:]))
    assert together == [row for each in given for row in rows(each)]


def test_only_the_titles_that_are_sought_are_read_in_a_long_document():
    text = article(SENTENCES[0], FILLER, SENTENCES[1])
    assert {row["role"] for row in rows(text, attributes=["ceo"])} == {"chief executive"}
    assert {row["role"] for row in rows(text)} == {"chief executive", "president"}
    assert not rows(text, attributes=["mayor"])
    assert rows(SENTENCES[0], attributes=["mayor"])


@pytest.mark.parametrize(
    "ending",
    [
        "Ruiz resigned on Tuesday.",
        "Ruiz was ousted on Tuesday.",
        "The army ousted Ruiz on Tuesday.",
        "Crowds met after Ruiz's resignation on Tuesday.",
        "Ruiz's term ends on May 1.",
        "Ruiz has been in power since 1994.",
        "Ruiz met her aides. She resigned on Tuesday.",
    ],
)
def test_a_handover_is_read_far_from_its_title(ending):
    found = told(article(SENTENCES[0], FILLER, ending))
    assert found == told(f"{LEAD} {SENTENCES[0]} {ending}") != told(SENTENCES[0])


def test_a_pronoun_does_not_reach_across_what_is_left_out():
    between = "Tom Lee owns a farm. The farm is small."
    assert "resigns" not in told(article(SENTENCES[0], between, "He resigned on Tuesday."))


def test_a_surname_finds_its_name_in_a_sentence_without_a_title():
    text = article("The farm belongs to Ana Ruiz.", FILLER, "Ruiz became president of Mexico in 1994.")
    assert told(text).startswith("Ana Ruiz, president of Mexico")


def test_a_body_finds_its_full_name_and_ticker_in_a_sentence_without_a_title():
    text = article("Shares of Norvik Widgets Corp (NVK.N) fell.", FILLER, "So said Norvik CEO Tom Lee.")
    assert {row["read_alias"] for row in rows(text)} == {"NVK.N|Norvik Widgets Corp"}


def test_a_bare_title_takes_no_entity_from_across_what_is_left_out():
    title = "Chief Executive Tom Lee spoke."
    near, far = f"{LEAD} {title} {FILLER * 2}", article("Torva Inc rose.", title)
    assert told(f"Norvik Corp fell. {near}", "ceo") == "Tom Lee, chief executive of Norvik Corp"
    assert told(f"Norvik Corp fell. {far}", "ceo") == "Tom Lee, chief executive of ?"


def test_a_namesake_with_another_title_still_casts_doubt():
    text = article(SENTENCES[0], "Prime Minister Leo Ruiz came too.", FILLER, "Ruiz resigned on Tuesday.")
    assert "resigns" not in told(text)


def test_another_title_is_read_only_for_someone_in_a_handover():
    text = article(SENTENCES[0], FILLER, SENTENCES[1], FILLER, "{} resigned on Tuesday.")
    for name, is_read in (("Lee", True), ("Ruiz", False)):
        roles = {row["role"] for row in rows(text.format(name), attributes=["president"])}
        assert ("chief executive" in roles) == is_read


def test_a_short_excerpt_is_not_taken_for_a_short_item():
    news = "Mexican President Ana Ruiz resigns."
    assert "resigns" in told(news)
    assert "resigns" not in told(article(news))


@pytest.mark.parametrize(
    ("declared", "sentence"),
    [
        ({"seeds": ["$COUNTRY écuyer $PERSON"]}, "They met French écuyer Ana Ruiz."),
        ({"titles": ["abbot"]}, "They met Ana Ruiz, the abbot of Peru."),
        ({"seeds": ["$PERSON speaks for $COUNTRY"]}, "Ana Ruiz speaks for Peru."),
        ({"seeds": ["$PERSON , $COUNTRY"]}, "They met Ana Ruiz, Peru."),
        ({"value": "CITY", "seeds": ["$CITY is the heart of $COUNTRY"]}, "Lima is the heart of Peru."),
    ],
)
def test_an_attributes_own_words_are_found(declared, sentence):
    attribute = Attribute.from_dict({"name": "own", "entity": "COUNTRY", "value": "PERSON", **declared})
    assert {row["sentence"] for row in raw(article(sentence), attribute=attribute)} == {sentence}


def test_a_change_in_what_is_left_out_changes_the_fingerprint():
    texts = [article(SENTENCES[0], FILLER, each) for each in ("It rained.", "It snowed.", "IT  RAINED.")]
    rained, snowed, shouted = (rows(each)[0]["fingerprint"] for each in texts)
    assert rained == shouted != snowed
