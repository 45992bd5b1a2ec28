import gzip
import json
from dataclasses import replace

import pandas as pd
import pytest

from tests.support import CHILE
from tests.wikidata.quickstatements import RUNNERS, Statement, carry_out
from tests.wikidata.reference import UNKNOWN
from tfwin_kb import Attribute, tables
from tfwin_kb.wikidata import edits
from tfwin_kb.wikidata.tables import JUDGED

BACHELET = ("chile", "michelle_bachelet", "2006", "2010")


def year(number):
    return f"+{number}-00-00T00:00:00Z/9"


def commands(kb):
    return [line.split("\t") for line in kb.export("quickstatements").splitlines()]


def run_everywhere(text, statements=()):
    """The statements after a batch, which both of QuickStatements' runners must agree on."""
    in_browser, in_background = (carry_out(text, statements, runner) for runner in RUNNERS)
    assert in_browser == in_background
    return in_browser


def test_of_two_new_terms_of_one_value_only_the_json_has_both(wikidata, chile, caplog):
    kb = wikidata.check(CHILE)
    (added,) = run_everywhere(kb.export("quickstatements"))
    assert added.claim == (chile.bachelet, "P39", chile.office)
    assert added.qualifiers == [("P580", year(2006)), ("P582", year(2010))]
    assert "Left out 1 term that QuickStatements would mix" in caplog.text
    exported = json.loads(kb.export("wikibase-json"))
    assert list(exported["entities"]) == [chile.bachelet] and exported["additions"] == []
    assert len(exported["entities"][chile.bachelet]["claims"]["P39"]) == 2


@pytest.mark.parametrize("rank", ["Normal", "Deprecated"])
def test_a_second_term_never_lands_on_the_one_that_wikidata_has(wikidata, chile, rank):
    wikidata.state(chile.bachelet, "P39", chile.office, "2006", "2010", rank)
    kb = wikidata.check(CHILE)
    first = Statement((chile.bachelet, "P39", chile.office), [("P580", year(2006)), ("P582", year(2010))])
    assert run_everywhere(kb.export("quickstatements"), [first]) == [first]
    (claim,) = json.loads(kb.export("wikibase-json"))["entities"][chile.bachelet]["claims"]["P39"]
    assert claim["qualifiers"]["P580"][0]["datavalue"]["value"]["time"].startswith("+2014")
    # The runners do differ on the line that would force it.
    forced = "\t".join([chile.bachelet, "!P39", chile.office, "P580", year(2014)])
    assert len({str(carry_out(forced, [first], runner)) for runner in RUNNERS}) == 2


def test_a_second_term_beside_one_that_only_a_copy_records_is_a_plain_line(wikidata, chile):
    wikidata.state(chile.country, "P35", chile.bachelet, "2006", "2010")
    assert [line[1:5] for line in wikidata.findings(CHILE).commands()] == [
        ["P39", chile.office, "P580", year(2014)]
    ]


def test_each_source_of_the_demo_is_a_reference_of_its_own_however_often_the_file_runs(demo_kb):
    text, exported = demo_kb.export("quickstatements"), json.loads(demo_kb.export("wikibase-json"))
    claims = [
        claim for item in exported["entities"].values() for each in item["claims"].values() for claim in each
    ]
    expected = sorted(len(claim["references"]) for claim in (*claims, *exported["additions"]))
    statements = run_everywhere(text)
    assert sorted(len(each.references) for each in statements) == expected and max(expected) > 1
    assert all(len(dict(parts)) == len(parts) for each in statements for parts in each.references)
    assert run_everywhere(text, statements) == statements


@pytest.mark.parametrize(
    "dates", [("-0044", "-0040"), ("1500-03-01", "1510"), ("1570", "1590"), ("2020", "2999")]
)
def test_a_date_of_doubtful_calendar_or_in_the_future_gives_no_edit(wikidata, chile, dates):
    kb = wikidata.check([(*BACHELET[:2], *dates)])
    assert list(kb.terms["verdict"]) == ["new"]
    assert commands(kb) == [] and json.loads(kb.export("wikibase-json"))["entities"] == {}


def test_a_stand_in_is_proposed_as_acting(wikidata, chile):
    found = wikidata.findings([(*BACHELET[:2], "2003-05", "2003-07")], acting=True)
    assert list(found.terms["verdict"]) == ["new"]
    assert found.commands()[0][-2:] == ["P5102", "Q4676846"]


@pytest.mark.parametrize(("employed", "lines"), [(False, 0), (True, 1)])
def test_a_namesake_with_another_career_gets_no_edit(wikidata, employed, lines):
    company = wikidata.item("Acme", "Q4830453")
    wikidata.item("Jane Porter", P106="Q937857", P108=company if employed else "Q1")
    found = wikidata.findings([("Acme", "Jane Porter", "2006", "2010")], "ceo")
    assert list(found.terms["verdict"]) == ["new"] and len(found.commands()) == lines


@pytest.mark.parametrize(
    ("theirs", "added"),
    [(("", ""), ["P580", "P582"]), (("2006-03-11", ""), ["P582"]), (("", "2010"), ["P580"])],
)
def test_missing_dates_go_to_the_statement_that_lacks_them(wikidata, chile, theirs, added):
    statement = wikidata.state(chile.bachelet, "P39", chile.office, *theirs)
    kb = wikidata.check([BACHELET])
    (line,) = commands(kb)
    assert line[:3] == [chile.bachelet, "P39", chile.office] and line[3::2] == added
    exported = json.loads(kb.export("wikibase-json"))
    assert exported["entities"] == {}
    assert [(each["claim"], list(each["qualifiers"])) for each in exported["additions"]] == [
        (statement, added)
    ]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ([("", "")], [("2006", "2010"), ("2014", "2018")]),
        ([("", ""), ("2014", "2018")], [("2006", "2010")]),
        ([("", ""), ("", "")], [("2006", "2010")]),
        ([("2006", ""), ("1990", "1991", "Deprecated")], [("2006", "2010")]),
        ([("2006", "2010", "Deprecated")], [("2006", "2010")]),
        ([("2006", UNKNOWN)], [("2006", "2010")]),
        ([("2014", "", "Preferred")], [("2014", "2016")]),
        ([("2006", "2007")], [("2008", "2010")]),
        ([], [("2006", "2010"), ("2007", "2009")]),
        ([], [("2001", "2004")]),
    ],
)
def test_nothing_that_could_duplicate_merge_or_contradict(wikidata, chile, theirs, ours):
    for term in theirs:
        wikidata.state(chile.bachelet, "P39", chile.office, *term)
    assert wikidata.findings([(*BACHELET[:2], *span) for span in ours]).commands() == []


def test_dates_that_a_copy_has_are_not_proposed(wikidata, chile):
    wikidata.state(chile.bachelet, "P39", chile.office)
    wikidata.state(chile.country, "P35", chile.bachelet, "2006-03-11", "2010-03-11")
    assert wikidata.findings([BACHELET]).commands() == []


def test_two_spellings_give_one_line_and_two_rivals_none(wikidata, chile):
    assert len(wikidata.findings([BACHELET, ("Chile", "Michelle Bachelet", "2006", "2010")]).commands()) == 1
    wikidata.item("Soledad Alvear")
    assert wikidata.findings([BACHELET, ("chile", "soledad_alvear", "2007", "2009")]).commands() == []


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"confidence": 0.89}, []),
        ({"confidence": 0.9}, [["P580", year(2006), "P582", year(2010)]]),
        ({"end": "", "end_earliest": "2009"}, [["P580", year(2006)]]),
        ({"start_earliest": "2006", "start_latest": "2007"}, [["P582", year(2010)]]),
        (
            {"start": "", "end": "", "held_from": "2007-01-05", "held_until": "2009-02-01", "ended": True},
            [[]],
        ),
        (
            {"start_basis": "reported", "start_earliest": "2006-03", "start_latest": "2007-01-05", "end": ""},
            [["P580", year(2006)]],
        ),
        (
            {"start": "2006-04-02", "start_earliest": "2006-04", "start_latest": "2006-06", "end": ""},
            [["P580", year(2006)]],
        ),
    ],
)
def test_no_guess_is_stated_as_fact(wikidata, chile, columns, expected):
    assert [line[3:] for line in wikidata.findings([BACHELET], **columns).commands()] == expected


def test_the_year_in_which_a_list_of_facts_stops_is_no_end(wikidata):
    names = {"Peru": "Alan Garcia", "Mali": "Amadou Toure", "Fiji": "Epeli Nailatikau"}
    for country, holder in names.items():
        wikidata.republic(country), wikidata.item(holder)
    lines = wikidata.findings([(*pair, "2009", "2011") for pair in names.items()]).commands()
    assert [line[3:] for line in lines] == [["P580", year(2009)]] * 3


def test_facts_that_wikidata_mostly_disagrees_with_propose_nothing(wikidata, chile):
    wrong = [
        ("chile", "sebastian_pinera", f"2001-{month:02d}", end)
        for month in range(1, 11)
        for end in ("2003", "2004")
    ]
    assert len(wikidata.findings([BACHELET, *wrong[:5]]).commands()) == 1
    assert wikidata.findings([BACHELET, *wrong]).commands() == []


@pytest.fixture
def cited(wikidata, chile):
    """The arguments of the edit formats, for one new term with three references."""
    kb = wikidata.check([BACHELET])
    references = [
        {
            "url": "https://example.org/a b|c",
            "title": 'The "vote"\t||Q1|P31',
            "published": "2006-03-11",
            "sentence": "One\nline /* x */",
        },
        {"url": "javascript:alert(1)", "title": "Untitled", "published": "", "sentence": "y" * 2000},
        {"url": "", "title": "", "published": "2007", "sentence": "From a source that nobody could find."},
    ]
    references = pd.DataFrame(references).assign(term=kb.terms["term"][0], gives_start=True, gives_end=True)
    references = tables.conform(references, tables.REFERENCES)
    return (
        kb.terms.assign(confidence=0.95),
        references,
        kb.wikidata_terms,
        list(kb.attributes.values()),
        kb.snapshot().table("verdicts"),
    )


def test_an_inferred_date_that_no_cited_sentence_gives_is_left_out(cited):
    terms, references, *rest = cited
    line = edits.quickstatements(terms, references.assign(gives_end=False), *rest)
    assert "P580" in line and "P582" not in line


def test_a_date_for_wikidatas_own_statement_cites_only_the_sentences_that_give_it(wikidata, chile):
    wikidata.state(chile.bachelet, "P39", chile.office, "2006", "")
    kb = wikidata.check([BACHELET])
    pages = pd.DataFrame({"url": ["https://example.org/visit", "https://example.org/farewell"]})
    references = tables.conform(
        pages.assign(term=kb.terms["term"][0], gives_end=[False, True]), tables.REFERENCES
    )
    rest = kb.wikidata_terms, list(kb.attributes.values()), kb.snapshot().table("verdicts")
    [line] = edits.quickstatements(kb.terms.assign(confidence=0.95), references, *rest).splitlines()
    assert "P582" in line and "farewell" in line and "visit" not in line


def test_references_keep_their_text_in_their_cells(cited):
    line, further = edits.quickstatements(*cited).splitlines()
    assert line.split("\t")[7:] == [
        *("S854", '"https://example.org/a%20b%7Cc"', "S1476", 'en:"The “vote” ¦¦Q1¦P31"'),
        *("S577", "+2006-03-11T00:00:00Z/11", "S1683", 'en:"One line /∗ x */"'),
    ]
    assert further.split("\t")[3:] == ["S1476", 'en:"Untitled"', "S1683", f'en:"{"y" * 1499}…"']


def test_a_verdict_of_format_1_is_too_little_for_an_edit(cited, caplog):
    caplog.set_level("INFO")
    assert edits.quickstatements(*cited[:-1], cited[-1][[*JUDGED, "verdict", "verdict_note"]]) == ""
    assert "validate again" in caplog.text


def test_the_json_has_the_shape_of_wikidatas_own(cited, shared):
    def shape(part):
        if isinstance(part, dict):
            return {key: shape(value) for key, value in part.items() if key != "hash"}
        return type(part)

    def snaks(claim):
        groups = [claim.get("qualifiers", {}), *(each["snaks"] for each in claim.get("references", []))]
        return [claim["mainsnak"], *(snak for group in groups for each in group.values() for snak in each)]

    def claims(document):
        return [
            claim
            for item in document["entities"].values()
            for each in item["claims"].values()
            for claim in each
        ]

    real = json.loads(gzip.decompress((shared / "data/wikidata/samples/Q7747.json.gz").read_bytes()))
    real_shapes = {
        snak["datatype"]: shape(snak)
        for claim in claims(real)
        for snak in snaks(claim)
        if "datavalue" in snak
    }
    (ours,) = claims(json.loads(edits.wikibase_json(*cited)))
    assert {snak["datatype"] for snak in snaks(ours)} == {"wikibase-item", "time", "url", "monolingualtext"}
    assert all(shape(snak) == real_shapes[snak["datatype"]] for snak in snaks(ours))
    assert any(set(ours) == set(claim) - {"id"} for claim in claims(real))


@pytest.mark.parametrize(
    ("invariants", "lines"), [((), 2), (("one_value_at_a_time",), 0), (("one_value_ever",), 0)]
)
def test_overlapping_holders_are_proposed_only_where_both_can_be_right(wikidata, invariants, lines):
    wikidata.republic("Chile")
    wikidata.item("Ann Lee")
    wikidata.item("Bo Chen")
    rows = [("chile", "ann_lee", "2000", "2008"), ("chile", "bo_chen", "2002", "2010")]
    attribute = replace(Attribute.load("president"), invariants=invariants)
    assert len(wikidata.findings(rows, attribute).commands()) == lines
