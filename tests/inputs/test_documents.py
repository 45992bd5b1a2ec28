import gzip
import json

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tfwin_kb.errors import TfwinError
from tfwin_kb.inputs import ReadOptions, gather

NEWS = [
    {"id": "007", "date": "2005-03-04", "title": "NA", "url": "https://example.org/1", "text": 'One,\n"two"'},
    {"id": "8", "date": "2006", "title": "", "url": "", "text": "Köhler"},
    {"id": "9", "date": "", "title": "Undated", "url": "", "text": "null"},
]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_every_format_gives_the_same_documents(saved, documents):
    frame = pd.DataFrame(NEWS)
    contents = [frame.to_csv().encode(), json_lines(NEWS).encode(), frame.to_parquet()]
    assert documents(frame) == NEWS
    for content in [*contents, *map(gzip.compress, contents)]:
        assert documents(saved(content, "no-suffix")) == NEWS


def test_batches_are_bounded_strings_and_can_be_read_twice(saved):
    path = saved(json_lines({"id": number, "text": "word " * 4000} for number in range(1000)))
    stream = gather([path]).documents
    batches = list(stream)
    assert max(batch.nbytes for batch in batches) < 9 * 2**20
    assert {batch.schema for batch in batches} == {pa.schema(dict.fromkeys(NEWS[0], pa.string()))}
    assert pa.concat_tables(stream)["id"].to_pylist() == [str(number) for number in range(1000)]


def test_usual_names_and_chosen_ones(saved, documents, refusal):
    path = saved("Doc ID,publishedAt,Headline,Link,Body,Summary\n1,2005,T,U,long,short\n")
    assert documents(path) == [{"id": "1", "date": "2005", "title": "T", "url": "U", "text": "long"}]
    assert documents(path, only="text", columns={"text": "summary"}) == ["short"]
    assert documents(path, only="title", columns={"text": "headline"}) == [""]
    assert "no column 'when' for the date" in refusal(path, columns={"date": "when"}).cause
    with pytest.raises(TfwinError, match="no column role 'body'"):
        ReadOptions(columns={"body": "x"})


def test_articles_with_a_country_and_a_name_are_documents(saved, documents):
    assert documents(saved("country,name,text\nChile,Reuters,Hello\n"), only="text") == ["Hello"]


def test_made_up_ids_ignore_order_and_format(saved, documents):
    records = [{"date": "2005", "text": "a"}, {"date": "2006", "text": "a"}, {"date": "2005", "text": "b"}]
    ids = documents(saved(json_lines(records)), only="id")
    assert len(set(ids)) == 3
    assert documents(pd.DataFrame(records[::-1]), only="id") == ids[::-1]


def test_missing_text_and_dates_are_reported(saved, documents, notices):
    assert documents(saved("id,text\n1,Hello\n2,\n3, \n"), only="id") == ["1"]
    assert "skipped 2 row(s) without text" in notices.text
    assert "no document has a date" in notices.text


@pytest.mark.parametrize("name", ["date", "pub_date", "PublishedAt"])
def test_a_key_that_first_appears_late(saved, documents, name):
    path = saved(json_lines([{"text": "undated"}] * 200 + [{"text": "dated", name: "2005"}]))
    assert documents(path, only="date") == [""] * 200 + ["2005"]


def test_a_key_that_changes_its_case_late(saved, documents):
    path = saved(json_lines([{"text": "a", "date": "2004"}] * 200 + [{"Text": "b", "DATE": "2005"}]))
    assert documents(path, only="date")[-1] == "2005"


def test_a_crawl_time_does_not_stand_in_for_a_missing_date(saved, documents):
    path = saved(
        json_lines([{"text": "a", "date": None, "timestamp": "2024-01-01", "content": {"words": 1}}])
    )
    assert documents(path, only="date") == [""]


def test_json_values_of_mixed_types(saved, documents, small_blocks):
    records = [
        {"id": 1, "date": 2005, "text": "a", "other": [1]},
        {"id": "b", "date": 2005.0, "text": ["one", "two"], "other": {}},
        {"id": 2**70, "date": float("nan"), "text": "half \ud83d"},
        {"id": 4, "date": 1109930400000, "text": "half \udc00"},
    ]
    assert [(each["id"], each["date"], each["text"]) for each in documents(saved(json_lines(records)))] == [
        ("1", "2005", "a"),
        ("b", "2005", "one\n\ntwo"),
        (str(2**70), "", "half ?"),
        ("4", "2005-03-04", "half ?"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "not valid JSON"),
        ("null", "a JSON object was expected"),
        ('{"text": "a"} {"text": "b"}', "not valid JSON"),
        ('{"text": [{"a": 1}]}', "'text' holds a list or an object"),
        ('{"text": "a", "date": "soon"}', "the date 'soon'"),
        ('{"text": ' + "[" * 100_000, "nests too deeply"),
    ],
    ids=range(6),
)
def test_a_few_faulty_lines_are_named_and_many_stop_the_reading(
    saved, documents, refusal, notices, line, cause
):
    fine = '{"text": "fine"}\n\n'
    assert documents(saved(fine * 150 + line + "\n"), only="text").count("fine") == 150
    assert "1 of 151 rows are faulty" in notices.text
    assert "line 301: " in notices.text and cause in notices.text
    error = refusal(saved(fine + f"{line}\n" * 30))
    assert error.line == 3 and cause in error.cause and error.cause.endswith("and 10 more")


@pytest.mark.parametrize("write", [json_lines, lambda rows: pd.DataFrame(rows).to_csv()], ids=["JSON", "CSV"])
def test_one_row_with_broken_bytes_in_a_large_file_is_named_and_left_out(saved, documents, notices, write):
    content = write([{"date": "2005", "text": f"a{number} " + "word " * 200} for number in range(300)])
    assert len(documents(saved(content.encode().replace(b"a7 ", b"\xff ")))) == 299
    assert "1 of 300 rows are faulty" in notices.text and "not UTF-8 text" in notices.text


def test_a_comment_above_a_json_reply_is_named_as_the_fault(saved, refusal):
    assert "not valid JSON" in refusal(saved("// saved today\n" + json.dumps({"docs": NEWS}, indent=1))).cause


def test_a_document_with_an_impossible_date_is_kept_undated(saved, documents):
    records = [{"date": "2005-02-28", "text": "a"}] * 9 + [{"date": "2005-02-30", "text": "b"}]
    assert documents(saved(json_lines(records)), only="date")[-2:] == ["2005-02-28", ""]


@pytest.mark.parametrize(
    "content",
    [
        "year,month,day,text\n2005,3,4,a\n2005.0,March,,b\n2005,NA,,c\n",
        "year,month,date,text\n2005,03,04,a\n2005,3,,b\n2005,,,c\n",
        "year,month,day,time,text\n2005,3,4,10:15,a\n2005,3,,10:15,b\n2005,,,,c\n",
        "date,year,month,text\n2005-03-04,2005,3.0,a\n,2005,3.0,b\n2005,,,c\n",
    ],
)
def test_a_date_in_several_columns(saved, documents, content):
    assert documents(saved(content), only="date") == ["2005-03-04", "2005-03", "2005"]


def test_nested_keys_in_every_format(saved, documents):
    records = [{"body": {"text": "a"}, "meta": {"date": "2005", "filed": "2004"}, "image": {"url": "home"}}]
    frame = pd.DataFrame(records)
    for item in (frame, saved(frame.to_parquet(), "1"), saved(json_lines(records), "2")):
        assert [(each["text"], each["date"], each["url"]) for each in documents(item)] == [("a", "2005", "")]
        assert documents(item, only="date", columns={"date": "meta.filed"}) == ["2004"]


def test_a_chosen_column_need_not_be_in_every_file(saved, documents):
    one, other = saved("date,filed,text\n2005,2004,a\n", "1"), saved("date,text\n2006,b\n", "2")
    assert documents(one, other, only="date", columns={"date": "filed"}) == ["2004", "2006"]
    assert documents(other, only="date", usual_columns={"date": "filed"}) == ["2006"]


def test_articles_under_an_unknown_name_are_not_passed_over_for_their_titles(saved, refusal):
    path = saved("title,date,dispatch\nBudget,2005," + "She signed the law. " * 30 + "\n")
    assert "--column text=dispatch" in refusal(path).cause


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text('ab"\\{}:\n\r\u2028é😀').map("<{}>".format), min_size=1, max_size=6), st.booleans())
def test_any_text_survives_json(saved, documents, small_blocks, texts, escaped):
    content = "".join(json.dumps({"text": text}, ensure_ascii=escaped) + "\r\n" for text in texts)
    assert documents(saved(content), only="text") == texts


def test_real_articles_against_pandas(shared, documents):
    path = shared / "data/news/wikinews_2019.csv"
    expected = pd.read_csv(path)
    assert documents(path, only="text") == expected["text"].str.strip().str.normalize("NFC").tolist()
    assert documents(path, only="date") == expected["date"].tolist()


@pytest.mark.parametrize("withheld", ["", "ONLY AVAILABLE IN PAID PLANS", "[Removed]"])
def test_a_summary_stands_in_for_a_text_that_is_withheld(withheld):
    frame = pd.DataFrame({"date": "2005", "content": [withheld, "All of it"], "description": "A part"})
    assert pa.concat_tables(gather([frame]).documents)["text"].to_pylist() == ["A part", "All of it"]
