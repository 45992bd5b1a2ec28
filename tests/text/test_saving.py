import pytest
from click.testing import CliRunner

from tests.text.reading import documents, read
from tfwin_kb.cli import main
from tfwin_kb.inputs import gather

TEXTS = [
    "Mexican President Vicente Fox, who took office on 1 December 2000, spoke.",
    '=1+1, "said" former Chilean President Eduardo Frei.',
]
TFWIN_COLUMNS = ["pattern", "entity", "value", "signal", "year", "count"]


@pytest.fixture
def extract(tmp_path):
    documents(*TEXTS).to_pandas().to_json(tmp_path / "news.jsonl", orient="records", lines=True)

    def run(out, *options):
        arguments = [tmp_path / "news.jsonl", "--attribute", "president", "--out", tmp_path / out, *options]
        return CliRunner().invoke(main, ["extract", *map(str, arguments)])

    return run


def rows(observations, columns):
    return sorted(observations[columns].to_numpy().tolist())


@pytest.mark.parametrize("name", ["found.parquet", "found.CSV", "found.csv.gz", "found.txt"])
def test_each_format_is_read_back(extract, tmp_path, name):
    assert extract(name).exit_code == 0
    columns = TFWIN_COLUMNS + (
        [] if name.endswith("txt") else ["month", "day", "edge", "document", "sentence"]
    )
    assert rows(gather([tmp_path / name]).observations, columns) == rows(read(*TEXTS), columns)


@pytest.mark.parametrize(
    ("arguments", "years"),
    [
        (["data_post_CP.txt"], [2001, 2001]),
        (["data_text_CP.txt"], [2000]),
        (["x.txt", "--signal", "tag"], [2000]),
    ],
)
def test_one_signal_gives_the_authors_nine_columns(extract, tmp_path, arguments, years):
    assert extract(*arguments).exit_code == 0
    header, *lines = (line.split("\t") for line in (tmp_path / arguments[0]).read_text().splitlines())
    assert len(header) == 9
    assert [int(line[header.index("TM")]) for line in lines] == years


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["data_post_CP.txt", "--signal", "tag"], "says that its signal is post"),
        (["news.jsonl"], "is an input"),
        (["missing/found.csv"], "No such file"),
    ],
)
def test_a_wrong_target_is_refused_and_nothing_changes(extract, tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = extract(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_earlier_file_survives_a_run_that_finds_nothing(extract, tmp_path):
    (tmp_path / "found.csv").write_text("earlier")
    (tmp_path / "news.jsonl").write_text('{"date": "2001", "text": "Nothing happened."}\n')
    assert "no observation" in extract("found.csv").stderr
    assert (tmp_path / "found.csv").read_text() == "earlier"
