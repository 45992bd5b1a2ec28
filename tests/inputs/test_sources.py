import bz2
import gzip
import hashlib
import io
import lzma
import os
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tfwin_kb import tables
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import ReadOptions, gather


def fact(entity):
    return f"{entity}\t2000\t2001\tholder\n".encode()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return content.getvalue()


def test_folders_and_archives_are_read_in_sorted_order(tmp_path, saved, terms, notices):
    members = {
        "z.txt": fact("d"),
        "y.txt.gz": gzip.compress(fact("c")),
        "__MACOSX/._z.txt": b"\0",
        ".x": b"\0",
    }
    saved(zipped(members), "in/c.zip")
    saved(gzip.compress(fact("b")), "in/b/B.TSV.GZ")
    saved(fact("a"), "in/a.txt")
    for other in ("in/.git/config", "in/README.txt", "in/photo.png"):
        saved(b"\0", other)
    saved(b"", "in/part-00001")
    (tmp_path / "in/b/loop").symlink_to(tmp_path / "in")
    assert [term[0] for term in terms(tmp_path / "in")] == ["a", "b", "c", "d"]
    assert "skipped 2 file(s) not named as data" in notices.text
    assert "skipped 1 empty file(s)" in notices.text


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress, lambda data: pa.compress(data, "zstd", True)])
def test_each_compression_whole_and_cut_short(saved, terms, refusal, pack):
    assert len(terms(saved(pack(fact("a") * 100)))) == 100
    assert "damaged or cut short" in refusal(saved(pack(fact("a") * 100)[:-9])).cause


def test_a_knowledge_base_in_the_folder_is_no_input(tmp_path, saved, terms, refusal):
    saved(fact("a"), "in/a.txt")
    saved('{"format": "tfwin-kb"}', "in/kb/manifest.json")
    saved(fact("b"), "in/kb/links.csv")
    assert len(terms(tmp_path / "in")) == 1
    assert "this is a knowledge base" in refusal(tmp_path / "in/kb").cause


def test_kinds_are_told_apart_by_content(saved):
    found = gather(
        [saved(fact("a"), "1"), saved("text\nHello, all\n", "2"), saved("$CITY $PERSON\t0\t1\ta\tb\t1", "3")]
    )
    assert (len(found.facts), len(found.observations)) == (1, 1)
    assert next(iter(found.documents))["text"].to_pylist() == ["Hello, all"]


def test_digests_name_the_content_but_not_the_folder(saved):
    digest = hashlib.sha256(fact("a")).hexdigest()
    found = gather([saved(fact("a"), "a.txt")])
    assert found.digests == [{"name": "a.txt", "sha256": digest, "kind": "facts"}]
    assert found.facts["input"].tolist() == [digest]


def test_equal_content_is_read_once(saved, terms, notices):
    plain = saved(fact("a"), "a.txt")
    assert len(terms(plain, plain, saved(zipped({"a.txt": fact("a")}), "a.zip"))) == 1
    assert "a.txt; so are 1 more" in notices.text


def test_known_content_is_skipped(saved, notices):
    frame = pd.DataFrame({"text": ["Hello"]})
    known = [each["sha256"] for each in gather([saved(fact("a")), frame]).digests]
    found = gather([saved(fact("a")), frame, saved(fact("b"), "b.txt")], skip=known)
    assert found.facts["entity"].tolist() == ["b"]
    assert found.documents is None
    assert list(found.observations) == [*tables.OBSERVATIONS, "input"]
    assert "already in the knowledge base; so are 1 more" in notices.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(fact("a") * 100, mtime=0)[:-12], "damaged or cut short"),
        (zipped({"a.txt": fact("a")})[:-30], "damaged or cut short"),
        (zipped({"a.txt": fact("a")}, zipfile.ZIP_STORED).replace(b"holder", b"hOlder"), "damaged"),
        (zipped({"a.txt": fact("a")}, zipfile.ZIP_BZIP2), "another method than deflate"),
        (zipped({"[Content_Types].xml": "<x/>"}), "workbook"),
        (zipped({"a.zip": zipped({"a.txt": fact("a")})}), "unpack it"),
        (zipped({}), "it holds no"),
        (b"PAR1 and no more", "Parquet file is damaged"),
    ],
    ids=range(8),
)
def test_unreadable_files(saved, refusal, content, cause):
    assert cause in refusal(saved(content)).cause


def test_a_fault_in_an_archive_names_the_member(saved, refusal):
    path = saved(zipped({"in/a.txt": fact("a") + b"b\t20080\t2009\tx\n"}), "a.zip")
    assert str(refusal(path)).startswith(f"{path}:in/a.txt, line 2: ")


def test_paths_that_are_no_files(tmp_path, refusal):
    assert "it holds no" in refusal(tmp_path).cause
    assert "no such file" in refusal(tmp_path / "absent").cause
    os.mkfifo(tmp_path / "pipe")
    assert "not a regular file" in refusal(tmp_path / "pipe").cause


SAMPLES = [
    fact("a") * 3,
    b'entity;value;start;end;confidence\n"a;b";c;4 March 2005;25/03/2006;0,5\n',
    b"PATTERN\tENTITYPOS\tVALUEPOS\tENTITY\tVALUE\tTM\tCOUNT\n$TEAM 's $PERSON\t0\t2\ta\tb\t2000\t3\n",
    b'id,date,text\n1,2005-03-04T10:00Z,"a\n""b"""\n2,,c\n',
    b'{"id": 1, "date": "2005", "text": "a"}\n{"text": "b"}\n',
    b'{"reply": {"docs": [\n{"headline": {"main": "a"}, "pub_date": 2005},\n{"text": ["b"]}]}}',
    b"<rss><item><title>a</title><pubDate>4 Mar 2005</pubDate></item></rss>",
    b'<table><tr><th>country<th>name<th>term<tr><td rowspan="2">a<td>b<td>2000-2004<tr><td>c<td>2004-',
    zipped({"a.txt": fact("a")}),
    gzip.compress(fact("a"), mtime=0),
]
PIECES = st.sampled_from([b"", b'"', b",", b"\t", b"\n", b"\r", b"$", b"-", b"9" * 30, b"{"]) | st.binary(
    max_size=3
)


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 120), st.integers(0, 3), PIECES), max_size=4)
)
def test_a_damaged_file_gives_whole_tables_or_a_named_error(saved, content, changes):
    for place, removed, piece in changes:
        content = content[:place] + piece + content[place + removed :]
    path = saved(content)
    try:
        found = gather([path], ReadOptions("tag"))
        batches = list(found.documents or ())
    except InputError as error:
        assert error.source.startswith(str(path))
    else:
        assert not found.observations.isna().any(axis=None)
        assert (found.facts[["entity", "value"]] != "").all(axis=None)
        assert not any(column.null_count for batch in batches for column in batch.columns)
