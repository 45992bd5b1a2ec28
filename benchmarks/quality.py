"""How right the default method is on real data: scores, calibration and the coverage of its ranges.

Its constants were tuned on the entities of one half, chosen by a hash of the name. The other is held out.
"""

import importlib.util
import zlib
from collections import defaultdict
from functools import cache
from pathlib import Path

import pandas as pd

from benchmarks import harness
from tfwin_kb import KnowledgeBase
from tfwin_kb.mapping import Attribute
from tfwin_kb.terminal import table
from tfwin_kb.time.years import held_years

_HALVES = {"tuning": {0}, "held out": {1}, "all": {0, 1}}
_CONFIDENCES = [0.5, 0.7, 0.9, 1]
_NEWS_YEARS = (2003, 2021)
_LAST_TRUE_YEAR = 2016  # of the authors' table and of the baseball seasons


class Judge:
    """The shared scoring tool, applied to one attribute's terms and a table of true ones."""

    def __init__(self, shared: Path, terms: pd.DataFrame, truth: list, years: tuple[int, int], loose: bool):
        self._tool, self._years = _scoring_tool(shared), years
        self._same = cache(self._tool.similar_spelling if loose else self._tool.same_spelling)
        aliases = self._tool.rows(shared / "data/truth/country-aliases.tsv") if loose else []
        known = {self._key(alias): self._key(entity) for alias, entity in aliases}
        self._truth = [
            (known.get(self._key(entity), self._key(entity)), int(first), int(last), value)
            for entity, first, last, value in truth
        ]
        self._terms = terms.assign(key=[known.get(key, key) for key in map(self._key, terms["entity"])])

    def scores(self) -> str:
        rows = []
        for name, halves in _HALVES.items():
            scores = self._score(self._truth, halves)
            figures = [figure for measure in ("paper", "strict") for figure in scores[measure].values()]
            rows.append([name, *(f"{figure:.3f}" for figure in figures)])
        return table(["half", "paper P", "R", "F1", "strict P", "R", "F1"], rows, indent="  ")

    def headline(self) -> str:
        scores = self._score(self._truth, _HALVES["all"])
        return "paper F1 {f1:.3f} at {precision:.3f}".format(
            **scores["paper"]
        ) + ", strict F1 {f1:.3f} at {precision:.3f}".format(**scores["strict"])

    def shared_handovers(self) -> str:
        """The truth gives a handover year to the successor. Where the input never names one, we cannot."""
        truth = [(entity, first, last + 1, value) for entity, first, last, value in self._truth]
        precision = self._score(truth, _HALVES["all"])["strict"]["precision"]
        return f"  Strict precision if a handover year counts for both holders: {precision:.3f}"

    def _score(self, truth: list, halves: set[int]) -> dict:
        found = self._terms[self._terms["first_year"].between(1, self._terms["last_year"])]
        found = found[["key", "first_year", "last_year", "value"]].to_numpy().tolist()
        sides = (
            [term for term in side if zlib.crc32(term[0].encode()) % 2 in halves] for side in (found, truth)
        )
        return self._tool.score(*sides, self._same, *self._years)

    def coverage(self, handover: int) -> str:
        """How often a range holds the true boundary. A true end is `handover` years after the last year."""
        by_entity, inside = defaultdict(list), defaultdict(list)
        for entity, *term in self._truth:
            by_entity[entity].append(term)
        for term in self._terms[self._terms["first_year"] > 0].to_dict("records"):
            own = [
                (first, last)
                for first, last, value in by_entity[term["key"]]
                if self._same(term["value"], value)
            ]
            if not own:
                continue
            first, last = max(
                own, key=lambda true: min(true[1], term["last_year"]) - max(true[0], term["first_year"])
            )
            for edge, year, is_known in (
                ("start", first, first > self._years[0]),
                ("end", last + handover, last < self._years[1]),
            ):
                if term[edge] and is_known:
                    earliest, latest = (
                        int((term[f"{edge}_{bound}"] or term[edge])[:4]) for bound in ("earliest", "latest")
                    )
                    inside[edge].append(earliest <= year <= latest)
            if not term["start"]:
                inside["open start"].append(first <= int(term["start_latest"][:4]))
        return "  Ranges hold " + ", ".join(
            f"{sum(held) / len(held):.0%} of {len(held)} {edge}s"
            for edge, held in sorted(inside.items(), reverse=True)
        )

    def holders(self, real: Path, unsure: Path) -> str:
        """The share of pairs that ever held the office, by confidence."""
        true, skipped = (
            {tuple(map(self._key, row[:2])) for row in self._tool.rows(path)} for path in (real, unsure)
        )
        terms = self._terms.assign(
            pair=list(zip(self._terms["key"], map(self._key, self._terms["value"]), strict=True))
        )
        terms = terms[[pair not in skipped for pair in terms["pair"]]]
        right = pd.Series([pair in true for pair in terms["pair"]], terms.index)
        pairs = right.groupby(terms["pair"]).first()
        bands = right.groupby(pd.cut(terms["confidence"], _CONFIDENCES, right=False), observed=True)
        by_band = ", ".join(
            f"{band.left} to {band.right}: {each.mean():.1%} of {len(each)}" for band, each in bands
        )
        return f"  Holders: {pairs.mean():.3f} of {len(pairs)} pairs. By confidence: {by_band}"

    def _key(self, name: str) -> str:
        return " ".join(self._tool.words(name))


@cache
def _scoring_tool(shared: Path):
    specification = importlib.util.spec_from_file_location("score", shared / "tools/score.py")
    tool = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(tool)
    tool.words = cache(tool.words)
    return tool


def _seed_alone(name: str) -> Attribute:
    """A shipped attribute as a user might first write it: no nouns, no invariants and one seed."""
    shipped = Attribute.load(name)
    return Attribute.from_dict(
        {"name": "sought", "entity": shipped.entity, "value": shipped.value, "seeds": shipped.seeds[:1]}
    )


def _terms(source: Path, attribute: Attribute) -> pd.DataFrame:
    knowledge_base = KnowledgeBase.build([source], [attribute])
    terms = knowledge_base.terms
    return terms.assign(**held_years(terms, knowledge_base.attributes))


def _ministers(shared: Path) -> dict[str, list]:
    """Wikidata's terms, with the handover year left to the successor."""
    held = pd.read_csv(shared / "data/wikidata/positions-held.csv", dtype="str", keep_default_na=False)
    first, end = (pd.to_numeric(held[edge].str[:4], errors="coerce") for edge in ("start", "end"))
    # A term of long ago that has no end is incomplete, not still running.
    held = held.assign(first=first, last=(end - 1).fillna(_NEWS_YEARS[1]))[
        first.notna() & (end.notna() | (first > _NEWS_YEARS[0]))
    ]
    offices = {
        "prime_minister": held["position_label"].str.contains("Prime Minister|Premier"),
        "foreign_minister": held["role"] == "foreign_minister",
    }
    return {
        name: held.loc[rows, ["country_label", "first", "last", "person_label"]].to_numpy().tolist()
        for name, rows in offices.items()
    }


def main(shared: Path) -> None:
    data, rows, ministers = shared / "data", _scoring_tool(shared).rows, _ministers(shared)
    countries, teams = (data / f"tfwin/data_text_{name}.txt.zip" for name in ("CP", "SP"))
    news, truth = data / "news/wikipedia-current-events.jsonl.gz", data / "truth"
    # Input, attribute, true terms, years judged, and whether names are matched loosely.
    cases = [
        (countries, "president", rows(data / "tfwin/groundtruth_president.txt"), (0, _LAST_TRUE_YEAR), False),
        *((countries, name, terms, (1990, 2010), True) for name, terms in ministers.items()),
        (teams, "player", rows(truth / "baseball-players-1985-2016.tsv"), (1985, _LAST_TRUE_YEAR), False),
        (news, "president", rows(truth / "presidents-2003-2021.tsv"), _NEWS_YEARS, True),
        *((news, name, terms, _NEWS_YEARS, True) for name, terms in ministers.items()),
    ]
    for source, name, *standard in cases:
        judge, is_exclusive = Judge(shared, _terms(source, Attribute.load(name)), *standard), name != "player"
        print(f"{source.name}, {name}", judge.scores(), judge.coverage(int(is_exclusive)), sep="\n")
        if is_exclusive:
            print(judge.shared_handovers())
        if (source, name) == (countries, "president"):
            print(judge.holders(truth / "ever-president.tsv", truth / "ever-president-unsure.tsv"))
        print(
            "  From the seed alone:", Judge(shared, _terms(source, _seed_alone(name)), *standard).headline()
        )


if __name__ == "__main__":
    main(harness.shared_folder())
