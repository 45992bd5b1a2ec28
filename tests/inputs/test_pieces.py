import gzip
import json
import pickle
import random
import zipfile
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from multiprocessing import get_context

import pandas as pd
import pyarrow as pa
import pytest

from tfwin_kb.errors import InputError
from tfwin_kb.inputs import documents as module
from tfwin_kb.inputs import gather


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(module, "PIECE_BYTES", 1000)


def articles(dates):
    return [{"id": str(n), "date": date, "text": f"{n} " + "word " * 20} for n, date in enumerate(dates)]


@pytest.fixture(params=["Parquet", "folder"])
def split(request, saved, tmp_path):
    """Save articles with these dates as one input of several pieces."""

    def save(dates):
        if request.param == "Parquet":
            return saved(pd.DataFrame(articles(dates)).to_parquet(row_group_size=5, compression=None))
        for number, article in enumerate(articles(dates)):
            saved(json.dumps(article), f"in/{number:02}.json")
        return tmp_path / "in"

    return save


def cells(piece, column="id"):
    return [cell for table, _ in piece.read() for cell in table[column].to_pylist()]


def test_pieces_are_read_in_another_process_and_folder(tmp_path, saved, monkeypatch):
    rows = articles(["2005"] * 60)
    saved(pd.DataFrame(rows[:30]).to_parquet(row_group_size=5, compression=None), "in/a.parquet")
    saved(gzip.compress("\n".join(map(json.dumps, rows[30:35])).encode()), "in/b.jsonl.gz")
    saved(pd.DataFrame(rows[35:40]).to_csv(), "in/c.csv")
    with zipfile.ZipFile(tmp_path / "in/d.zip", "w") as archive:
        for row in rows[40:]:
            archive.writestr(f"{row['id']}.json", json.dumps(row))
    monkeypatch.chdir(tmp_path)
    pieces = gather(["in"]).documents.pieces()
    monkeypatch.chdir("/")
    assert len(pieces) > 5
    assert {path for piece in pieces for path in piece.paths} == set((tmp_path / "in").iterdir())
    with ProcessPoolExecutor(2, get_context("fork")) as pool:
        assert list(chain(*pool.map(cells, pieces))) == [row["id"] for row in rows]


def test_small_files_share_a_piece_and_a_frame_has_its_own(saved):
    files = [saved(f"date,text\n2005,{name}\n", name) for name in "abc"]
    pieces = gather([*files[:2], pd.DataFrame({"text": ["d"]}), files[2]]).documents.pieces()
    assert [piece.paths for piece in pieces] == [files[:2], [], files[2:]]
    assert pieces[0].size == 2 * files[0].stat().st_size


def test_progress_rises_through_a_packed_file(saved):
    chance = random.Random(0)
    lines = (json.dumps({"text": chance.randbytes(4000).hex()}) for _ in range(2400))
    (piece,) = gather([saved(gzip.compress("\n".join(lines).encode(), 1))]).documents.pieces()
    passed = [consumed for _, consumed in piece.read()]
    assert passed == sorted(passed) and 0 < passed[0] < piece.size / 2 and passed[-1] == piece.size


def test_one_piece_shows_the_order_of_day_and_month_to_the_others(split):
    pieces = pickle.loads(
        pickle.dumps(gather([split(["03/04/2005"] * 39 + ["25/04/2005"])]).documents.pieces())
    )
    assert len(pieces) > 2
    assert set(cells(pieces[0], "date")) == {"2005-04-03"}


def test_the_share_of_bad_rows_is_that_of_the_whole_input(split, documents, notices):
    assert len(documents(split(["soon"] * 8 + ["2005"] * 32))) == 40
    assert notices.text.count("rows are faulty") == 1 and "8 of 40 rows" in notices.text
    assert "no document has a date" not in notices.text
    with pytest.raises(InputError, match="the date 'soon'") as caught:
        documents(split(["2005"] * 31 + ["soon"] * 9))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_split_file_without_dates_is_reported_once(saved, documents, notices):
    table = pa.Table.from_pylist(articles([""] * 40)).drop_columns("date")
    assert len(documents(saved(table.to_pandas().to_parquet(row_group_size=5, compression=None)))) == 40
    assert notices.text.count("no document has a date") == 1
