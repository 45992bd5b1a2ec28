import datetime
import io
import json

import numpy as np
import pandas as pd
import pytest

from tfwin_kb import spreadsheet, tables
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import ReadOptions, gather, read_facts

HEADER = "entity,value,start,end\n"


def test_tfwin_columns_keep_years_and_spelling(saved):
    facts = read_facts(saved("mexico\t2000\t2005\tvicente_fox\nchile\t2006\t\tMichelle Bachelet\n"))
    expected = {
        "entity": ["mexico", "chile"],
        "value": ["vicente_fox", "Michelle Bachelet"],
        "start": ["2000", "2006"],
        "end": ["2005", ""],
    }
    pd.testing.assert_frame_equal(facts, tables.conform(pd.DataFrame(expected), tables.TERMS))


@pytest.mark.parametrize("years", ["0\t0", "\t", "NA\t-"])
def test_a_fact_may_have_no_time(saved, terms, years):
    assert terms(saved(f"chile\t2006\t2009\tbachelet\nfrance\t{years}\tparis\n"))[1] == (
        "france",
        "paris",
        "",
        "",
    )


@pytest.mark.parametrize(
    "header",
    [
        "Country,President,From,To",
        "team_name,PLAYER,startYear,endYear",
        " subject , object , Start date , until",
    ],
)
def test_usual_column_names(saved, terms, header):
    assert terms(saved(f"{header}\nA,B,2000,2006\n")) == [("A", "B", "2000", "2006")]


@pytest.mark.parametrize(
    "name", ["NA", "null", "None", "nan", "007", "1e5", "true", "#1", "O'Neil", "St. J."]
)
def test_names_stay_text(saved, terms, name):
    expected = [(name, name, "2000", "2001")]
    assert terms(saved(f"{HEADER}{name},{name},2000,2001\n")) == expected
    assert terms(saved(f"{name}\t2000\t2001\t{name}\n")) == expected


def test_a_defused_name_is_restored_in_tfwins_columns(saved, terms):
    assert terms(saved("'=a\t2000\t2001\t'b\n")) == [("=a", "'b", "2000", "2001")]


def test_invisible_differences_do_not_split_a_holder(saved, terms):
    found = terms(saved(f"{HEADER}A,Franc\u0327ois H,2000,\nA,François\xa0H,2001,\nA, François H ,2002,\n"))
    assert [value for _, value, _, _ in found] == ["François H"] * 3


def test_overlapping_and_repeated_terms_all_survive(saved, terms):
    rows = [("club", "p", "2003", "2009"), ("nation", "p", "2004", "2012"), ("club", "p", "2014", "2018")]
    assert terms(saved(HEADER + "".join(",".join(row) + "\n" for row in rows))) == rows


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,b,20080,2009,", "'20080' is not a year"),
        ("a,b,98,2009,", "'98' is not a year"),
        ("a,b,2009,2008,", "the end, 2008, is before the start, 2009"),
        ("a,b,2009-05-02,2009-05-01,", "before the start"),
        ("a,b,present,,", "'present' is not a year"),
        ("a,b,2009,2010,1.2", "confidence is '1.2'"),
        ("a,b,2009,2010,-0.1", "confidence is '-0.1'"),
        ("a,b,2009,2010,high", "confidence is 'high'"),
        (",b,2009,2010,", "entity is missing"),
        ("a;b;2009;2010", "value is missing"),
    ],
)
def test_a_fault_is_named_by_file_and_line(saved, refusal, row, cause):
    path = saved(f"entity,value,start,end,confidence\na,b,2000,2001,1\n\n{row}\n")
    error = refusal(path)
    assert (error.source, error.line) == (str(path), 4)
    assert cause in error.cause


def test_a_faulty_first_row_is_not_taken_for_a_title(saved, refusal):
    assert refusal(saved("mexico\t2OOO\t2OO5\tfox\nchile\t2006\t2009\tbachelet\n")).line == 1


def test_ends_are_compared_at_the_coarser_precision(saved, terms):
    found = terms(saved(f"{HEADER}a,b,2006-05-01,2006\na,b,-0044,-0043-03\na,b,2006,Incumbent\n"))
    assert [term[2:] for term in found] == [("2006-05-01", "2006"), ("-0044", "-0043-03"), ("2006", "")]


def test_confidence_spellings(saved):
    path = saved("entity;value;start;confidence\na;b;2000;0,75\na;b;2000;90 %\na;b;2000;1E-02\na;b;2000;\n")
    np.testing.assert_array_equal(read_facts(path)["confidence"], [0.75, 0.9, 0.01, np.nan])


def test_dates_under_an_unknown_name_are_not_lost(saved, refusal, terms):
    assert "'departed' holds dates" in refusal(saved("entity,value,start,departed\na,b,2000,2006\n")).cause
    assert terms(saved("entity,value,note\nfrance,paris,large\n")) == [("france", "paris", "", "")]


def test_rival_name_columns_are_left_to_the_user(saved, refusal, terms):
    assert "'team'" in refusal(saved("country,team,player,start\nSpain,Betis,Joaquín,2000\n")).cause
    assert terms(saved("country,entity,player,start\nSpain,Betis,J,2000\n")) == [("Betis", "J", "2000", "")]


def test_exported_statements_read_back(saved):
    given = pd.DataFrame(
        {
            "attribute": ["president", "coach"],
            "entity": ["=cmd|x", "Korea, South"],
            "entity_label": ["other", "labels"],
            "value": ['"Weird Al"', "'-x"],
            "start": ["-0044-03", "2006"],
            "start_earliest": ["", "2005"],
            "end_earliest": ["", "2010-01-31"],
            "start_basis": ["imported", "reported"],
            "ended": [False, True],
            "acting": [True, False],
            "held_from": ["", "2006-12-31"],
            "held_until": ["", "2010-01-31"],
            "end_cause": ["", "resigns"],
            "replaces": ["", "=b"],
            "first_year": [-44, 2006],
            "last_year": [0, 2011],
            "confidence": [np.nan, 1 / 3],
            "verdict_note": ["two\nlines, with; marks", ""],
        }
    )
    written = io.BytesIO()
    spreadsheet.write_csv(tables.conform(given, tables.STATEMENTS), written)
    pd.testing.assert_frame_equal(read_facts(saved(written.getvalue())), tables.conform(given, tables.TERMS))


def test_ended_may_say_whether_or_when(saved):
    facts = read_facts(saved("entity,value,started,ended\na,b,2000,2006\n"))
    assert (facts["end"][0], read_facts(saved("entity,value,start,ended\na,b,2000,TRUE\n"))["ended"][0]) == (
        "2006",
        True,
    )


def test_all_bad_rows_are_named_at_once_and_a_rare_one_is_left_out(saved, refusal, terms, notices):
    bad = "a,b,2009,2008\n,b,2000,--\n"
    assert "line 3: the entity is missing" in str(refusal(saved(HEADER + bad)))
    assert len(terms(saved(HEADER + bad + "a,b,2000,--\n" * 98))) == 98
    assert "line 2: the end, 2008" in notices.text and "line 3: the entity" in notices.text


def test_the_user_names_the_entity_or_any_column(saved, terms, refusal):
    path = saved("code,who,since,out\nCHL,Vidal,2006,2010\n")
    columns = {"value": "who", "end": "out"}
    assert "--entity NAME" in refusal(path, columns=columns).cause
    assert terms(path, columns=columns, entity="Chile") == [("Chile", "Vidal", "2006", "2010")]
    assert terms(path, columns={**columns, "entity": "code"}) == [("CHL", "Vidal", "2006", "2010")]
    assert (
        "'president' or 'name'" in refusal(saved("name,president,start\na,b,2000\n"), entity="France").cause
    )


@pytest.mark.parametrize(
    ("content", "office"),
    [
        ("country,position,person\nChile,Minister of Health,b\n", "Minister of Health"),
        ("country,prime_minister\nFrance,b\n", "prime minister"),
        ("state,governorLabel,from\nOhio,b,2000\n", "governor"),
        ("country,leader\nFrance,b\n", ""),
    ],
)
def test_a_table_may_say_its_office(saved, content, office):
    assert gather([saved(content)]).facts[["value", "office"]].values.tolist() == [["b", office]]


@pytest.mark.parametrize(
    ("cell", "dates"),
    [
        ("2006–10", ("2006", "2010")),
        ("1998-2002", ("1998", "2002")),
        ("11 March 2006 – Incumbent", ("2006-03-11", "")),
        ("4 March – 9 May 2006[2]", ("2006-03-04", "2006-05-09")),
        ("2006-03-11 to 2010-03-11", ("2006-03-11", "2010-03-11")),
        ("since 2018", ("2018", "")),
        ("2018–", ("2018", "")),
        ("2001", ("2001", "2001")),
    ],
)
def test_a_term_in_one_cell(saved, terms, cell, dates):
    assert terms(saved(f"Name,Term of office\nb,{cell}\n"), entity="a") == [("a", "b", *dates)]


ITEM = "http://www.wikidata.org/entity/"
BINDING = {
    "country": f"{ITEM}Q1",
    "countryLabel": "Utopia",
    "person": f"{ITEM}Q2",
    "personLabel": "Ada Lind",
    "start": "2006-01-01T00:00:00Z",
    "end": "http://www.wikidata.org/.well-known/genid/0a1b",
}
VERBOSE = [
    f"<{ITEM}Q1>",
    '"Utopia"@en',
    f"<{ITEM}Q2>",
    '"Ada Lind"@en',
    '"2006-01-01T00:00:00Z"^^<x:dateTime>',
    "_:b",
]
RESULTS = {
    "head": {"vars": list(BINDING)},
    "results": {"bindings": [{k: {"type": "x", "value": v} for k, v in BINDING.items()}]},
}


@pytest.mark.parametrize(
    "content",
    [
        pd.DataFrame([BINDING]).to_csv(index=False),
        "\t".join(f"?{name}" for name in BINDING) + "\n" + "\t".join(VERBOSE),
        json.dumps([BINDING]),
        json.dumps(RESULTS, indent=1),
    ],
    ids=["CSV", "verbose TSV", "JSON", "verbose JSON"],
)
def test_a_download_from_wikidatas_query_service(saved, content):
    facts = gather([saved(content)]).facts[
        ["entity", "entity_qid", "value", "value_qid", "start", "end", "ended"]
    ]
    assert facts.values.tolist() == [["Utopia", "Q1", "Ada Lind", "Q2", "2006", "", True]]


def test_a_name_in_two_columns_and_a_markdown_table(saved, terms):
    expected = [("Ohio", "Ann Lee", "2001", "2005")]
    assert terms(saved("last_name,first_name,state,start,end\nLee,Ann,Ohio,2001,2005\n")) == expected
    rows = ["| State | Governor | From | To |", "|:---|---|---|---|", "| Ohio | Ann Lee | 2001 | 2005 |"]
    assert terms(saved("\n".join(rows), "terms.md")) == expected


def test_a_precision_column_is_obeyed():
    frame = pd.DataFrame([BINDING] * 2).assign(startPrecision=[11, 10])
    assert read_facts(frame, ReadOptions())["start"].tolist() == ["2006-01-01", "2006-01"]


def test_frames_of_any_column_types(terms):
    frame = pd.DataFrame(
        {
            "entity": pd.Categorical(["a", "b", "c"]),
            "value": [7, "x", "y"],
            "start": [2000.0, np.nan, 2002.0],
            "end": [datetime.date(2006, 11, 30), None, 2004],
        }
    )
    expected = [("a", "7", "2000", "2006-11-30"), ("b", "x", "", ""), ("c", "y", "2002", "2004")]
    assert terms(frame) == terms(frame.set_index("entity")) == expected


def test_a_fault_in_a_frame_names_its_row(refusal):
    frame = pd.DataFrame({"entity": ["a", None], "value": "b", "start": 2000})
    assert str(refusal(frame)) == "DataFrame, row 2: the entity is missing"


def test_read_facts_refuses_other_kinds(saved):
    with pytest.raises(InputError, match="facts need entity, value"):
        read_facts(saved("date,text\n2005,Hello\n"))


def test_real_truth_table(shared):
    truth = read_facts(shared / "data/tfwin/groundtruth_president.txt")
    assert len(truth) == 365
    assert (truth["end"].astype(int) - truth["start"].astype(int) + 1).sum() == 3175
