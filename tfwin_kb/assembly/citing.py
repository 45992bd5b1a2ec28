"""Which of the observations that speak for a term it cites."""

import numpy as np
import pandas as pd

from tfwin_kb import keys, tables
from tfwin_kb.assembly.evidence import EDGES, LATE_DAYS, sure_spans
from tfwin_kb.groups import greatest, numbered, sorted_runs, starts_run
from tfwin_kb.inference.selection import codes
from tfwin_kb.inference.wording import Says
from tfwin_kb.ordering import in_order, turns

_CITED_SENTENCES, _CITED_PATTERNS = 5, 3
# References, until the texts are fetched.
CITATIONS = {name: kind for name, kind in tables.REFERENCES.items() if name not in keys.TEXTS} | keys.KEYS


def cite(weighed: pd.DataFrame, statements: pd.DataFrame) -> pd.DataFrame:
    """The references of each term: its best few sentences or, without documents, its best few patterns."""
    term, grade = codes(weighed["term"]), (2 * weighed["trusted"] + weighed["fits"]).to_numpy()
    # A term cites its weaker evidence only when it has no better.
    best_grade = greatest(term, grade, len(statements), -1)
    is_best, is_quoted = grade == best_grade[term], (weighed["sentence_key"] != 0).to_numpy()
    tidied = {name: tables.tidy_categories(weighed[name]) for name in ("pattern", "published")}
    weighed = weighed.assign(precision=weighed["precision"].fillna(0), **tidied)
    cited = []
    if len(rows := np.flatnonzero(is_best & is_quoted)):
        cited.append(_best_sentences(weighed, rows, statements, best_grade >= 0))
    if len(rows := np.flatnonzero(is_best & ~is_quoted)):
        cited.append(_best_patterns(weighed.take(rows)))
    return tables.concat(cited, CITATIONS)


def _best_patterns(rows: pd.DataFrame) -> pd.DataFrame:
    totals = rows.assign(weight=rows["precision"] * rows["count"])
    totals = totals.groupby(["term", "pattern"], as_index=False)[["count", "weight"]].sum()
    totals = totals.assign(weight=totals["weight"].round(6))
    totals = totals.sort_values(["term", "weight", "pattern"], ascending=[True, False, True])
    return totals.groupby("term").head(_CITED_PATTERNS)


class _Sentences:
    """Some weighed rows, sorted by term and time. A choice among them gives each term a place, or -1."""

    def __init__(self, weighed: pd.DataFrame, rows: np.ndarray) -> None:
        self._weighed, self._terms = weighed, len(weighed["term"].cat.categories)
        term, first, last, precision, published = (
            _numbers(weighed[name])[rows] for name in ("term", "first", "last", "precision", "published")
        )
        day, rank = (first + last) // 2, pd.factorize(-precision, sort=True)[0]
        order, opens = sorted_runs(term, day, rank, published)
        # The keys are slow to sort, so they are looked at only where all else is equal.
        tied = np.flatnonzero(~(opens & np.append(opens[1:], True)))
        ties = (_numbers(weighed[name])[rows[order[tied]]] for name in (*keys.KEYS, "pattern", "signal"))
        order[tied] = order[tied[in_order(np.cumsum(opens)[tied], *ties)]]
        self.rows, self.term, self.day, self._rank = rows[order], term[order], day[order], rank[order]

        is_posted = (weighed["signal"] == "post").to_numpy()[self.rows]
        holds = np.isin(self.column("says"), [Says.HOLDS, Says.BEGINS, Says.ENDS])
        self.in_office = self.column("inside") & is_posted & holds

    def column(self, name: str) -> np.ndarray:
        return _numbers(self._weighed[name])[self.rows]

    def first_of(self, places: np.ndarray) -> np.ndarray:
        """Each term's first among some places, which come term by term."""
        found, firsts = np.full(self._terms, -1), places[starts_run(self.term[places])]
        found[self.term[firsts]] = firsts
        return found

    def handover(self, says: Says) -> np.ndarray:
        """The most exact report of each term's start or end. The last word is the nearest to its day."""
        is_report = self.column("dates") & self.column("trusted") & (self.column("says") == says)
        places = np.flatnonzero(is_report)[::-1]
        vagueness = (self.column("last") - self.column("first"))[places]
        return self.first_of(places[in_order(self.term[places], vagueness)])

    def spread_over_years(self) -> np.ndarray:
        """A few places of each term: the best of each year in office, then the second best, and so on."""
        order = in_order(self.term, ~self.in_office, self._rank)
        term, is_out, year = self.term[order], ~self.in_office[order], self.column("year")[order]
        order = order[in_order(term, is_out, turns(term, is_out, year))]
        turn = np.arange(len(term)) - term.searchsorted(np.arange(self._terms))[term]
        return order[turn < 2 * _CITED_SENTENCES]


def _numbers(column: pd.Series) -> np.ndarray:
    return (column.cat.codes if column.dtype == "category" else column).to_numpy()


def _best_sentences(
    weighed: pd.DataFrame, rows: np.ndarray, statements: pd.DataFrame, is_observed: np.ndarray
) -> pd.DataFrame:
    """Those that date the start and the end, the first and the last in office, and some from between."""
    sentences = _Sentences(weighed, rows)
    since, until = (each[sentences.term] for each in sure_spans(statements))
    is_within = (sentences.day >= since - LATE_DAYS) & (sentences.day <= until + LATE_DAYS)
    within = np.flatnonzero(is_within & (sentences.in_office | sentences.column("dates")))
    seen = {"start": sentences.first_of(within), "end": sentences.first_of(within[::-1])}
    choices, neighbours = [], _neighbours(statements, is_observed)
    for edge, opposite in (("start", "end"), ("end", "start")):
        is_closed_in = (statements[f"{edge}_basis"] == tables.SUCCESSION).to_numpy()
        theirs = np.append(seen[opposite], -1)[neighbours[edge]]
        choices.append((edge, sentences.handover(EDGES[edge])))
        choices += [(edge, np.where(is_closed_in, each, -1)) for each in (seen[edge], theirs)]
    choices += [("", each) for each in seen.values()]

    spread = sentences.spread_over_years()
    term = np.append(np.tile(np.arange(len(statements)), len(choices)), sentences.term[spread])
    place = np.concatenate([*(each for _, each in choices), spread])
    gives = np.repeat([*(edge for edge, _ in choices), ""], [*[len(statements)] * len(choices), len(spread)])
    is_found = place >= 0
    return _each_once(weighed, sentences.rows[place[is_found]], term[is_found], gives[is_found])


def _each_once(weighed: pd.DataFrame, rows: np.ndarray, term: np.ndarray, gives: np.ndarray) -> pd.DataFrame:
    """Each term's first few sentences among those chosen for it, and all that give its start or its end."""
    same, firsts = numbered(term, pd.factorize(weighed["sentence_key"].to_numpy()[rows])[0])
    kept = np.sort(firsts)
    starts, ends = (np.bincount(same, gives == edge)[same[kept]] > 0 for edge in EDGES)
    is_cited = (turns(term[kept]) < _CITED_SENTENCES) | starts | ends
    cited = weighed[["pattern", "count", "published", *keys.KEYS]].take(rows[kept])
    cited = cited.assign(
        term=weighed["term"].cat.categories.take(term[kept]), gives_start=starts, gives_end=ends
    )
    order = in_order(term[kept], codes(cited["published"]))
    return cited.take(order[is_cited[order]])


def _neighbours(statements: pd.DataFrame, is_observed: np.ndarray) -> dict[str, np.ndarray]:
    """The place of the term before each term of an office, and of the one after; or -1."""
    places = np.flatnonzero(is_observed & (statements["held_from"] != "") & ~statements["joint"])
    attribute, entity, *times = (
        pd.factorize(statements[name], sort=name.startswith("held"))[0][places]
        for name in ("attribute", "entity", "held_from", "held_until")
    )
    order = in_order(attribute, entity, *times)
    follows = np.flatnonzero(~starts_run(attribute[order], entity[order]))
    earlier, later = places[order[follows - 1]], places[order[follows]]
    found = {edge: np.full(len(statements), -1) for edge in EDGES}
    found["start"][later], found["end"][earlier] = earlier, later
    return found
