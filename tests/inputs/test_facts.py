import datetime
import io

import numpy as np
import pandas as pd
import pytest

from tfwin_kb import spreadsheet, tables
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import read_facts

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
        ("Total,,,,", "value is missing"),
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
            "last_year": [0, 2011],
            "confidence": [np.nan, 1 / 3],
            "verdict_note": ["two\nlines, with; marks", ""],
        }
    )
    written = io.BytesIO()
    spreadsheet.write_csv(tables.conform(given, tables.STATEMENTS), written)
    pd.testing.assert_frame_equal(read_facts(saved(written.getvalue())), tables.conform(given, tables.TERMS))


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
