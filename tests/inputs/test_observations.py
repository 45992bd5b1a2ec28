import io
import zipfile

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tfwin_kb import spreadsheet, tables
from tfwin_kb.inputs import ReadOptions, gather
from tfwin_kb.text.saving import write_observations

HEADER = "RANKPATTERN\tPATTERN\tENTITYPOS\tVALUEPOS\tRANKENTITYVALUETM\tENTITY\tVALUE\tTM\tCOUNT\n"
ROW = "1\t$YEAR $LOCATION.COUNTRY president $PERSON\t1\t3\t1\tmexico\tvicente_fox\t2003\t12\n"
TUPLE = ["entity_type", "value_type", "pattern", "entity", "value", "signal", "year", "count"]


def rows(*inputs, **options):
    return gather(inputs, ReadOptions(**options)).observations[TUPLE].values.tolist()


def own_table():
    columns = {
        "entity_type": ["TEAM", "PERSON"],
        "value_type": ["PERSON", "PERSON"],
        "pattern": ["-- $PERSON of the $TEAM , $person", "$PERSON2 married $PERSON"],
        "entity": ["NA", "Ann"],
        "value": ["007", "Bo"],
        "signal": ["post", "tag"],
        "year": [2004, 0],
        "month": [2, 0],
        "day": [29, 0],
        "edge": ["start", ""],
        "slack": [40, 0],
        "role": ["coach", ""],
        "event": ["appointed", ""],
        "context": ["", "past"],
        "count": [3, 1],
        "published": ["2004-02-29", ""],
        "sentence": ['"Yes," he said.', ""],
    }
    return tables.conform(pd.DataFrame(columns), tables.OBSERVATIONS)


@pytest.mark.parametrize("header", [HEADER, HEADER.lower(), ""])
def test_tfwin_file(saved, header):
    found = gather([saved(header + ROW, "data_text_CP.txt")]).observations
    assert {name: str(kind) for name, kind in found.dtypes.items()} == {
        **tables.OBSERVATIONS,
        "input": "category",
    }
    assert found[TUPLE].values.tolist() == [
        ["COUNTRY", "PERSON", "$year $COUNTRY president $PERSON", "mexico", "vicente_fox", "tag", 2003, 12]
    ]


@pytest.mark.parametrize(
    ("archive_name", "member", "option", "signal"),
    [
        ("x.zip", "DATA_POST_cp.txt", None, "post"),
        ("Data_Text_CP.zip", "x.txt", None, "tag"),
        ("data_text.zip", "folder/data_post_CP.txt", "tag", "post"),
        ("x.zip", "metadata_post_x.txt", "tag", "tag"),
    ],
)
def test_the_name_or_else_the_option_gives_the_signal(tmp_path, archive_name, member, option, signal):
    with zipfile.ZipFile(tmp_path / archive_name, "w") as archive:
        archive.writestr(member, HEADER + ROW)
    assert rows(tmp_path / archive_name, signal=option)[0][5] == signal


def test_an_unknown_signal_is_asked_for(saved, refusal):
    assert "--signal" in refusal(saved(HEADER + ROW)).cause


def test_both_signals_at_once(saved):
    found = rows(saved(HEADER + ROW, "data_post_CP.txt"), saved(HEADER + ROW, "data_text_CP.txt"))
    assert [row[5] for row in found] == ["post", "tag"]


def test_truepie_input_has_no_time(saved):
    assert rows(saved("$PERSON of the $ORGANIZATION.SPORTSTEAM\t3\t0\tcubs\tbanks\t7\n")) == [
        ["TEAM", "PERSON", "$PERSON of the $TEAM", "cubs", "banks", "post", 0, 7]
    ]


def test_one_text_with_two_pairs_of_positions_is_two_patterns(saved):
    path = saved("$PERSON wed $PERSON\t0\t2\ta\tb\t1\n$PERSON wed $PERSON\t2\t0\ta\tb\t1\n")
    assert [row[2] for row in rows(path)] == ["$PERSON wed $PERSON2", "$PERSON2 wed $PERSON"]


def test_tfwin_tokens_are_kept(saved):
    assert rows(saved("' -- 2\xa01/2 $TEAM $PERSON\t3\t4\ta\tb\t1\n"))[0][2] == "' -- 2\xa01/2 $TEAM $PERSON"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2003", "20080", "year is '20080'"),
        ("2003", "98", "lacks its century"),
        ("\t12", "\t0", "count is '0'"),
        ("\t12", "\t1.5", "count is '1.5'"),
        ("\t12", "", "count is ''"),
        ("\t1\t3", "\t2\t3", "entity position 2"),
        ("\t1\t3", "\t1\t9", "value position 9"),
        ("\t1\t3", "\t3\t3", "both have the position 3"),
        ("mexico", "", "entity is missing"),
    ],
)
def test_a_fault_is_named_by_line(saved, refusal, small_blocks, old, new, cause):
    error = refusal(saved(HEADER + ROW * 5 + ROW.replace(old, new) + ROW), signal="tag")
    assert error.line == 7
    assert cause in error.cause


def test_a_rare_bad_row_is_left_out_and_named(saved, notices):
    assert len(rows(saved(HEADER + ROW * 99 + ROW.replace("\t1\t3", "\t1\t9")), signal="tag")) == 99
    assert "line 101: in the pattern" in notices.text


def test_a_table_that_lost_its_patterns_is_not_read_as_facts(saved, refusal):
    assert "pattern is missing" in refusal(saved("entity,value,signal,year\na,b,tag,2000\n")).cause


def test_years_under_an_unknown_name_are_not_lost(saved, refusal):
    assert "'when' holds dates" in refusal(saved("pattern,entity,value,when\n$TEAM $PERSON,a,b,2000\n")).cause


def test_own_columns_read_back_from_csv(saved):
    written = io.BytesIO()
    spreadsheet.write_csv(own_table().assign(extra=1), written)
    found = gather([saved(written.getvalue())]).observations.drop(columns="input")
    pd.testing.assert_frame_equal(found, own_table(), check_categorical=False)


def test_parquet_and_frames_keep_further_columns(tmp_path, saved):
    table = own_table().assign(story=pd.Categorical(["s", "t"]), mark=pd.array([2**63 + 1, 2], "uint64"))
    table.to_parquet(tmp_path / "observations.parquet")
    for source in (table, tmp_path / "observations.parquet"):
        pd.testing.assert_frame_equal(
            gather([source]).observations[list(table)], table, check_categorical=False
        )
    mixed = gather([table, saved(HEADER + ROW, "data_text_CP.txt")]).observations
    assert mixed["story"].tolist() == ["s", "t", ""]


def test_types_come_from_the_pattern_where_it_shows_them(refusal):
    table = own_table().drop(columns=["entity_type", "value_type"])
    assert rows(table) == rows(own_table())
    unclear = table.assign(pattern="$CITY , capital of $COUNTRY")
    assert "which mention is the entity" in refusal(unclear).cause
    assert rows(unclear.assign(entity_type="country"))[0][:2] == ["COUNTRY", "CITY"]
    assert "not of the types" in refusal(unclear.assign(entity_type="TEAM")).cause


@pytest.mark.parametrize(
    ("change", "cause"), [({"year": 2005}, "not in the calendar"), ({"signal": "x"}, "post or tag")]
)
def test_own_columns_are_checked(refusal, change, cause):
    assert cause in refusal(own_table().assign(**change)).cause


def test_writing_ranks_patterns_and_tuples_by_count():
    table = pd.DataFrame(
        {
            "pattern": ["$TEAM $PERSON", *["$PERSON of $TEAM"] * 3],
            "entity": "e",
            "value": list("abcc"),
            "year": 2000,
        }
    )
    written = io.BytesIO()
    write_observations(gather([table], ReadOptions("tag")).observations, written)
    assert written.getvalue().decode() == HEADER + (
        "1\t$PERSON of $TEAM\t2\t0\t1\te\tc\t2000\t2\n"
        "1\t$PERSON of $TEAM\t2\t0\t2\te\tb\t2000\t1\n"
        "2\t$TEAM $PERSON\t0\t1\t1\te\ta\t2000\t1\n"
    )


def test_writing_adds_a_column_only_for_two_signals():
    written = io.BytesIO()
    write_observations(tables.empty(tables.OBSERVATIONS), written)
    assert written.getvalue().decode() == HEADER
    write_observations(own_table(), both := io.BytesIO())
    assert {line.split("\t")[9] for line in both.getvalue().decode().splitlines()} == {
        "SIGNAL",
        "post",
        "tag",
    }


NAMES = st.text("ab\"',é=\t ", max_size=6).map(str.strip).filter(bool)
PATTERNS = st.sampled_from(
    ["$PERSON2 married $PERSON", '" $TEAM , $year $PERSON', "'' -- $PERSON of $COUNTRY"]
)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.tuples(PATTERNS, NAMES, NAMES, st.integers(1600, 2050)), st.integers(1, 10**9), min_size=1
    )
)
def test_what_is_written_reads_back_in_any_order(saved, counts):
    table = pd.DataFrame(
        [(*key, count) for key, count in counts.items()], columns=[*TUPLE[2:5], "year", "count"]
    )
    observations = gather([table], ReadOptions("post")).observations
    forward, backward = io.BytesIO(), io.BytesIO()
    write_observations(observations, forward)
    write_observations(observations[::-1], backward)
    assert forward.getvalue() == backward.getvalue()
    assert sorted(rows(saved(forward.getvalue(), "data_post_x.txt"))) == sorted(rows(observations))


@pytest.mark.parametrize(("name", "length"), [("CP", 41_875), ("SP", 26_631)])
def test_real_files_against_a_plain_split(shared, name, length):
    path = shared / f"data/tfwin/data_text_{name}.txt.zip"
    with zipfile.ZipFile(path) as archive:
        lines = archive.read(path.stem).decode().rstrip("\n").split("\n")[1:]
    found = gather([path]).observations[["entity", "value", "year", "count"]]
    assert len(found) == length
    assert found.astype(str).values.tolist() == [line.split("\t")[5:] for line in lines]
