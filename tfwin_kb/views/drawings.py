"""The drawings of a knowledge base."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from tfwin_kb.analysis.lookup import find_pairs
from tfwin_kb.analysis.mentions import days_in_office, mentions_of
from tfwin_kb.analysis.rows import Row, records
from tfwin_kb.english.grammar import capitalised
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import SIGNALS
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.views import svg
from tfwin_kb.views.tracks import Extras, Track, draw, our_track, wikidata_track
from tfwin_kb.views.verdicts import VERDICTS

_PLOTTED_PATTERNS = 20
_SIGNAL_LOOKS = {
    "post": (svg.BLUE, "dated by the document (post)"),
    "tag": (svg.ORANGE, "dated in the text (tag)"),
}
_SCORE_LOOKS = {
    "precision": (svg.BLUE, "precision"),
    "recall": (svg.ORANGE, "recall"),
    "f1": (svg.GREEN, "F1"),
}


def timeline(snapshot: Snapshot, entity: str, attribute: str | None) -> svg.Drawing:
    """An entity's terms, above Wikidata's."""
    terms, theirs = snapshot.table("terms"), snapshot.table("wikidata_terms")
    ids, (entities, values) = item_ids(terms, "entity"), find_pairs(snapshot, entity)
    terms = terms[ids.isin(ids[terms["entity"].isin(entities)])]
    if attribute is not None:
        terms = terms[terms["attribute"] == attribute]
    elif values:  # a value's name stands for the offices that it holds
        terms = terms[terms["attribute"].isin(terms["attribute"][terms["value"].isin(values)])]
    if not len(terms):
        raise TfwinError(f"{entity} has no {attribute or 'accepted'} terms to draw")
    paired = paired_tracks(
        terms, theirs, snapshot.attributes, Extras(days_in_office(mentions_of(snapshot, terms)))
    )
    return draw([track for _, tracks in paired for track in tracks])


def item_ids(terms: pd.DataFrame, side: str) -> pd.Series:
    """What each term's entity or value is: its Wikidata item, which joins spellings, or else its name."""
    return terms[f"{side}_qid"].where(terms[f"{side}_qid"] != "", terms[side])


def paired_tracks(
    terms: pd.DataFrame, wikidata_terms: pd.DataFrame, attributes: Mapping[str, Attribute], extras: Extras
) -> list[tuple[list[Row], list[Track]]]:
    """For each attribute of each entity: our terms, and their track followed by Wikidata's, if it has any."""
    relevant = wikidata_terms[wikidata_terms["entity_qid"].isin(terms["entity_qid"].unique())]
    theirs = _grouped(relevant, relevant["entity_qid"])
    paired = []
    for key, ours in _grouped(terms, item_ids(terms, "entity")).items():
        title = f"{capitalised(attributes[key[0]].noun)} of {ours[0]['entity_label']}"
        reference = [wikidata_track(theirs[key])] if key in theirs else []
        paired.append((ours, [our_track(title, ours, extras=extras), *reference]))
    return paired


def _grouped(terms: pd.DataFrame, ids: Iterable[str]) -> dict[tuple[str, str], list[Row]]:
    groups = defaultdict(list)
    for term, entity in zip(records(terms), ids, strict=True):
        groups[term["attribute"], entity].append(term)
    return dict(groups)


def reliability_plot(reliabilities: pd.DataFrame) -> svg.Drawing:
    """The commonest patterns of `KnowledgeBase.reliabilities`, with a dot for each signal."""
    rows = records(reliabilities.head(_PLOTTED_PATTERNS))
    if not rows:
        raise TfwinError("there are no patterns to plot: these terms were imported as facts")
    labels = [svg.shortened(row["pattern"], 60) for row in rows]
    left = max(map(len, labels)) * 7.3 + 24
    place, bottom = svg.scale(-1, 1, left, svg.WIDE - 90), 26 + 24 * len(rows)
    parts = [svg.note("count", svg.WIDE - 4, 14, text_anchor="end")]
    for mark in (-1, -0.5, 0, 0.5, 1):
        parts.append(svg.rule(place(mark), 22, place(mark), bottom, 0.12 if mark else 0.45))
        parts.append(svg.note(mark, place(mark), 14, text_anchor="middle"))
    used: set[str] = set()
    for position, (row, label) in enumerate(zip(rows, labels, strict=True)):
        y = 38 + 24 * position
        parts.append(
            svg.text(label, left - 16, y + 4, text_anchor="end", font_family="ui-monospace, monospace")
        )
        parts.append(svg.rule(place(-1), y, place(1), y, 0.06))
        parts.append(svg.note(f"{row['count']:,}", svg.WIDE - 4, y + 4, text_anchor="end"))
        for signal, offset in zip(SIGNALS, (-3, 3), strict=True):  # apart, so that neither hides the other
            if pd.notna(reliability := row[f"{signal}_reliability"]):
                colour, x = _SIGNAL_LOOKS[signal][0], place(reliability)
                parts.append(
                    svg.element("line", x1=place(0), x2=x, y1=y + offset, y2=y + offset, stroke=colour)
                )
                parts.append(
                    _dot(x, y + offset, 4.5, colour, f"{row['pattern']}, {signal}: {reliability:.2f}")
                )
                used.add(signal)
    keys = [
        (svg.swatch(colour), meaning) for signal, (colour, meaning) in _SIGNAL_LOOKS.items() if signal in used
    ]
    legend, height = svg.legend(keys, bottom + 12, svg.WIDE)
    return svg.drawing("Reliability of the commonest patterns", svg.WIDE, height, parts + legend)


def score_plot(scores: pd.DataFrame) -> svg.Drawing:
    """Lines of `precision`, `recall` and `f1` over `year`. A line breaks where its score is not known."""
    judged = scores["year"][scores["precision"].notna()]  # outside these years there is only a recall of 0
    rows = records(scores[scores["year"].between(judged.min(), judged.max())] if len(judged) else scores)
    first, last = rows[0]["year"] - 0.5, rows[-1]["year"] + 0.5
    across, up = svg.scale(first, last, 40, svg.WIDE - 16), svg.scale(0, 1, 210, 10)
    parts = []
    for mark in (0, 0.25, 0.5, 0.75, 1):
        parts.append(svg.rule(40, up(mark), svg.WIDE - 16, up(mark)))
        parts.append(svg.note(f"{mark:.2f}", 32, up(mark) + 4, text_anchor="end"))
    for year in svg.round_years(first, last, svg.WIDE):
        parts.append(svg.note(year, across(year), 228, text_anchor="middle"))
    for name, (colour, label) in _SCORE_LOOKS.items():
        known = {row["year"]: row[name] for row in rows if pd.notna(row[name])}
        steps = (
            f"{'L' if year - 1 in known else 'M'}{across(year)} {up(score)}" for year, score in known.items()
        )
        parts.append(svg.element("path", d="".join(steps), fill="none", stroke=colour, stroke_width=1.5))
        radius = 3 if len(rows) < 60 else 1.5
        parts += (
            _dot(across(year), up(score), radius, colour, f"{label} in {year}: {score:.2f}")
            for year, score in known.items()
        )
    legend, height = svg.legend(
        [(svg.swatch(colour), label) for colour, label in _SCORE_LOOKS.values()], 240, svg.WIDE
    )
    return svg.drawing("Precision, recall and F1 by year", svg.WIDE, height, parts + legend)


def verdict_bar(counts: Mapping[str, int]) -> svg.Drawing:
    """The share of each verdict, as a strip that stretches to any size."""
    parts, done, total = [], 0, sum(counts.values())
    for verdict, look in VERDICTS.items():
        if count := counts.get(verdict):
            tooltip = svg.tooltip(f"{count:,} {look.label}")
            parts.append(svg.element("rect", tooltip, x=done, width=count, height=1, fill=look.colour))
            done += count
    shape = {"viewBox": f"0 0 {total or 1} 1", "preserveAspectRatio": "none", "class": "shares"}
    return svg.Drawing(svg.element("svg", *parts, **shape, aria_hidden="true"))


def _dot(x: float, y: float, radius: float, colour: str, description: str) -> str:
    return svg.element("circle", svg.tooltip(description), cx=x, cy=y, r=radius, fill=colour)
