import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from tests.support import CHILE, facts, kb_of, run
from tfwin_kb import KnowledgeBase, KnowledgeBaseError

PERU = [("peru", "alan_garcia", "2006", "2011")]
EDIT = "attribute,role,entity,value,year,qid,suggested_qid\npresident,entity,chile,,,Q298,\n"
COUNT = "SELECT (COUNT(*) AS ?n) { ?s a wikibase:Statement }"


def state(path):
    """How many terms there are, once tables, graph and store are seen to agree and the edit to be there."""
    kb = KnowledgeBase.open(path)
    [row] = kb.query(COUNT)
    assert row["n"] == len(kb.terms) == kb.export("turtle").count("a wikibase:Statement")
    assert "Q298" in set(kb.terms["entity_qid"])
    return row["n"]


@pytest.fixture
def path(tmp_path):
    kb_of(CHILE, out=tmp_path / "kb")
    (tmp_path / "kb/links.csv").write_text(EDIT)
    assert state(tmp_path / "kb") == 4
    return tmp_path / "kb"


class Crash(BaseException):
    pass


def test_a_stop_at_every_step_leaves_the_old_or_the_new(path, tmp_path, monkeypatch):
    seen = set()
    for stop in count():
        copy, steps = shutil.copytree(path, tmp_path / f"copy{stop}"), count()

        def stopping(step, steps=steps, stop=stop):
            def call(*arguments, **options):
                if next(steps) == stop:
                    raise Crash
                return step(*arguments, **options)

            return call

        with monkeypatch.context() as patch:
            for name in ("rename", "replace"):
                patch.setattr(os, name, stopping(getattr(os, name)))
            patch.setattr(shutil, "rmtree", lambda *_, **__: None)  # a killed process cleans nothing up
            try:
                KnowledgeBase.open(copy).add(facts(PERU))
                break
            except Crash:
                pass
        seen.add(before := state(copy))
        if stop % 8 == 0:
            KnowledgeBase.open(copy).add(facts([("cuba", "a", "1990", "1991")]))
            assert state(copy) == before + 1
    assert seen == {4, 5}


def test_a_full_disk_changes_nothing(path, tmp_path):
    facts([(f"land{n}", f"ruler{n}", "2000", "2001") for n in range(300)]).to_csv(
        tmp_path / "more.csv", index=False
    )
    limited = "import resource as r, tfwin_kb.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (50_000,) * 2); c.main()"
    done = subprocess.run(
        [sys.executable, "-c", limited, "add", path, tmp_path / "more.csv"], capture_output=True
    )
    assert done.returncode == 1
    assert done.stderr.decode().endswith("it is unchanged\n")
    assert state(path) == 4


def test_two_writers_both_land_while_a_reader_reads(path):
    def add(number):
        KnowledgeBase.open(path).add(facts([(f"land{number}", f"ruler{number}", "2000", "2001")]))

    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(add, number) for number in range(3)]
        while not all(writer.done() for writer in writers):
            snapshot = KnowledgeBase.open(path).snapshot()
            assert len(snapshot.table("terms")) == snapshot.turtle().count(b"a wikibase:Statement")
    assert [writer.exception() for writer in writers] == [None] * 3
    assert state(path) == 7


def test_an_open_knowledge_base_never_answers_from_a_stale_store(path):
    kb = KnowledgeBase.open(path)
    assert list(kb.query(COUNT)) == [{"n": 4}]
    kb_of(PERU, out=path, replace=True)
    assert list(kb.query(COUNT)) == [{"n": 1}]


def test_an_edited_link_survives_a_rebuild_without_its_name(path):
    kb_of(PERU, out=path, replace=True)
    kb_of(CHILE + PERU, out=path)
    assert state(path) == 5


def test_a_bad_edit_is_named_and_left_in_place(path):
    (path / "links.csv").write_text(bad := EDIT.replace("Q298", "Chile"))
    assert "links.csv, line 2" in run("export", path, exit_code=1).stderr
    assert (path / "links.csv").read_text() == bad


def test_a_damaged_store_is_made_again(path):
    for file in path.glob(".cache/*/store/*"):
        file.write_text("damaged")
    assert state(path) == 4


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_another_folder_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(KnowledgeBaseError, match="not a knowledge base"):
        kb_of(CHILE, out=tmp_path)
    assert [entry.name for entry in tmp_path.iterdir()] == [name]


def test_an_export_cannot_replace_the_knowledge_bases_own_files(path):
    assert "part of a knowledge base" in run("export", path, "-o", path / "links.csv", exit_code=1).stderr


def test_a_missing_file_is_named_and_a_rebuild_mends_it(path):
    (path / "terms.parquet").unlink()
    assert "terms.parquet is missing" in run("export", path, "--format", "csv", exit_code=1).stderr
    kb_of(CHILE, out=path)
    assert state(path) == 4


def test_a_newer_format_is_refused_by_name(path):
    manifest = json.loads((path / "manifest.json").read_text())
    (path / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    for action in (lambda: KnowledgeBase.open(path), lambda: kb_of(CHILE, out=path)):
        with pytest.raises(KnowledgeBaseError, match="format version 99"):
            action()
