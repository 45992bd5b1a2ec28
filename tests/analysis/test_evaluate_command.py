import pandas as pd
from click.testing import CliRunner

from tests.support import kb_of, run
from tfwin_kb import KnowledgeBase
from tfwin_kb.cli import main


def test_evaluate_prints_the_scores_and_writes_the_tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "found.tsv").write_text("mexico\t2000\t2003\tvicente_fox\n")
    (tmp_path / "truth.tsv").write_text("mexico\t2000\t2011\tvicente_fox\n")
    KnowledgeBase.build("found.tsv", "president", "kb")
    result = CliRunner().invoke(main, "evaluate kb truth.tsv --years 2000 2007 --errors e.csv --curve c.csv")
    assert result.exit_code == 0, result.output
    assert ["paper", "1.000", "0.500", "0.667"] in map(str.split, result.stdout.splitlines())
    assert pd.read_csv("e.csv")[["error", "first_year", "last_year"]].to_numpy().tolist() == [
        ["missed", 2004, 2007]
    ]
    assert list(pd.read_csv("c.csv")["recall"]) == [0.5]


def test_aliases_join_entities_and_each_statement_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "truth.csv").write_text("entity,value,start,end\nAztlan,Vicente Fox,2000,2006\n")
    (tmp_path / "aliases.csv").write_text("alias,entity\nAztlan,Mexico\n")
    kb_of([("mexico", "vicente_fox", "2001", "2006")], out="kb")
    run("evaluate", "kb", "truth.csv", "--aliases", "aliases.csv", "--statements", "s.csv")
    assert pd.read_csv("s.csv")[["fault", "true_start"]].to_numpy().tolist() == [["wrong start", 2000]]
    run("evaluate", "kb", "truth.csv", "--aliases", "aliases.csv", "--errors", "aliases.csv", exit_code=1)
