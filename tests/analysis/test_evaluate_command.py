import pandas as pd
from click.testing import CliRunner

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
