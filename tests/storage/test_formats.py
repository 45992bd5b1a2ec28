"""Knowledge bases as each format version stored them."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.assembly.archive import contents, news, term_of
from tests.support import facts, run
from tfwin_kb import Attribute, KnowledgeBase, LossError, demo
from tfwin_kb.storage.snapshot import FORMAT_VERSION

PERU = facts([("Peru", "Alan García", "2006", "2011")])
AS_STORED = ["term", "entity", "value", "start", "end", "start_latest", "confidence", "value_qid", "verdict"]


def stored(version, folder):
    return KnowledgeBase.open(shutil.copytree(Path(__file__).with_name(f"format-{version}"), folder / "kb"))


@pytest.fixture
def kb(tmp_path):
    return stored(1, tmp_path)


def test_version_1_opens_as_stored_and_reading_it_writes_nothing(kb, tmp_path):
    before = contents(kb.path)
    (kb.path / ".cache").touch()  # as on a read-only disk, no cache can be made
    assert kb.terms[AS_STORED].equals(pd.read_parquet(kb.path / "terms.parquet")[AS_STORED])
    assert kb.links["edited"].sum() == 1
    assert "Bachelet" in run("ask", kb.path, "Who was president of Chile in 2008?").stdout
    assert "is sworn in" in run("explain", kb.path, "Chile", "Bachelet").stdout
    sure = kb.query("SELECT ?term { ?term tfwin:heldFrom [] ; tfwin:heldUntil [] }")
    assert len(list(sure)) == len(kb.terms)
    kb.export(path=tmp_path / "terms.csv")
    for command, *arguments in (
        *(["check"], ["patterns"], ["offices"], ["review"], ["correct", "list"]),
        ["evaluate", tmp_path / "terms.csv"],
        ["export", "--format", "quickstatements"],
    ):
        run(command, kb.path, *arguments)
    assert contents(kb.path) == before | {kb.path / ".cache": b""}


def test_version_1_keeps_its_terms_through_a_validation_and_an_edit(kb):
    before = kb.terms[AS_STORED[:-2]]
    kb.validate(demo.REFERENCE)
    kb.link("president", "entity", "Chile", qid="Q1")
    assert json.loads((kb.path / "manifest.json").read_text())["format_version"] == FORMAT_VERSION
    assert kb.terms[AS_STORED[:-2]].equals(before) and set(kb.terms["entity_qid"]) == {"Q1"}
    kb.add(PERU)
    assert set(kb.observations["role"]) >= {"president"}


def test_version_1_is_read_and_inferred_anew_at_its_next_add(kb):
    before, old = kb.terms, kb.observations
    changes = kb.add(PERU)
    assert set(kb.terms["value"]) == {*before["value"], "Alan García"}
    assert kb.links["edited"].sum() == 1
    assert kb.attributes["president"].titles == Attribute.load("president").titles
    assert "imported" not in set(kb.terms["start_basis"][kb.terms["entity"] == "Chile"])
    assert changes["value"][changes["handover"] != ""].tolist() == ["Alan García"]
    # The whole documents take the place of the sentences that were kept of them.
    count = len(kb.observations)
    whole = old.drop_duplicates("sentence")
    kb.add(news(*zip(whole["published"], whole["sentence"].astype("str") + " It rained.", strict=True)))
    assert len(kb.observations) == count


def test_version_1_takes_corrections_and_is_guarded(kb):
    with pytest.raises(LossError):
        KnowledgeBase.build(PERU, "president", kb.path)
    kb.reject("Chile", "Lagos")
    assert "Michelle Bachelet" in set(kb.terms["value"]) and "Ricardo Lagos" not in set(kb.terms["value"])


@pytest.mark.parametrize("version", [2, 3])
def test_a_later_version_opens_as_stored_and_its_decisions_outlive_an_add(version, tmp_path):
    kb = stored(version, tmp_path)
    before = contents(kb.path)
    assert kb.terms[AS_STORED].equals(pd.read_parquet(kb.path / "terms.parquet")[AS_STORED])
    assert kb.check().conforms and "Bachelet" in kb.ask("Who was president of Chile in 2008?").text
    assert "is sworn in" in str(kb.explain("Chile", "Bachelet")) and str(kb.review())
    assert contents(kb.path) == before
    holders = set(kb.terms["value"])
    kb.add(PERU)
    assert set(kb.terms["value"]) == holders | {"Alan García"} and "Eduardo Frei" not in holders
    lagos = term_of(kb, "Ricardo Lagos")
    assert (lagos["end"], lagos["end_basis"], lagos["value_qid"]) == ("2006-03-11", "corrected", "Q999")
    assert term_of(kb, "Vicente Fox")["verdict"] == "confirmed"


def test_there_is_a_stored_example_of_each_version():
    manifests = sorted(Path(__file__).parent.glob("format-*/manifest.json"))
    versions = [json.loads(each.read_bytes())["format_version"] for each in manifests]
    assert versions == list(range(1, FORMAT_VERSION + 1))
