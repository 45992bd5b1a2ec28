import gzip
import subprocess
import sys
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from tfwin_kb import limits

READ_UNDER_A_MEMORY_CAP = """
import resource, sys
from tfwin_kb.errors import InputError
from tfwin_kb.inputs import gather

cap = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize() + 1536 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in sys.argv[1:]:
    try:
        sum(len(batch) for batch in gather([path]).documents or ())
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_bombs_and_endless_lines_are_refused_under_a_memory_cap(tmp_path, saved):
    def gzip_bomb(name, header, row):
        # Gzip members may follow each other, so 4 GB is quickly made.
        return saved(gzip.compress(header) + gzip.compress(row * (2**22 // len(row))) * 1000, name)

    paths = [
        gzip_bomb("facts.gz", b"", b"a\t2000\t2001\tb\n"),
        gzip_bomb("documents.gz", b"", b'{"text": "a"}\n'),
        gzip_bomb("blank.gz", b"text\n", b"\n"),
        gzip_bomb("line.gz", b"text\n", b"a"),
        *(
            tmp_path / name
            for name in ("bomb.zip", "nested.zip", "cells.parquet", "rows.parquet", "sparse.csv")
        ),
    ]
    with zipfile.ZipFile(paths[4], "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"\n" * (limits.ARCHIVE_FREE_BYTES + 1))
    with zipfile.ZipFile(paths[5], "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(paths[1], "documents.gz")
    repeated = pa.DictionaryArray.from_arrays([0] * 10_000, ["a" * 900_000])
    parquet.write_table(pa.table({"text": repeated}), paths[6], store_schema=False)
    same = pa.repeat(pa.scalar(1, pa.int8()), 5_000_000)
    parquet.write_table(pa.table({"entity": same, "value": same}), paths[7])
    with paths[8].open("wb") as file:
        file.truncate(2**32)

    run = subprocess.run(
        [sys.executable, "-c", READ_UNDER_A_MEMORY_CAP, *paths], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    for path, message in zip(paths, run.stdout.splitlines(), strict=True):
        assert message.startswith(str(path))
        assert "limit" in message


def test_a_small_archive_may_pack_tightly(saved, documents):
    assert len(documents(saved(gzip.compress(b"text\n" + (b"word " * 2000 + b"\n") * 500)))) == 500


def test_the_members_of_an_archive_share_that_allowance(tmp_path, refusal):
    member = gzip.compress(b"text\n" + (b"word " * 2000 + b"\n") * 500)
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        for number in range(300):
            archive.writestr(f"{number}.csv.gz", member)
    assert "200 times its size" in refusal(tmp_path / "many.zip").cause


def test_document_size(saved, documents, refusal):
    longest = "a" * limits.DOCUMENT_BYTES
    assert documents(saved(f"text\n{longest}\n"), only="text") == [longest]
    assert str(refusal(saved(f"text\nshort\n{longest}a\n"))).endswith(
        "line 3: the document is longer than 8 MB, which is the limit"
    )
    assert "longer than 8 MB" in refusal(pd.DataFrame({"text": [longest + "a"]})).cause


def test_line_size(saved, refusal):
    error = refusal(saved("text\nshort\n" + "a" * (limits.LINE_BYTES + 1) + "\n"))
    assert (error.line, error.cause) == (3, "the line is longer than 16 MB, which is the limit")


def test_a_quote_that_never_closes(saved, refusal):
    error = refusal(saved('date,text\n2005,a\n2005,"open\n' + ("a" * 1023 + "\n") * 20_000))
    assert error.line == 3
    assert "not closed within 16 MB" in error.cause


def test_name_size_and_column_count(saved, refusal):
    assert "over the limit" in refusal(saved(f"a\t2000\t2001\t{'b' * (limits.CELL_BYTES + 1)}\n")).cause
    assert "has 10001 cell(s)" in refusal(saved("date,text\n" + 'a",' * 10_000 + "\n")).cause
    assert "more than 2,000 columns" in refusal(saved("text" + ",x" * limits.COLUMNS + "\n")).cause


def test_file_count_of_an_archive(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 2)
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        for name in "abc":
            archive.writestr(name, "text\na\n")
    assert "more than 2 files" in refusal(tmp_path / "many.zip").cause
