"""The comparison with Wikidata, as one HTML file that needs nothing else."""

import base64
import hashlib
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tfwin_kb.analysis.mentions import days_in_office, mentions_of
from tfwin_kb.names import fold
from tfwin_kb.progress import track
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.views.comparison import Comparison
from tfwin_kb.views.drawings import paired_tracks
from tfwin_kb.views.templating import environment
from tfwin_kb.views.tracks import Extras, draw
from tfwin_kb.wikidata.summary import Summary
from tfwin_kb.wikidata.tables import CONFIRMED, NOT_CHECKED


def report(snapshot: Snapshot, summary: Summary) -> str:
    templates = environment()
    style, script = (templates.get_template(name).render() for name in ("report.css", "filter.js"))
    return templates.get_template("report.html").render(
        style=style,
        script=script,
        # The page's Content-Security-Policy allows this style sheet, this script and nothing else.
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        run=snapshot.manifest.get("validation"),
        attributes=snapshot.attributes,
        compared=Comparison(snapshot, summary),
        entities=list(_entities(snapshot)),
    )


def _entities(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    """Each entity's label, terms and timeline, in the order of the labels."""
    terms = snapshot.table("terms")
    extras = Extras(days_in_office(mentions_of(snapshot, terms)))
    paired = paired_tracks(terms, snapshot.table("wikidata_terms"), snapshot.attributes, extras)

    def entity(pair: Any) -> tuple[str, str]:
        term = pair[0][0]
        return fold(term["entity_label"]), term["entity_qid"] or term["entity"]

    grouped = [list(own) for _, own in groupby(sorted(paired, key=entity), entity)]
    for own in track(grouped, "Drawing timelines"):
        ours = [term for rows, _ in own for term in rows]
        yield {
            "label": ours[0]["entity_label"],
            "terms": ours,
            "drawing": draw([each for _, tracks in own for each in tracks]),
            "unconfirmed": [term for term in ours if term["verdict"] not in (CONFIRMED, NOT_CHECKED)],
        }


def _digest(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
