import io

import pandas as pd
import pytest

from tests.servers import free_ports
from tests.support import CHILE, facts, invented_observations, kb_of, observation_file, run
from tfwin_kb import KnowledgeBase, ServiceError, TfwinError, demo


@pytest.fixture(scope="module")
def inferred(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inferred")
    path = observation_file(folder / "data_post_CP.txt", invented_observations())
    assert (
        "24 terms of 8 entities"
        in run("build", path, "--attribute", "president", "--out", folder / "kb").stdout
    )
    return KnowledgeBase.open(folder / "kb")


def test_tables_go_out_and_come_back_as_data_frames(inferred):
    assert KnowledgeBase.build(inferred.observations, "president").export() == inferred.export()
    stated = ["entity", "value", "start", "end", "end_earliest", "confidence"]
    assert KnowledgeBase.build(inferred.terms, "president").terms[stated].equals(inferred.terms[stated])


def test_the_csv_has_the_contracts_columns_and_reads_back(tmp_path):
    kb = kb_of([*CHILE, ("NA", "=cmd()", "1990", "")])
    exported = pd.read_csv(io.StringIO(kb.export("csv")), dtype=str, keep_default_na=False)
    contract = "attribute,entity,value,start,end,confidence,entity_qid,value_qid,verdict"
    assert list(exported)[:9] == contract.split(",")
    assert exported.iloc[0, :9].tolist() == [
        "president",
        "NA",
        "'=cmd()",
        "1990",
        "",
        "",
        "",
        "",
        "not_checked",
    ]
    kb.export(path=tmp_path / "terms.csv")
    assert KnowledgeBase.build(tmp_path / "terms.csv", "president").export() == kb.export()


def test_tfwins_format_gives_a_shared_year_to_the_successor():
    assert kb_of(CHILE).export("tfwin").splitlines()[::3] == [
        "chile\t2000\t2005\tricardo_lagos",
        "chile\t2014\t2018\tmichelle_bachelet",
    ]


def test_imported_terms_never_compete():
    assert len(kb_of([("club", "a", "2003", "2009"), ("nation", "a", "2004", "2012")], "player").terms) == 2


def test_several_attributes():
    table = facts(CHILE).assign(attribute=["president"] * 3 + ["Prime Minister"])
    kb = KnowledgeBase.build(table, ["prime_minister", "president"])
    assert kb.export("turtle", attribute="prime_minister").count("a wikibase:Statement") == 1
    assert len(kb.export("tfwin", attribute="president").splitlines()) == 3
    assert (
        "choose president or prime_minister"
        in run("export", kb.path, "--format", "tfwin", exit_code=1).stderr
    )
    with pytest.raises(TfwinError, match="attribute column"):
        KnowledgeBase.build(facts(CHILE), ["prime_minister", "president"])


def test_an_absent_seed_is_named_and_nothing_is_written(tmp_path):
    path = observation_file(tmp_path / "data_post_CP.txt", invented_observations())
    failed = run("build", path, "--attribute", "foreign_minister", "--out", tmp_path / "kb", exit_code=1)
    assert "never has the seed pattern '$COUNTRY foreign minister $PERSON'" in failed.stderr
    assert not (tmp_path / "kb").exists()


@pytest.mark.parametrize("base", ["kb", "http://example.org/a b/", "http://www.wikidata.org/entity/"])
def test_a_bad_base_is_refused(base):
    with pytest.raises(TfwinError, match="base"):
        kb_of(CHILE, base=base)


def test_explain_shows_evidence_and_rivals(inferred):
    [term] = inferred.explain("Ana", "anaokafor").terms
    assert term.supporting["pattern"].tolist() == [
        "$COUNTRY president $PERSON",
        "president $PERSON of $COUNTRY",
    ]
    assert term.supporting["count"].tolist() == [126, 54]
    assert "Putter Ana" in run("explain", inferred.path, "ana", "putter").stdout
    assert "atlantis" in run("explain", inferred.path, "atlantis", exit_code=1).stderr


def test_a_holders_other_term_is_no_evidence_against_this_one(demo_kb):
    first, second = demo_kb.explain("Chile", "Bachelet").terms
    assert "$COUNTRY president $PERSON" in set(first.supporting["pattern"]) & set(
        second.supporting["pattern"]
    )
    assert "$COUNTRY president $PERSON" not in {*first.opposing["pattern"], *second.opposing["pattern"]}


def test_patterns_gives_the_reliability_table(inferred):
    reliability = inferred.reliabilities().set_index("pattern")["post_reliability"]
    assert reliability["$COUNTRY president $PERSON"] > 0 > reliability["$COUNTRY golfer $PERSON"]
    assert "one_value_at_a_time" in run("patterns", inferred.path).stdout


def test_every_statement_from_text_quotes_its_sources(demo_kb):
    quotes = demo_kb.query(
        """SELECT * { ?statement prov:wasDerivedFrom [
            pr:P1683 ?quote ; pr:P854 ?url ; pr:P577 ?date ; tfwin:document ?id ] }"""
    ).to_frame()
    assert quotes["statement"].nunique() == len(demo_kb.terms)
    news = pd.read_csv(demo.NEWS).set_index("id")
    for row in quotes.itertuples():
        source = news.loc[row.id]
        assert row.quote in source["text"]
        assert (row.url, row.date[:10]) == (source["url"], source["date"])


def test_add_gives_the_result_of_a_rebuild_and_says_what_changed(tmp_path):
    news = pd.read_csv(demo.NEWS)
    news[news["date"] < "2012"].to_csv(old := tmp_path / "old.csv", index=False)
    news[news["date"] > "2011"].to_csv(new := tmp_path / "new.csv", index=False)
    kb = KnowledgeBase.build(old, "president", tmp_path / "kb")
    old.unlink()
    changes = kb.add(new).set_index("value")["change"]
    assert (changes["Emmanuel Macron"], changes["Nicolas Sarkozy"]) == ("began", "ended")
    assert kb.export() == KnowledgeBase.build(news, "president").export()
    assert "No term changed" in run("add", kb.path, new).stdout


def test_the_demo_finds_two_terms_of_one_holder_and_none_of_its_noise(demo_kb):
    terms = demo_kb.terms
    bachelet = terms[terms["value"] == "Michelle Bachelet"]
    assert bachelet["start"].str[:4].tolist() == ["2006", "2014"] and bachelet["ended"].all()
    latest_end = bachelet["end"].where(bachelet["end"] != "", bachelet["end_latest"])
    assert latest_end.str[:4].tolist() == ["2010", "2018"]
    assert not terms["value"].str.contains("Gore|Cheney|Biden|Ochoa|Woods|Jospin|Clegg|Nadal").any()
    assert {"confirmed", "new"} <= set(terms["verdict"])
    assert demo_kb.check().conforms


def test_an_imported_fact_stands_in_place_of_the_same_inferred_term():
    kb = KnowledgeBase.build(
        [demo.NEWS, facts([("mexico", "vicente_fox", "2000", "2006-11-30")])], "president"
    )
    assert kb.terms["end"][kb.terms["value_label"] == "Vicente Fox"].tolist() == ["2006-11-30"]


def test_a_files_ending_names_the_format_and_the_compression(tmp_path):
    kb = kb_of(CHILE)
    run("export", kb.path, "-o", tmp_path / "terms.csv.gz")
    assert len(pd.read_csv(tmp_path / "terms.csv.gz")) == 4
    assert ".xlsx names no format" in run("export", kb.path, "-o", tmp_path / "terms.xlsx").stderr
    (tmp_path / "plain.ttl.gz").write_text("not packed")
    assert "plain.ttl.gz: Not a gzipped file" in run("check", tmp_path / "plain.ttl.gz", exit_code=1).stderr


def test_evaluate_overwrites_neither_the_links_nor_the_truth(tmp_path):
    kb = kb_of(CHILE)
    kb.export(path=(truth := tmp_path / "truth.csv"))
    for target in (truth, kb.path / "links.csv"):
        before = target.read_bytes()
        run("evaluate", kb.path, truth, "--errors", target, exit_code=1)
        assert target.read_bytes() == before


def test_explain_takes_a_holders_name_alone(demo_kb):
    assert [term.statement["value"] for term in demo_kb.explain("Fox").terms] == ["Vicente Fox"]


def test_a_failed_validation_keeps_the_earlier_verdicts():
    kb = kb_of(CHILE)
    verdicts = kb.validate(demo.REFERENCE).verdicts
    with pytest.raises(ServiceError, match="earlier verdicts stand"):
        kb.validate(f"http://127.0.0.1:{free_ports(1)[0]}/query")
    assert kb.summary().verdicts == verdicts and verdicts["confirmed"] == 4


@pytest.mark.parametrize(("qid", "cause"), [("Q16", "is no person"), ("Q999999", "has no item")])
def test_a_mistyped_link_gives_no_edit(qid, cause):
    kb = kb_of([("spain", "ana_alba", "1950", "1955")], "prime_minister")
    header = "attribute,role,entity,value,year,qid,suggested_qid"
    (kb.path / "links.csv").write_text(f"{header}\nprime_minister,value,spain,ana_alba,,{qid},\n")
    kb.validate(demo.REFERENCE)
    assert cause in kb.terms["verdict_note"][0]
    assert kb.export("quickstatements") == ""


def test_only_the_default_method_proposes_edits(demo_kb):
    assert "Q463533\tP39" in demo_kb.export("quickstatements")
    baseline = KnowledgeBase.build(demo.NEWS, "president", method="majority-intervals")
    assert baseline.validate(demo.REFERENCE).verdicts["new"] > 0
    assert baseline.export("quickstatements") == ""


def test_ask_says_when_wikidata_contradicts_its_answer():
    kb = kb_of([("chile", "Vicente Fox", "2001", "2004")])
    kb.validate(demo.REFERENCE)
    assert (
        "Wikidata contradicts the term of Vicente Fox" in kb.ask("Who was president of Chile in 2002?").text
    )


def test_a_table_without_rows_is_called_so(tmp_path):
    (empty := tmp_path / "facts.csv").write_text("entity,value,start,end\n")
    with pytest.raises(TfwinError, match="a header, but no rows"):
        KnowledgeBase.build(empty, "president")
