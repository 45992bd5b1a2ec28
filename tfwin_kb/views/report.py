"""The comparison with Wikidata, as one HTML file that needs nothing else."""

import base64
import hashlib

from tfwin_kb.names import fold
from tfwin_kb.progress import track
from tfwin_kb.storage.snapshot import Snapshot
from tfwin_kb.views.drawings import paired_tracks
from tfwin_kb.views.templating import environment
from tfwin_kb.views.tracks import draw
from tfwin_kb.wikidata.summary import Summary
from tfwin_kb.wikidata.tables import CONFIRMED, NOT_CHECKED


def report(snapshot: Snapshot, summary: Summary) -> str:
    templates = environment()
    style = templates.get_template("report.css").render()
    paired = paired_tracks(snapshot.table("terms"), snapshot.table("wikidata_terms"), snapshot.attributes)
    paired.sort(key=lambda pair: (fold(pair[0][0]["entity_label"]), pair[0][0]["attribute"]))
    timelines = (
        (draw(tracks), [term for term in terms if term["verdict"] not in (CONFIRMED, NOT_CHECKED)])
        for terms, tracks in track(paired, "Drawing timelines")
    )
    return templates.get_template("report.html").render(
        style=style,
        # The page's Content-Security-Policy allows this style sheet and nothing else.
        style_digest=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        run=snapshot.manifest.get("validation"),
        attributes=snapshot.attributes,
        summary=summary,
        timelines=timelines,
    )
