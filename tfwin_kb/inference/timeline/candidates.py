"""The table of all that was weighed, with the reason why each candidate won or lost."""

import numpy as np
import pandas as pd

from tfwin_kb.english.grammar import counted
from tfwin_kb.inference.groups import starts_run
from tfwin_kb.inference.timeline.arrays import Flags, Integers, best_of, sigmoid
from tfwin_kb.inference.timeline.clashes import find_clashes, rival_terms
from tfwin_kb.inference.timeline.evidence import Evidence
from tfwin_kb.inference.timeline.fitting import Fit
from tfwin_kb.inference.timeline.terms import LEAST_CONFIDENCE, rounded

_CROWDED = 0.5  # below this fit, rivals are a reason


def list_candidates(
    evidence: Evidence, fit: Fit, undated: Flags, pairs: pd.DataFrame, patterns: pd.Index
) -> pd.DataFrame:
    """A row for each term, each episode that lost and each other pair. `undated` pairs are accepted."""
    terms = fit.terms
    lost = fit.estimates.merge(terms[["pair", "start", "end"]], "left", "pair", suffixes=("", "_won"))
    covered = (lost["start"] <= lost["end_won"]) & (lost["end"] >= lost["start_won"])
    lost = lost[~covered.groupby([lost["pair"], lost["start"]]).transform("any")].drop_duplicates(
        ["pair", "start"]
    )
    others = np.flatnonzero(np.bincount(fit.estimates["pair"], minlength=evidence.pairs) == 0)
    # A pair that was never dated has the years of its first and last mention.
    firsts = np.flatnonzero(starts_run(evidence.pair))
    last_year = np.maximum.reduceat(evidence.year, firsts)
    first_year = np.minimum.reduceat(
        np.where(evidence.year != 0, evidence.year, last_year[evidence.pair]), firsts
    )

    def named(rows: Integers) -> list[str]:
        return [f"{value} ({entity})" for entity, value in pairs.iloc[rows].to_numpy().tolist()]

    term_names = [
        f"the term of {name} {years}, which has confidence {confidence:.2f}"
        for name, years, confidence in zip(
            named(terms["pair"].to_numpy()), _years(terms), terms["confidence"], strict=True
        )
    ]
    verdicts = (
        _accepted(terms, fit)
        + _outvoted(lost, fit, term_names)
        + _never_dated(evidence, fit, others, undated, term_names)
    )
    pair = np.concatenate([terms["pair"], lost["pair"], others])
    for group in fit.exclusions:
        winner = best_of(group, fit.holders.log_odds, group.max() + 1)[group[pair]]
        rows = np.flatnonzero((winner != pair) & (fit.holders.log_odds[pair] > 0))
        for row, name, count in zip(
            rows, named(winner[rows]), fit.holders.mentions[winner[rows]], strict=True
        ):
            verdicts[row] = (
                f"An invariant allows it or {name}, which has better evidence in {counted(count, 'mention')}."
            )
    reasons = [
        verdict + " " + wording
        for verdict, wording in zip(verdicts, _wordings(fit, pair, patterns), strict=True)
    ]
    table = pairs.iloc[pair].assign(
        first_year=np.concatenate([terms["start"], lost["start"], first_year[others]]),
        last_year=np.concatenate([terms["end"], lost["end"], last_year[others]]),
        score=rounded(
            np.concatenate([terms["confidence"], lost["confidence"], sigmoid(fit.log_odds[others])])
        ),
        accepted=np.concatenate([np.ones(len(terms), bool), np.zeros(len(lost), bool), undated[others]]),
        reason=pd.array(reasons, "str"),
    )
    return table.iloc[np.lexsort((table["first_year"], pair))].reset_index(drop=True)


def _accepted(terms: pd.DataFrame, fit: Fit) -> list[str]:
    room = " Rivals rule out {:.0%} of its likely dates." if fit.sequences else ""
    return [
        f"Its mentions place it {years}." + room.format(1 - share)
        for years, share in zip(_years(terms), terms["fit"], strict=True)
    ]


def _outvoted(lost: pd.DataFrame, fit: Fit, term_names: list[str]) -> list[str]:
    pair = lost["pair"].to_numpy()
    years = lost["order"].to_numpy().round().astype(int)
    rivals = rival_terms(pair, years, fit.terms, fit.sequences)
    verdicts = []
    columns = (years, lost["fit"], lost["confidence"], lost["datable"], fit.log_odds[pair])
    for rival, year, share, confidence, datable, log_odds in zip(rivals, *columns, strict=True):
        if log_odds <= 0:
            verdicts.append("Its patterns do not make it a holder.")
        elif rival >= 0:
            verdicts.append(f"Its mentions around {year} fall inside {term_names[rival]}.")
        elif share < _CROWDED or (datable and confidence > LEAST_CONFIDENCE):
            verdicts.append(f"Around {year} rivals rule out {1 - share:.0%} of its likely dates.")
        else:
            verdicts.append(f"Its mentions around {year} are too few or too vague to date a term.")
    return verdicts


def _never_dated(
    evidence: Evidence, fit: Fit, others: Integers, undated: Flags, term_names: list[str]
) -> list[str]:
    clashes = find_clashes(evidence, fit.terms, fit.sequences)
    columns = (undated[others].tolist(), clashes.share[others].tolist(), clashes.term[others].tolist())
    return [
        "No mention gives it a time."
        if accepted
        else "Its patterns do not make it a holder."
        if term < 0
        else f"Its patterns do not make it a holder, and {share:.0%} of its years fall inside "
        f"other terms, such as {term_names[term]}."
        for accepted, share, term in zip(*columns, strict=True)
    ]


def _wordings(fit: Fit, pair: Integers, patterns: pd.Index) -> list[str]:
    holders = fit.holders
    described = [
        f"“{text}”, has precision {precision:.2f}"
        for text, precision in zip(patterns.tolist(), holders.precision.tolist(), strict=True)
    ]
    columns = (holders.seed_mentions, holders.mentions, holders.best_pattern, sigmoid(holders.log_odds))
    return [
        f"A seed is in {seeded:,} of its {counted(mentions, 'mention')}, and its best pattern, "
        f"{described[best]}: by its wording it is a holder with chance {chance:.2f}."
        for seeded, mentions, best, chance in zip(*(column[pair].tolist() for column in columns), strict=True)
    ]


def _years(terms: pd.DataFrame) -> list[str]:
    columns = (
        terms[name].tolist() for name in ("start", "start_latest", "end", "start_is_open", "end_is_open")
    )
    phrases = []
    for start, latest, end, open_start, open_end in zip(*columns, strict=True):
        since = f"from {np.clip(latest, start, end)} or earlier" if open_start else f"from {start}"
        is_brief = start == end and not open_start
        phrases.append(f"{since} on" if open_end else f"in {start}" if is_brief else f"{since} to {end}")
    return phrases
