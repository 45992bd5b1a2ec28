import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tfwin_kb.errors import InputError
from tfwin_kb.inputs.table import read_rows

CLEAN = "entity,value,start,end\nMexico,Vicente Fox,2000,2006\nFrance,François Hollande,2012,\n"
TERMS = [("Mexico", "Vicente Fox", "2000", "2006"), ("France", "François Hollande", "2012", "")]

AS_SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", ", "),
    "spaces before quotes": CLEAN.replace("Vicente Fox", ' "Vicente Fox" '),
    "title": 'Presidents, "as of today\n,,,\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "trailing separators": CLEAN.replace("6\n", "6,,\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "last empty cell left out": CLEAN.replace("2012,", "2012"),
    "two header rows": "entity,value,Term,Term\n,,start,end" + CLEAN[CLEAN.index("\n") :],
    "joined files": CLEAN.replace("\nFrance", "\n\ufeffentity,value,start,end\nFrance"),
    "no header, with a title": "# Terms\n\nMexico;2000;2006;Vicente Fox\nFrance;2012;;François Hollande\n",
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_files_as_people_save_them(saved, terms, small_blocks, content):
    assert terms(saved(content)) == TERMS


def test_what_is_skipped_is_counted(saved, terms, notices):
    terms(saved("My list\n" + CLEAN + "\n,,,\nentity,value,start,end\n"))
    assert "skipped 1 line(s) above the table, starting with 'My list'" in notices.text
    assert "skipped 3 empty row(s)" in notices.text


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
@pytest.mark.parametrize(
    "names",
    [
        ['"Weird Al" Yankovic', "b", "c"],
        ['"Tony', "b", "c"],
        ['"Tony', "b", 'Smith"'],
        ['6" tall', 'a "b" c', '"'],
    ],
)
def test_a_stray_quote_swallows_no_line(saved, terms, delimiter, names):
    content = "".join(delimiter.join(["x", "2000", "2001", name]) + "\n" for name in names)
    assert [value for _, value, _, _ in terms(saved(content))] == names


def test_tab_separated_prose_with_open_quotes(saved, documents, small_blocks):
    texts = ['"We will win, he said.', "Nothing happened.", 'She said "never again."'] * 5
    path = saved("date\ttext\n" + "".join(f"2005\t{text}\n" for text in texts))
    assert documents(path, only="text") == texts


def test_a_table_inside_an_article_is_not_the_header(saved, documents):
    text = "A list:\nCountry | President | From | To\nChile | Bachelet | 2006 | 2010"
    assert documents(saved(f'Story\nid,sha256,x,text\n1,a,b,"{text}"\n'), only="text") == [text]


def test_names_like_column_names_are_not_the_header(saved, terms):
    assert len(terms(saved("team\t2000\t2001\tplayer\ncountry\t2000\t2001\ttext\n"))) == 2


def test_lines_are_counted_through_cells_that_span_them(saved, documents, notices, small_blocks):
    rows = '2005,"one\r\ntwo\r\n\r\nfour"\r\n' * 20
    documents(saved(f"Title\r\ndate,text\r\n{rows}soon,text\r\n"))
    assert "line 83: the date 'soon'" in notices.text


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (CLEAN + "Korea, South,Moon,2017,2022\n", 4),
        (CLEAN + "Chile,2006,2010\n", 4),
        ("a\t2000\t2001\tb\t\nc\t2000\t2001\td\tlost\n", 2),
        ("date,text\n2005,first line\nsecond line\n", 3),
    ],
)
def test_a_row_that_does_not_fit_is_refused(saved, refusal, content, line):
    error = refusal(saved(content))
    assert error.line == line
    assert "cell(s) where the table has" in error.cause


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1), ("utf-16-le", 1)])
def test_other_encodings_are_read_once_they_are_named(saved, refusal, terms, small_blocks, encoding, line):
    error = refusal(saved(CLEAN.encode(encoding)))
    assert error.line == line
    assert "--encoding" in error.cause
    assert terms(saved(CLEAN.encode(encoding)), encoding=encoding) == TERMS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("\n \n", "the file is empty"),
        ("entity,value,start,start\na,b,2000,2001\n", "two columns are named 'start'"),
        ("land,von,bis,wer\nChile,2006,2010,Bachelet\n", "its columns are 'land', 'von', 'bis', 'wer'"),
        ("kind,words\nArticle,Hello\nArticle,Again\n", "its columns are 'kind', 'words'"),
    ],
)
def test_a_table_that_cannot_be_understood(saved, refusal, content, cause):
    assert cause in refusal(saved(content)).cause


def test_read_rows_matches_keys_and_aliases(saved):
    path = saved("My names\nKIND;Name;Notes\nORG;'=Acme;x\n\nteam;NA\n")
    rows = read_rows(path, {"name": [], "type": ["kind"], "aliases": []}, ["name", "type"])
    assert rows.to_dict("list") == {
        "name": ["=Acme", "NA"],
        "type": ["ORG", "team"],
        "aliases": ["", ""],
        "line": [3, 5],
    }


def test_read_rows_names_a_missing_column(saved):
    with pytest.raises(InputError, match="the header lacks type; it has 'name', 'sort'"):
        read_rows(saved("name,sort\nAcme,ORG\n"), {"name": [], "type": []}, ["name", "type"])


def test_read_rows_of_a_bare_header(saved):
    assert read_rows(saved("name,type"), {"name": [], "type": []}, ["name"]).shape == (0, 3)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(
        st.text('ab é",;|\n', max_size=40).map(lambda text: f"x{text}".strip()), min_size=1, max_size=8
    ),
    delimiter=st.sampled_from(",;|\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read(
    saved, documents, small_blocks, texts, delimiter, line_end, quoting
):
    written = io.StringIO()
    writer = csv.writer(written, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    writer.writerows([("title", "date", "text"), *((text, "2005", text) for text in texts)])
    found = documents(saved(written.getvalue()))
    assert [(each["title"], each["text"]) for each in found] == list(zip(texts, texts, strict=True))


def test_a_second_look_at_a_file_reports_nothing_as_skipped(saved, terms, notices):
    assert len(terms(saved("entity,value,note\nfrance,a,\nfrance,b,\nchile,c,x\n"))) == 3
    assert "skipped" not in notices.text
    assert len(terms(saved("entity,value,start,end\nfrance,a,03/04/2001,25/04/2005\n\nfrance,b,,\n"))) == 2
    assert notices.text.count("skipped 1 empty row") == 1
