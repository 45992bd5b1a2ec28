import json
import subprocess
import sys

import pandas as pd
import pytest

from tests.questions.wordings import plain
from tests.support import CHILE, kb_of, run
from tfwin_kb import Attribute, KnowledgeBase, QuestionError
from tfwin_kb.limits import QUESTION_CHARACTERS
from tfwin_kb.questions import Answer, examples


def test_two_terms_of_one_holder_give_no_answer_between_them():
    kb = kb_of([row for row in CHILE if "bachelet" in row[1]])
    assert plain(kb, "Who was president of Chile in 2012?") == "silent"
    assert plain(kb, "When was Bachelet president?") == "2006 to 2010 | 2014 to 2018"
    assert plain(kb, "How many presidents has Chile had?") == "1"


def test_a_day_in_a_boundary_year_includes_the_holder_and_says_so(world):
    answer = world.ask("Who was president of Mexico on 2006-06-01?")
    assert [each["boundary"] for each in answer.answers] == [True, True]
    assert "boundary" in answer.text
    assert not world.ask("Who was president of Mexico on 2005-06-01?").answers[0]["boundary"]


@pytest.fixture(scope="module")
def uncertain():
    columns = ["entity", "value", "start", "end", "end_earliest", "end_latest", "confidence"]
    rows = [
        ("peru", "ana_alba", "1990", "1995", "1994", "1997", "0.9"),
        ("peru", "bo_berg", "1995", "", "2003", "", "0.8"),
        ("chad", "cy_cruz", "1900", "", "", "", ""),
        ("chad", "di_dahl", "2000", "2020", "", "", ""),
        ("fiji", "ed_eng", "2010", "", "", "", ""),
    ]
    return KnowledgeBase.build(pd.DataFrame(rows, columns=columns), "president")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who was president of Peru in 2003?", "Bo Berg"),
        ("Who was president of Peru in 2004?", "Bo Berg"),
        ("Was Berg president in 2990?", "silent"),
        ("Is Berg still president?", "silent"),
        ("When did Berg leave office?", "silent"),
        ("How long was Berg president?", "at least 8 years"),
        ("Did Alba leave office in 1997?", "no"),
        ("Did Alba leave office in 1994?", "silent"),
        ("Did Alba leave office in 1998?", "no"),
        ("Was Alba president in 1998?", "no"),
        ("Who was president of Chad in 1960?", "silent"),
        ("Who was president of Fiji in 2015?", "Ed Eng"),
        ("Who was president of Fiji in 2990?", "silent"),
        ("Who was the shortest-serving president of Chad?", "Di Dahl"),
    ],
)
def test_open_and_uncertain_ends_count_only_as_far_as_they_are_known(uncertain, question, expected):
    assert plain(uncertain, question) == expected


def test_what_is_presumed_or_out_of_date_is_said(uncertain):
    presumed = uncertain.ask("Who was president of Fiji in 2015?")
    assert presumed.answers[0]["presumed"] and "presumes" in presumed.text
    assert uncertain.ask("Was Berg president in 2004?").text.startswith("Probably yes")
    assert not uncertain.ask("Who was president of Peru in 2003?").answers[0]["presumed"]
    assert "does not say what holds today" in uncertain.ask("Who is president of Peru now?").text


def test_gaps_and_undated_terms_are_said(world):
    answer = world.ask("Who succeeded Shagari?")
    assert "gap from 1983 to 1999" in answer.text
    assert "Goodluck Jonathan" in " ".join(world.ask("Who was president of Nigeria in 2003?").notes)
    assert "gap" not in world.ask("Who succeeded Zedillo?").text


def test_a_mandate_within_a_tenure_is_counted_once():
    kb = kb_of(
        [("peru", "ana_alba", *years) for years in (("1990", "2000"), ("1990", "1995"), ("2005", "2006"))]
    )
    assert plain(kb, "How long was Alba president?") == "11 years"
    assert plain(kb, "How many times did Alba serve?") == "2"


def test_a_graph_of_one_entity_needs_no_word_on_which():
    assert plain(kb_of(CHILE), "Who was the first president?") == "Ricardo Lagos"
    assert plain(kb_of(CHILE), "Who was president in 2012?") == "Sebastián Piñera"


def test_answers_from_text_quote_their_sentences(demo_kb):
    term = demo_kb.terms.sort_values("confidence").iloc[-1]
    noun = demo_kb.attributes[term["attribute"]].noun
    answer = demo_kb.ask(f"When was {term['value_label']} {noun} of {term['entity_label']}?")
    (found,) = [each for each in answer.answers if each["statement"].endswith(term["term"])]
    assert found["confidence"] == pytest.approx(term["confidence"], abs=1e-4)
    cited = demo_kb.references
    assert {each["sentence"] for each in found["evidence"]} == set(
        cited["sentence"][cited["term"] == term["term"]]
    )
    assert found["evidence"][0]["sentence"] in str(answer)


@pytest.mark.parametrize("label", ['Eve "}} </script>', "Eve \\u000A} DROP ALL", "Eve\x1b[2J {0}"])
def test_a_hostile_label_stays_text(label):
    kb = kb_of([("peru", f"{label} Zorn", "1990", "1995"), ("peru", "bo_berg", "1995", "2000")])
    answer = kb.ask("Who succeeded Zorn?")
    assert [each["answer"] for each in answer.answers] == ["Bo Berg"]
    assert "\x1b" not in str(answer) and "\\" not in answer.sparql


def test_a_refusal_gives_examples_that_the_graph_answers(world):
    snapshot = world.snapshot()
    offered = examples(snapshot)
    with pytest.raises(QuestionError) as refusal:
        world.ask("Who was vice president of Mexico?")
    assert len(offered) > 3 and all(question in str(refusal.value) for question in offered)
    assert not {plain(world, question) for question in offered} & {"refused", "silent"}


def test_a_question_past_the_limit_is_refused(world):
    question = "Who succeeded Fox?".ljust(QUESTION_CHARACTERS)
    assert plain(world, question) == "Felipe Calderón"
    with pytest.raises(QuestionError, match=f"the limit is {QUESTION_CHARACTERS}"):
        world.ask(question + " ")


def test_the_command_prints_the_answer_and_its_query(world):
    shown = run("ask", world.path, "who", "succeeded", "fox").stdout
    assert "Felipe Calderón" in shown and "SELECT" in shown
    printed = json.loads(run("ask", world.path, "Who succeeded Fox?", "--json").stdout)
    assert printed["answers"][0]["answer"] == "Felipe Calderón"
    assert "Felipe Calderón" in run("query", world.path, printed["sparql"]).stdout
    assert run("ask", world.path, "Who was not president?", "--json", exit_code=1).stdout == ""


def test_asking_imports_nothing_heavy(world):
    world.ask("Who succeeded Fox?")  # a knowledge base without a folder of its own has no index until then
    program = (
        "import sys, tfwin_kb.cli.ask, tfwin_kb\n"
        "tfwin_kb.KnowledgeBase.open(sys.argv[1]).ask('When was Sarkosy president?')\n"
        "print({'pandas', 'numpy', 'rdflib', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, world.path], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("start", "end", "length"),
    [
        ("1990-07-17", "1990-07-30", "less than a month"),
        ("1990", "1990", "less than a year"),
        ("1990-11", "1993-09-20", "2 years and 10 months"),
        ("1990-11-30", "1993", "3 years"),
    ],
)
def test_a_length_is_as_precise_as_its_coarser_date(start, end, length):
    assert plain(kb_of([("peru", "ana_alba", start, end)]), "How long was Alba president?") == length


def test_one_value_ever_is_not_taken_for_many_at_once():
    declared = {"name": "founder", "entity": "ORGANIZATION", "value": "PERSON"}
    declared |= {"seeds": ["$ORGANIZATION founder $PERSON"], "invariants": ["one_value_ever"]}
    kb = kb_of([("acme", "ann_lee", "2000", "2005")], Attribute.from_dict(declared))
    assert "was founder of Acme" in kb.ask("When was Ann Lee founder of Acme?").text
    assert plain(kb, "Who succeeded Ann Lee?") == "silent"


def test_a_term_that_began_before_its_evidence():
    columns = ["entity", "value", "start", "end", "start_earliest", "start_latest", "first_year"]
    rows = [
        ("peru", "ana_alba", "", "1995", "", "1990", "1986"),
        ("peru", "bo_berg", "1995", "2003", "1994", "1998", ""),
    ]
    kb = KnowledgeBase.build(pd.DataFrame(rows, columns=columns), "president")
    assert (
        plain(kb, "Who was president of Peru in 1992?") == plain(kb, "Who came before Bo Berg?") == "Ana Alba"
    )
    estimated = kb.ask("Who was president of Peru in 1987?")
    assert estimated.certainty == "probable" and "estimated to start in 1986" in estimated.text
    assert plain(kb, "Was Alba president in 1980?") == plain(kb, "When did Alba take office?") == "silent"
    assert "at least 5 years (an estimated" in kb.ask("How long was Alba president?").text
    assert "an estimate, in the range 1994 to 1998" in kb.ask("When did Berg take office?").text
    assert kb.export("tfwin").startswith("peru\t1986\t1994\tana_alba\n")
    assert kb.check().conforms and "1990 or earlier" in str(kb.timeline("peru"))


def test_json_is_written_as_the_standard_library_writes_it():
    evidence = [{"sentence": 'Łódź “x” \x1b\x7f\x9b \u202e 🙂 \\ "', "count": 1, "url": None}]
    answer = Answer("¿Quién?", "", [{"confidence": 0.95, "evidence": evidence, "terms": []}], [], "", "sure")
    assert answer.to_json() == json.dumps(answer.to_dict(), indent=2)
