import random
import re
from itertools import combinations

import pandas as pd
import pyshacl
import pytest
import rdflib
from rdflib.namespace import RDF, SH

from tests.support import CHILE, kb_of, run
from tfwin_kb import Attribute, KnowledgeBase
from tfwin_kb.rdf import parts, shacl, store
from tfwin_kb.rdf.vocabulary import PREFIXES, shortened
from tfwin_kb.resources import SHAPES
from tfwin_kb.time.dates import Date

START = 'pq:P580 "2000-01-01T00:00:00Z"^^xsd:dateTime ; pqv:P580 value:2000'
LATE_START = START.replace("2000", "2018")

# Each shape, with the first text that its test replaces in a sound graph and what it puts there.
BREAKS = {
    "Typed": ("a wikibase:Statement,", "a"),
    "Ranked": ("wikibase:NormalRank", "wikibase:BestRank"),
    "Attributed": ("tfwin:attribute <", "rdfs:seeAlso <"),
    "Sourced": ("prov:wasDerivedFrom", "rdfs:seeAlso"),
    "Confidence": ("tfwin:verdict ", "tfwin:confidence 1.5 ; tfwin:verdict "),
    "Verdict": ('"not_checked"', '"fine"'),
    "Connected": ("    ps:P39 ", "    ps:P54 "),
    "TimeValue": ("pqv:P582 value:2006", "pqv:P582 value:1066"),
    "TimeValue: time": (
        'wikibase:timeValue "2000-01-01T00:00:00Z"^^xsd:dateTime',
        'wikibase:timeValue "2000"',
    ),
    "TimeValue: precision": ("wikibase:timePrecision 9", "wikibase:timePrecision 99"),
    "TimeValue: calendar": (
        "wikibase:timeCalendarModel wd:Q1985727",
        'wikibase:timeCalendarModel "Gregorian"',
    ),
    "FullValue": ("pqv:P580 value:2000", "pqv:P580 value:2006"),
    "OneStartOneEnd": (START, f"{START} ; {START.replace('2000', '2006')}"),
    "StartBeforeEnd": (START, LATE_START),
    "WithinRange": (START, f"{START} ; {LATE_START.replace('P580', 'P1319')}"),
    "SureSpan": ('tfwin:heldFrom "2000', 'tfwin:heldFrom "2020'),
    "SureWithinTerm": ("tfwin:heldUntilValue value:2006", "tfwin:heldUntilValue value:2018"),
    "Basis": ('tfwin:endBasis "imported"', 'tfwin:endBasis "guessed"'),
}


@pytest.fixture(scope="module")
def sound():
    return kb_of(CHILE).export("turtle")


def shapes():
    return rdflib.Graph().parse(data="".join(path.read_text("utf-8") for path in SHAPES.glob("*.ttl")))


def broken_shapes(report):
    return {violation.shape for violation in report.violations}


def checked(turtle):
    return shacl.check(store.in_memory(turtle.encode()))


def test_a_sound_graph_passes(sound):
    report = checked(sound)
    assert report.conforms
    assert str(report) == "Checked 4 statements: no violations."


@pytest.mark.parametrize("shape", BREAKS)
def test_each_shape_can_be_broken(sound, shape):
    name, _, part = shape.partition(": ")
    violations = checked(sound.replace(*BREAKS[shape], 1)).violations
    assert any(each.shape == name and part in each.message for each in violations)


def test_pyshacl_finds_the_same_with_these_shapes():
    rows = [*CHILE, ("chile", "ana_alba", "2001", "2003"), ("peru", "ana_alba", "1990", "1992")]
    turtle = kb_of(rows).export("turtle")
    for shape in ("Ranked", "Verdict", "TimeValue: calendar", "Basis", "SureSpan"):
        turtle = turtle.replace(*BREAKS[shape], 1)
    graph = store.in_memory(turtle.encode())
    _, results, _ = pyshacl.validate(graph, shacl_graph=shapes(), inplace=True)
    theirs = {
        (shape.partition("#")[2], str(results.value(result, SH.value)))
        for result, shape in results.subject_objects(SH.sourceShape)
    }
    assert theirs == {(each.shape, each.node) for each in checked(turtle).violations}
    assert {"OneAtATime", "Ranked", "TimeValue"} < {shape for shape, _ in theirs}


def test_checking_part_by_part_finds_what_checking_the_whole_does(monkeypatch):
    monkeypatch.setattr(parts, "_STATEMENTS", 2)
    abroad = [("peru", "ricardo_lagos", "2001", "2003"), ("fiji", "ana_alba", "1990", "1995")]
    clashing = [
        ("fiji", "luis_soto", "1991", "1992"),
        ("oman", "eva_rey", "1990", ""),
        ("togo", "ida_paz", "", ""),
    ]
    kb = kb_of(CHILE + abroad + clashing)
    assert len(list(parts.parts(kb.snapshot().turtle()))) > 3
    assert kb.check() == checked(kb.export("turtle"))
    assert kb.check().statements == 9 and len(kb.check().violations) >= 2


def test_the_parts_leave_out_nothing_that_a_shape_reads():
    turtle = KnowledgeBase.demo().snapshot().turtle()
    kept = {quad for part in parts.parts(turtle) for quad in store.in_memory(b"\n".join(part))}
    left_out = [quad for quad in store.in_memory(turtle) if quad not in kept]
    names = {
        shortened((quad.object if quad.predicate.value == str(RDF.type) else quad.predicate).value, PREFIXES)
        for quad in left_out
    }
    read = set(re.findall(r"\w+:\w+", " ".join(map(str, shapes().objects(None, SH.select)))))
    assert "wikibase:BestRank" in names and "tfwin:attribute" in read
    assert not names & read


def test_every_shape_has_a_test():
    names = {node.partition("#")[2] for node in shapes().subjects(RDF.type, SH.NodeShape)}
    assert names == {*(name.partition(":")[0] for name in BREAKS), "OneEver", "OneAtATime"}


def test_a_statement_that_lost_its_type_and_ends_before_it_starts(sound, tmp_path):
    (path := tmp_path / "broken.ttl").write_text(
        sound.replace(*BREAKS["Typed"], 1).replace(START, LATE_START)
    )
    output = run("check", path, exit_code=1).stdout
    assert "“Ricardo Lagos, President of Chile, 2018 to 2006” ends before it starts." in output
    assert "is not typed as a wikibase:Statement" in output and "Checked 4 statements" in output


def test_no_statements_is_no_pass(tmp_path):
    (path := tmp_path / "empty.ttl").write_text("<urn:a> <urn:b> <urn:c> .")
    assert "Checked 0 statements" in run("check", path, exit_code=1).stdout


def test_a_named_graph_is_checked_and_bad_syntax_is_named(tmp_path):
    kb_of(CHILE).export(path=tmp_path / "kb.trig")
    assert "Checked 4 statements" in run("check", tmp_path / "kb.trig").stdout
    (path := tmp_path / "bad.ttl").write_text("\n\nnot turtle")
    assert "bad.ttl, line 3: not valid Turtle" in run("check", path, exit_code=1).stderr


def test_dates_before_the_common_era_and_unknown_ends_are_read(sound):
    ancient = sound.replace('"2000-01-01T', '"-0043-01-01T')
    assert checked(ancient.replace('pq:P582 "2018-01-01T00:00:00Z"^^xsd:dateTime', "pq:P582 []")).conforms


@pytest.mark.parametrize("subject", ["entity", "value"])
@pytest.mark.parametrize(
    ("invariant", "second", "shape"),
    [
        ("one_value_ever", ("a", "y", "2010", "2012"), "OneEver"),
        ("one_value_ever", ("b", "x", "2000", "2006"), None),
        ("one_entity_ever", ("b", "x", "2010", "2012"), "OneEver"),
        ("one_entity_ever", ("a", "y", "2000", "2006"), None),
        ("one_value_at_a_time", ("a", "y", "2003", "2003"), "OneAtATime"),
        ("one_value_at_a_time", ("a", "y", "2006-05", "2006"), None),
        ("one_value_at_a_time", ("a", "y", "2000", "2000-09-03"), None),
        ("one_entity_at_a_time", ("b", "x", "2005", ""), "OneAtATime"),
        ("one_entity_at_a_time", ("a", "y", "2003", "2009"), None),
    ],
)
def test_invariants_in_both_directions(subject, invariant, second, shape):
    declared = {"name": "link", "entity": "TEAM", "value": "PERSON", "seeds": ["$TEAM $PERSON"]}
    attribute = Attribute.from_dict(
        declared | {"invariants": [invariant], "wikidata": {"property": "P1", "subject": subject}}
    )
    assert broken_shapes(kb_of([("a", "x", "2000", "2006"), second], attribute).check()) == {shape} - {None}


def test_an_overlap_names_both_terms():
    [violation] = (
        kb_of([("peru", "x", "2000", "2006-11"), ("peru", "y", "2006-05-01", "2009")]).check().violations
    )
    assert violation.message == (
        "“Y, President of Peru, 2006-05-01 to 2009” breaks the rule of one at a time: "
        "it overlaps “X, President of Peru, 2000 to 2006-11”."
    )


def test_a_knowledge_base_whose_graph_was_edited_is_checked_as_it_is(sound):
    kb = kb_of(CHILE)
    (kb.path / "graph.ttl").write_text(sound.replace(*BREAKS["Typed"], 1), "utf-8")
    assert broken_shapes(kb.check()) == {"Typed"}


def two_holders(**second):
    """Two terms of one office with no stated dates, whose sure spans overlap."""
    terms = pd.DataFrame(
        {
            "entity": "Peru",
            "value": ["Ana Alba", "Luis Soto"],
            "start": "",
            "end": "",
            "held_from": ["2001-02-03", "2003-05"],
            "held_until": ["2004", "2006"],
            **{name: [False, given] for name, given in second.items()},
        }
    )
    return broken_shapes(KnowledgeBase.build(terms, "president").check())


def test_sure_spans_may_overlap_only_for_acting_and_joint_holders():
    assert two_holders() == {"OneAtATime"}
    assert two_holders(acting=True) == two_holders(joint=True) == set()


DATES = "1899 1999 1999-12-31 2000 2000-01 2000-01-01 2000-01-20 2000-02 2000-02-29 2001 2009-06 2012"


def test_looking_terms_up_by_period_finds_what_comparing_every_pair_does():
    chance, dates = random.Random(0), list(map(Date.from_iso, DATES.split()))
    rows, clashing = [], set()
    for office in range(150):
        spans = [sorted(chance.choices(dates, k=2)) for _ in range(chance.randint(2, 3))]
        rows += [
            (f"land{office}", f"holder{office}{'x' * 3 * n}", *map(str, span)) for n, span in enumerate(spans)
        ]
        ran = [(min(map(Date.last_day, span)), max(map(Date.first_day, span))) for span in spans]
        if any(a[0] < b[1] and b[0] < a[1] for a, b in combinations(ran, 2)):
            clashing.add(f"land{office}")
    kb = kb_of(rows)
    report, offices = kb.check(), kb.terms.set_index("term")["entity"]
    assert broken_shapes(report) == {"OneAtATime"} and 20 < len(clashing) < 130
    assert {offices[each.node.rpartition("/")[2]] for each in report.violations} == clashing
