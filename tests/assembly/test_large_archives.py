"""A small archive, cut as finely as a large one is."""

import json
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

from tests.assembly.archive import ARCHIVE, ATTRIBUTES, contents, holders, news
from tfwin_kb import (
    InputError,
    KnowledgeBase,
    KnowledgeBaseError,
    LossError,
    TfwinError,
    keys,
    spilling,
    tables,
    workers,
)
from tfwin_kb.inference import splitting
from tfwin_kb.inputs import documents
from tfwin_kb.text import batches, extraction

BATCH_BYTES = 1500
# Builds with batches of that size, and dies when it comes to its third.
KILLED = f"""
import os, sys
from tfwin_kb import KnowledgeBase
from tfwin_kb.text import batches, extraction
batches.BATCH_BYTES, read, turns = {BATCH_BYTES}, extraction.read_batch, iter([False, False, True])
extraction.read_batch = lambda *given: os.kill(os.getpid(), 9) if next(turns) else read(*given)
KnowledgeBase.build(sys.argv[1], {ATTRIBUTES}, sys.argv[2], jobs=1)
"""


@pytest.fixture
def finely_cut(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", BATCH_BYTES)
    monkeypatch.setattr(documents, "PIECE_BYTES", 1)
    monkeypatch.setattr(splitting, "TASK_ROWS", 10)
    monkeypatch.setattr(spilling, "ROWS_IN_MEMORY", 5)


@pytest.fixture
def files(tmp_path):
    """Many small files, and one that is too large to leave to one worker."""
    (folder := tmp_path / "news").mkdir()
    for first in range(0, 40, 4):
        ARCHIVE[first : first + 4].to_json(folder / f"{first:02}.jsonl", orient="records", lines=True)
    ARCHIVE[40:].to_csv(folder / "rest.csv", index=False)
    return folder


@pytest.fixture
def read_here(monkeypatch):
    """The documents that this process reads."""
    texts, read = [], extraction.read_batch

    def counting(request, batch):
        texts.extend(batch["text"].to_pylist())
        return read(request, batch)

    monkeypatch.setattr(extraction, "read_batch", counting)
    return texts


def built(inputs, folder, **options):
    """The bytes of each file. The knowledge base is moved, since it knows where it lies."""
    KnowledgeBase.build(inputs, ATTRIBUTES, folder / "kb", **options)
    assert not (folder / "kb/.unfinished").exists()
    found = {path.name: content for path, content in contents(folder / "kb").items()}
    shutil.rmtree(folder / "kb")
    return found


def test_how_the_archive_is_cut_changes_no_finding(kb, files, finely_cut):
    cut = KnowledgeBase.build(files, ATTRIBUTES, jobs=1)
    assert cut.export() == kb.export()
    for name in ("observations", "patterns", "candidates", "invariants"):
        pd.testing.assert_frame_equal(getattr(cut, name).astype("str"), getattr(kb, name).astype("str"))


def test_all_cores_give_the_bytes_of_one_and_open_their_own_files(files, tmp_path, finely_cut, monkeypatch):
    alone, opened, read = built(files, tmp_path, jobs=1), [], documents.Piece.read
    monkeypatch.setattr(documents.Piece, "read", lambda piece: opened.extend(piece.paths) or read(piece))
    assert built(files, tmp_path, jobs=2) == alone
    assert [each.name for each in opened] == ["rest.csv"]


def test_no_file_depends_on_the_order_of_python_s_sets(files, tmp_path):
    def built_with(seed):
        command = [sys.executable, "-m", "tfwin_kb", "build", files, "--out", out := tmp_path / seed]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        return {each.relative_to(out): each.read_bytes() for each in out.rglob("*") if each.is_file()}

    assert built_with("1") == built_with("2")


def test_a_cluster_gives_the_same_bytes(files, tmp_path, finely_cut, monkeypatch, read_here):
    distributed = pytest.importorskip("distributed")
    alone = built(files, tmp_path, jobs=1)
    read_here.clear()
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        victim = cluster.workers[0].pid

        def kill_after_the_first_part():
            while not list((tmp_path / "kb").glob(".unfinished/*.parquet")):
                time.sleep(0.005)
            os.kill(victim, signal.SIGKILL)

        threading.Thread(target=kill_after_the_first_part, daemon=True).start()
        assert built(files, tmp_path, scheduler=cluster.scheduler_address) == alone
        assert victim not in [each.pid for each in cluster.workers.values()]
        monkeypatch.setattr(workers._Cluster, "see", lambda *_: False)  # as if it had another disk
        assert built(files, tmp_path, scheduler=cluster.scheduler_address) == alone
        kb = KnowledgeBase.build(ARCHIVE[:-20], ATTRIBUTES, jobs=1)
        read_here.clear()
        kb.add(ARCHIVE[-20:], scheduler=cluster.scheduler_address)
    assert kb.export().encode() == alone["graph.ttl"] and not read_here


def test_a_killed_build_goes_on_from_its_finished_parts(kb, tmp_path, monkeypatch, read_here, caplog):
    monkeypatch.setattr(batches, "BATCH_BYTES", BATCH_BYTES)
    caplog.set_level(logging.INFO, "tfwin_kb")
    source, out = tmp_path / "news.csv", tmp_path / "killed"
    assert subprocess.run([sys.executable, "-c", KILLED, source, out], check=False).returncode == -9
    with pytest.raises(KnowledgeBaseError, match="its build has not finished"):
        KnowledgeBase.open(out)
    other = shutil.copytree(out, tmp_path / "other")

    assert KnowledgeBase.build(source, ATTRIBUTES, out, jobs=1).export() == kb.export()
    spared = len(ARCHIVE) - len(read_here)
    assert spared > len(ARCHIVE) / 3 and f"{spared} of them in an earlier run" in caplog.text
    # Parts that were read for other attributes are of no use.
    read_here.clear()
    KnowledgeBase.build(source, "president", other, jobs=1)
    assert len(read_here) == len(ARCHIVE) and not (other / ".unfinished").exists()


def test_a_bad_file_at_the_end_costs_none_of_the_reading(files, tmp_path, finely_cut, read_here):
    (bad := files / "z.jsonl").write_text('{"date": "soon", "text": "It rained."}\n' * 5)
    with pytest.raises(InputError, match=r"z\.jsonl"):
        KnowledgeBase.build(files, ATTRIBUTES, tmp_path / "kb", jobs=2)
    bad.unlink()
    assert len(holders(KnowledgeBase.build(files, ATTRIBUTES, tmp_path / "kb", jobs=1), "Chile")) == 3
    assert not read_here


def test_add_reads_only_what_is_new_and_keeps_the_files_few(kb, read_here):
    text = "Chilean President Irene Valdivia visits town {}."
    days = [news((f"2011-01-0{day}", text.format(day))) for day in "1234"]
    for day in days:
        kb.add(day, jobs=1)
    assert read_here == pd.concat(days)["text"].tolist()
    packs = json.loads((kb.path / "manifest.json").read_bytes())["packs"]
    assert sorted(each.name for each in kb.path.glob("*.zip")) == sorted(packs) and len(packs) <= 2
    assert kb.export() == KnowledgeBase.build([ARCHIVE, *days], ATTRIBUTES, jobs=1).export()


def test_a_file_that_grows_is_stored_once_and_the_user_s_own_zip_stays(tmp_path):
    source, sizes = tmp_path / "daily.csv", []
    ARCHIVE[:-3].to_csv(source, index=False)
    kb = KnowledgeBase.build(source, ATTRIBUTES, tmp_path / "kb", jobs=1)
    (own := kb.path / "parts-2019.zip").write_bytes(b"mine")
    for end in (-2, -1, None):
        ARCHIVE[:end].to_csv(source, index=False)
        kb.add(source, jobs=1)
        sizes.append(len(kb.snapshot().parts().rows(keys.KEYS)))
    assert sizes == [len(ARCHIVE) - 2, len(ARCHIVE) - 1, len(ARCHIVE)] and own.exists()
    assert kb.export() == KnowledgeBase.build(source, ATTRIBUTES, jobs=1).export()


def test_reading_a_file_again_leaves_another_file_s_copies_of_its_documents(tmp_path):
    text = "Chilean President Rosa Paz opens bridge {}."
    both = news(*((f"2010-0{month}-01", text.format(month)) for month in "1234"))
    one, other = tmp_path / "one.csv", tmp_path / "other.csv"
    both.assign(filed="2012-01-01").to_csv(one, index=False)
    both.assign(written="2013-01-01").to_csv(other, index=False)
    kb = KnowledgeBase.build([one, other], "president", jobs=1)
    for source, column, first in ((one, "filed", "2010"), (other, "written", "2012")):
        kb.add(source, columns={"date": column}, jobs=1)
        assert kb.terms["held_from"].min()[:4] == first


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named_and_costs_none_of_the_reading(
    files, tmp_path, finely_cut, monkeypatch, read_here
):
    with monkeypatch.context() as full:
        full.setattr(tempfile, "TemporaryFile", lambda **_: Path("/dev/full").open("r+b", buffering=0))  # noqa: SIM115
        with pytest.raises(TfwinError, match="No space left on device; set TMPDIR"):
            KnowledgeBase.build(files, ATTRIBUTES, tmp_path / "kb", jobs=1)
    read_here.clear()
    assert len(holders(KnowledgeBase.build(files, ATTRIBUTES, tmp_path / "kb", jobs=1), "Chile")) == 3
    assert not read_here


def test_a_damaged_part_of_a_stopped_build_is_named(files, tmp_path, finely_cut):
    (bad := files / "z.jsonl").write_text('{"date": "soon", "text": "It rained."}\n' * 5)
    with pytest.raises(InputError):
        KnowledgeBase.build(files, ATTRIBUTES, tmp_path / "kb", jobs=1)
    bad.unlink()
    next(tmp_path.glob("kb/.unfinished/*.parquet")).write_bytes(b"PAR1" * 9)
    with pytest.raises(KnowledgeBaseError, match=r"\.unfinished: .*delete it"):
        KnowledgeBase.build(files, ATTRIBUTES, tmp_path / "kb", jobs=1)


def test_a_rebuild_keeps_no_sentence_of_what_it_replaces(kb):
    before, chile = kb.snapshot(), ARCHIVE[ARCHIVE["text"].str.contains("Chile|Spanish")]
    with pytest.raises(LossError, match="30 sentences"):
        KnowledgeBase.build(chile, ATTRIBUTES, kb.path)
    KnowledgeBase.build(chile, ATTRIBUTES, kb.path, replace=True)
    assert len(list(kb.path.glob("*.zip"))) == 1
    sentences = [each.parts().rows({"sentence": "category"})["sentence"] for each in (before, kb.snapshot())]
    assert [each.str.contains("Peru").any() for each in sentences] == [True, False]


def test_a_damaged_pack_is_named_and_building_again_mends_it(kb, tmp_path):
    [pack] = kb.path.glob("*.zip")
    content = bytearray(pack.read_bytes())
    content[200:210] = bytes(10)
    pack.unlink()
    pack.write_bytes(content)
    with pytest.raises(KnowledgeBaseError, match=f"{pack.name} is damaged"):
        KnowledgeBase.open(kb.path).add(news(("2011-01-01", "It rained.")))
    assert len(KnowledgeBase.build(tmp_path / "news.csv", ATTRIBUTES, kb.path).observations) == len(ARCHIVE)


def test_a_document_dated_decades_from_the_rest_is_named_and_not_used(caplog):
    stray = news(("1970-01-01", "Chilean President Rosa Paz opens a bridge.")).assign(id="stray")
    assert "Rosa Paz" not in holders(KnowledgeBase.build([ARCHIVE, stray], "president"), "Chile")
    assert "stray (1970-01-01: “Chilean President Rosa Paz" in caplog.text


def test_keys_are_those_that_stored_knowledge_bases_hold():
    stored = KnowledgeBase.open(Path(__file__).parents[1] / "storage/format-3").snapshot().parts()
    rows = stored.rows(tables.OBSERVATIONS | keys.KEYS)
    again = keys.keyed(rows.drop(columns=list(keys.KEYS)))
    assert len(rows) and again[list(keys.KEYS)].equals(rows[list(keys.KEYS)])


def test_new_parts_have_the_columns_of_stored_ones(kb):
    """`add` puts both together, so a change to them needs a new format version."""
    stored = KnowledgeBase.open(Path(__file__).parents[1] / "storage/format-3")
    old, new = (next(each.snapshot().parts()._each(lambda file: file.read())) for each in (stored, kb))
    assert old.schema == new.schema
