"""The real corpora with their true terms, read once and ready for the default method."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from tfwin_kb import KnowledgeBase, names, scoring, tables
from tfwin_kb.inputs import read_facts
from tfwin_kb.mapping import Attribute

LEADERS = ("president", "prime_minister", "foreign_minister")
_DIGEST, _NEWSWIRE = "news/wikipedia-current-events.jsonl.gz", "news/newswire-2006-2013.jsonl.gz"
_POLITICS = "news/us-politics-2012-2016.jsonl.gz"
_COUNTRIES, _TEAMS = (f"tfwin/data_text_{name}.txt.zip" for name in ("CP", "SP"))


@dataclass(frozen=True)
class Corpus:
    name: str
    source: str
    attributes: tuple[str, ...]  # none: every office

    truth: str
    years: tuple[int, int]
    aliases: str | None = "truth/dated/aliases.tsv"  # without them, names must be spelled as in the truth

    holders: bool = False  # whether the pairs are also judged by the list of all who were ever president

    def build(self, shared: Path) -> KnowledgeBase:
        return KnowledgeBase.build(shared / "data" / self.source, self.attributes)

    def judge(self, shared: Path, attributes: Iterable[Attribute]) -> "Judge":
        path = shared / "data" / self.truth
        if path.suffix == ".csv":
            truth = pd.read_csv(path, dtype="str", keep_default_na=False)
            if len(self.attributes) == 1:
                truth = truth[truth["attribute"].str.contains(self.attributes[0])]
        else:
            truth = read_facts(path).assign(attribute=self.attributes[0])
        lines = (shared / "data" / self.aliases).read_text("utf-8").splitlines() if self.aliases else None
        aliases = lines and dict(line.split("\t")[:2] for line in lines)
        return Judge(truth, aliases, list(attributes), self.years)


@dataclass(frozen=True)
class Judge:
    truth: pd.DataFrame
    aliases: dict[str, str] | None
    attributes: list[Attribute]
    years: tuple[int, int]

    def match(self, terms: pd.DataFrame) -> scoring.Matched:
        terms = tables.conform(terms, tables.TERMS)
        return scoring.Matched.by_name(
            terms, self.truth, self.aliases, self.attributes, exact=not self.aliases
        )

    def dates(self, terms: pd.DataFrame) -> scoring.DateScores:
        return scoring.score_dates(self.match(terms), self.years)

    def by_year(self, terms: pd.DataFrame) -> scoring.YearScores:
        return scoring.score_years(self.match(terms), self.attributes, self.years)


# Judged on what the graph states.
DATED = [
    Corpus("digest", _DIGEST, LEADERS, "truth/dated/leaders.csv", (2003, 2021)),
    Corpus("newswire", _NEWSWIRE, LEADERS, "truth/dated/leaders.csv", (2007, 2013)),
    Corpus("US politics", _POLITICS, LEADERS, "truth/dated/leaders.csv", (2012, 2016)),
    Corpus("chief executives", _NEWSWIRE, ("ceo",), "truth/dated/ceo.csv", (2007, 2012)),
    Corpus("US offices", _POLITICS, (), "truth/dated/us-offices.csv", (2012, 2016)),
]
# Judged by year, on the estimates.
_PRESIDENTS = "truth/presidents-2003-2021.tsv", (2003, 2021), "truth/country-aliases.tsv"
BY_YEAR = [
    Corpus("digest", _DIGEST, ("president",), *_PRESIDENTS),
    Corpus("newswire", _NEWSWIRE, ("president",), _PRESIDENTS[0], (2007, 2013), _PRESIDENTS[2]),
    Corpus(
        "CP file",
        _COUNTRIES,
        ("president",),
        "tfwin/groundtruth_president.txt",
        (1, 2016),
        None,
        holders=True,
    ),
    Corpus("SP file", _TEAMS, ("player",), "truth/baseball-players-1985-2016.tsv", (1985, 2016), None),
]
MINISTERS = [
    Corpus(f"CP file, {name}", _COUNTRIES, (name,), "truth/dated/leaders.csv", (1990, 2010))
    for name in LEADERS[1:]
]


def real_holders(shared: Path, terms: pd.DataFrame) -> pd.Series:
    """For each pair of the CP file's terms that is judged, whether it was ever president."""

    def pairs(rows: Iterable[Sequence[str]]) -> set[tuple[str, str]]:
        return {(names.fold(row[0]), names.fold(row[1])) for row in rows}

    real, unsure = (
        pairs(
            line.split("\t") for line in (shared / f"data/truth/{name}.tsv").read_text("utf-8").splitlines()
        )
        for name in ("ever-president", "ever-president-unsure")
    )
    return pd.Series(
        [pair in real for pair in pairs(terms[["entity", "value"]].to_numpy()) - unsure], dtype=bool
    )
