"""No ordinary command destroys an input, an edit or a knowledge base."""

import gzip

import pandas as pd
import pytest

from tests.assembly.archive import ARCHIVE, ATTRIBUTES, contents, holders, news, sightings
from tests.support import CHILE, facts, invented_observations, kb_of, observation_file, run
from tfwin_kb import KnowledgeBase, LossError, demo

BOTH = ["--attribute", "president", "--attribute", "prime_minister"]


def refused(*arguments, keeping):
    before = keeping.read_bytes()
    message = run(*arguments, exit_code=1).stderr
    assert keeping.read_bytes() == before
    return message


def test_no_output_overwrites_an_input(kb, tmp_path):
    source = tmp_path / "news.csv"
    source.write_text(source.read_text() + "2011-01-01,It has grown.,\n")
    (tmp_path / "alias.csv").symlink_to(source)
    for target in (source, tmp_path / "alias.csv"):
        assert "is an input" in refused("export", kb.path, "-o", target, keeping=source)
    report = ["--wikidata", demo.REFERENCE, "--report", source]
    assert "is an input" in refused("validate", kb.path, *report, keeping=source)


def test_an_export_may_replace_an_earlier_one_even_with_an_inputs_name(kb, tmp_path):
    (tmp_path / "out").mkdir()
    for _ in range(2):
        run("export", kb.path, "-o", tmp_path / "out/news.csv")
    assert len(pd.read_csv(tmp_path / "out/news.csv")) == len(kb.terms)


def test_the_files_of_an_input_folder_and_of_any_knowledge_base_are_safe(kb, tmp_path):
    (archive := tmp_path / "archive/2001").mkdir(parents=True)
    (inner := archive / "news.csv.gz").write_bytes(gzip.compress((tmp_path / "news.csv").read_bytes()))
    for target in (inner, kb.path / "links.csv", kb.path / "corrections.csv", kb.path / "terms.parquet"):
        refused("extract", archive.parent, *BOTH, "--out", target, keeping=target)
    kb.add(archive.parent)
    inner.write_bytes(b"changed since")
    refused("export", kb.path, "-o", inner, keeping=inner)


def test_a_build_that_would_lose_terms_names_them_and_needs_replace(kb, tmp_path):
    before = contents(kb.path)
    one = ["build", tmp_path / "news.csv", "--attribute", "president", "--out", kb.path]
    assert "holds 1 term of prime_minister, which would be lost" in run(*one, exit_code=1).stderr
    assert "your own 6 terms" in run("demo", "--out", kb.path, exit_code=1).stderr
    assert contents(kb.path) == before
    run(*one, "--replace")
    assert list(kb.attributes) == ["president"]


def test_added_facts_are_not_lost_to_the_first_builds_command(kb, tmp_path):
    kb.add(facts([("Cuba", "Ana Alba", "1990", "1991")]).assign(attribute="president"))
    with pytest.raises(LossError, match="1 imported fact from DataFrame"):
        KnowledgeBase.build(tmp_path / "news.csv", ATTRIBUTES, kb.path)


def test_a_rebuild_that_loses_nothing_just_works(kb, tmp_path):
    source = tmp_path / "news.csv"
    ARCHIVE[1:].to_csv(source, index=False)
    KnowledgeBase.build(source, ATTRIBUTES, kb.path)  # a file that was put right
    ARCHIVE.to_json(other := tmp_path / "all.jsonl", orient="records", lines=True)
    KnowledgeBase.build(other, ATTRIBUTES, kb.path, method="majority")  # more, in another format
    ARCHIVE[-5:].to_json(other, orient="records", lines=True)
    with pytest.raises(LossError, match=r"all\.jsonl"):
        KnowledgeBase.build(other, ATTRIBUTES, kb.path)


def test_a_demo_may_be_replaced_until_something_is_added_to_it(tmp_path):
    KnowledgeBase.demo(tmp_path / "kb")
    kb_of(CHILE, out=tmp_path / "kb")
    KnowledgeBase.demo(tmp_path / "kb", replace=True).add(facts(CHILE).assign(attribute="president"))
    with pytest.raises(LossError):
        KnowledgeBase.demo(tmp_path / "kb")


def test_a_demo_does_not_replace_a_users_own_build_of_the_same_documents(tmp_path):
    KnowledgeBase.build(demo.NEWS, "president", tmp_path / "kb")
    assert "--replace" in run("demo", "--out", tmp_path / "kb", exit_code=1).stderr


def two_dates(path, rows):
    news(*rows).rename(columns={"date": "filed"}).assign(created_at="2026-05-01").to_csv(path, index=False)
    return path


def test_add_reads_as_the_build_did_and_a_file_can_be_read_again_otherwise(tmp_path):
    first = two_dates(tmp_path / "a.csv", sightings("Chilean President", "Marta Olivares", 2001, 2003))
    second = two_dates(tmp_path / "b.csv", sightings("Chilean President", "Pablo Arenas", 2004, 2006))
    right = KnowledgeBase.build([first, second], "president", columns={"date": "filed"}).export()
    kb = KnowledgeBase.build(first, "president", columns={"date": "filed"})
    kb.add(second)
    assert kb.export() == right
    kb.add(second, columns={"date": "created_at"})
    assert set(kb.observations["year"]) == {2001, 2002, 2003, 2026}
    kb.add(second, columns={"date": "filed"})
    assert kb.export() == right
    kb.add(news(*sightings("Peruvian President", "Tomas Quiroga", 2001, 2003)))  # it has no such column
    assert holders(kb, "Peru") == ["Tomas Quiroga"]


@pytest.mark.parametrize(("name", "factor"), [("data_post_2.txt", 1), ("data_post.txt", 2)])
def test_an_observation_file_that_has_grown_counts_once(tmp_path, name, factor):
    rows = invented_observations()
    kb = KnowledgeBase.build(observation_file(tmp_path / "data_post.txt", rows[:150]), "president")
    grown = observation_file(tmp_path / name, [(*row[:-1], row[-1] * factor) for row in rows])
    kb.add(grown)
    assert kb.export() == KnowledgeBase.build(grown, "president").export()


def test_another_days_observations_under_the_same_name_are_added(tmp_path):
    rows = invented_observations()
    kb = KnowledgeBase.build(observation_file(tmp_path / "data_post.txt", rows[:150]), "president")
    kb.add(observation_file(tmp_path / "data_post.txt", rows[150:]))
    assert kb.observations["count"].sum() == sum(row[-1] for row in rows)


def test_a_newer_table_closes_an_open_term_and_an_edited_one_moves_its_dates(tmp_path):
    closed = [("Chile", "Ana Alba", "2018-03-11", "2022-03-11"), ("Chile", "Luis Soto", "2022-03-11", "")]
    kb = kb_of([("Chile", "Ana Alba", "2018-03-11", "")])
    facts(closed).to_csv(table := tmp_path / "terms.csv", index=False)
    assert kb.add(table)["change"].tolist() == ["ended", "began"]
    assert kb.export() == kb_of(closed).export()
    table.write_text(table.read_text().replace("2022-03-11", "2022-03-12"))
    kb.add(table)
    assert kb.terms[["start", "end"]].to_numpy().tolist() == [
        ["2018-03-11", "2022-03-12"],
        ["2022-03-12", ""],
    ]


def test_the_sheets_tell_excel_their_encoding(kb):
    for sheet in ("links.csv", "corrections.csv"):
        assert (kb.path / sheet).read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_knowledge_base_may_lie_in_its_own_archive(tmp_path):
    facts(CHILE).to_csv(tmp_path / "terms.csv", index=False)
    graphs = {KnowledgeBase.build(tmp_path, "president", tmp_path / "kb").export() for _ in range(2)}
    assert len(graphs) == 1


@pytest.mark.parametrize("table", ["links", "corrections", "verdicts", "readings"])
def test_building_again_mends_a_missing_table_and_keeps_the_sheets(kb, tmp_path, table):
    kb.link("president", "entity", "Chile", qid="Q298")
    kb.reject("Chile", "Arenas")
    graph = kb.export()
    (kb.path / f"{table}.parquet").unlink()
    assert KnowledgeBase.build(tmp_path / "news.csv", ATTRIBUTES, kb.path).export() == graph


def test_a_name_is_no_formula_in_tfwins_format(tmp_path):
    kb = kb_of([("Chile", "=1+1", "2000", "2004")])
    kb.export(path=tmp_path / "terms.tsv")
    assert (tmp_path / "terms.tsv").read_text() == "Chile\t2000\t2004\t'=1+1\n"
    assert holders(KnowledgeBase.build(tmp_path / "terms.tsv", "president"), "Chile") == ["=1+1"]
