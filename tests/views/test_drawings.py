import itertools
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import CHILE, invented_observations, kb_of, observation_file
from tests.views.browser import HOSTILE
from tfwin_kb import KnowledgeBase, TfwinError, tables
from tfwin_kb.analysis.rows import records
from tfwin_kb.views import drawings, svg, tracks
from tfwin_kb.wikidata.tables import WIKIDATA_TERMS


def ours(*terms):
    rows = [{"value_label": "Ann", "verdict": "new", **term} for term in terms]
    blank = records(tables.conform(pd.DataFrame(index=[0]), tables.STATEMENTS))[0]
    return tracks.our_track("Ours", [blank | row for row in rows])


def theirs(*terms):
    return tracks.wikidata_track(records(tables.conform(pd.DataFrame(terms), WIKIDATA_TERMS)))


class Picture:
    """A drawing read back, with positions as years of its own axis."""

    def __init__(self, drawing):
        self.root = ElementTree.fromstring(str(drawing))
        self.texts = {text.text: text for text in self.root.iterfind(".//{*}text")}
        self.bars = [each for each in self.root if each.find("{*}title") is not None]

    def year(self, x):
        (a, left), (b, right), *_ = (
            (int(mark), float(text.get("x"))) for mark, text in self.texts.items() if mark.isdigit()
        )
        return round(a + (x - left) * (b - a) / (right - left), 1)

    def extents(self, bar):
        return [tuple(map(self.year, sides(box))) for box in bar.iterfind(".//{*}rect")]


def sides(box):
    return float(box.get("x")), float(box.get("x")) + float(box.get("width"))


def marks(picture):
    """The years to which dashes lead, and the number of arrows and stops, of the first bar."""
    [shapes] = picture.bars[0].findall("{*}g")
    rings = [picture.year(float(ring.get("cx"))) for ring in shapes.iterfind(".//{*}circle")]
    return rings, len(shapes.findall("{*}path"))


def test_a_bar_is_solid_where_the_term_surely_held_and_pale_up_to_its_limits():
    limits = {"start_earliest": "1998", "held_from": "2001-07-02", "held_until": "2005-07-02"}
    picture = Picture(tracks.draw([ours({"end": "2008", "first_year": 2001, "last_year": 2008, **limits})]))
    assert picture.extents(picture.bars[0]) == [(1998, 2009), (2001.5, 2005.5)]
    assert marks(picture) == ([], 0)


def test_an_estimate_is_only_dashed_and_an_open_side_ends_in_an_arrow():
    term = {"held_from": "2003-07-02", "held_until": "2005-07-02", "first_year": 2000, "last_year": 2008}
    picture = Picture(tracks.draw([ours(term)]))
    assert picture.extents(picture.bars[0]) == [(2003.5, 2005.5)] * 2
    assert marks(picture) == ([2000.5, 2008.5], 2)
    assert {"estimate", "may reach further"} <= set(picture.texts)
    assert picture.bars[0].find("{*}title").text == "Ann, seen 2003-07-02 to 2005-07-02: new"


def test_a_term_that_is_over_at_an_unknown_date_is_not_drawn_as_open():
    picture = Picture(tracks.draw([ours({"start": "2000", "held_until": "2005", "ended": True})]))
    assert "over, date not known" in picture.texts and "may reach further" not in picture.texts


def test_each_mention_in_office_is_marked_under_its_own_term(demo_kb):
    picture = Picture(demo_kb.timeline("Chile"))
    first, second = (bar for bar in picture.bars[:6] if "Bachelet" in bar.find("{*}title").text)
    for bar, (since, until) in ((first, (2006, 2011)), (second, (2014, 2019))):
        places = re.findall(r"M(\d+)", bar.find("{*}path[@class='mentions']").get("d"))
        assert len(places) >= 4 and all(since <= picture.year(int(x)) <= until for x in places)


def test_wikidata_lies_below_and_what_is_left_out_is_counted():
    reference = theirs(
        {"value_label": "Caesar", "start": "-0043", "end": "-0042", "lacking": True},
        {"value_label": "Undated", "start": "", "end": "", "lacking": True},
        {"value_label": "Bo", "start": "2006", "end": "2009", "lacking": True},
        {"value_label": "Anne", "start": "2000", "end": "2006", "lacking": False},
    )
    picture = Picture(tracks.draw([ours({"start": "2000", "end": "2006"}), reference]))
    heights = [float(picture.texts[text].get("y")) for text in ("Ours", "Ann", "Wikidata", "Anne")]
    assert heights == sorted(heights)
    assert "Not drawn: 1 outside these years, 1 without dates" in picture.texts
    assert picture.bars[-1].find("{*}title").text == "Bo, 2006 to 2009: only on Wikidata"


YEARS = st.sampled_from(["", "1990", "1990-05", "1994-12-31", "2003", "2020"])


@given(st.lists(st.tuples(st.text(min_size=1), YEARS, YEARS), max_size=8), st.sampled_from([340, svg.WIDE]))
def test_any_terms_give_a_document_whose_bars_fit_and_never_overlap(terms, width):
    dated = [(label, *(sorted(dates) if all(dates) else dates)) for label, *dates in terms]
    track = ours(*({"value_label": label, "start": start, "end": end} for label, start, end in dated))
    boxes = [bar.find(".//{*}rect") for bar in Picture(tracks.draw([track], width)).bars]
    assert len(boxes) == sum(bool(start or end) for _, start, end in dated)
    assert all(0 <= sides(box)[0] < sides(box)[1] <= width for box in boxes)
    for one, other in itertools.combinations(boxes, 2):
        assert one.get("y") != other.get("y") or sides(one)[1] < sides(other)[0]


def test_a_timeline_is_found_by_alias_and_displays_in_a_notebook():
    kb = kb_of([*CHILE, ("united_states", HOSTILE, "2001", "2009")])
    drawing = kb.timeline("USA")
    assert drawing._repr_svg_() == str(drawing)
    assert [bar.find("{*}title").text for bar in Picture(drawing).bars] == [
        f"{HOSTILE}, 2001 to 2009: not checked"
    ]
    assert len(Picture(kb.timeline("Chile", "president")).bars) == 4
    with pytest.raises(TfwinError, match="no coach terms"):
        kb.timeline("Chile", "coach")
    with pytest.raises(TfwinError, match="no patterns"):
        kb.reliability_plot()


def test_the_reliability_plot_places_each_pattern_by_its_reliability(tmp_path):
    observations = observation_file(tmp_path / "data_text_CP.txt", invented_observations())
    picture = Picture(KnowledgeBase.build(observations, "president", method="tfwin").reliability_plot())
    places = {dot.find("{*}title").text: dot.get("cx") for dot in picture.bars}
    assert places["$COUNTRY president $PERSON, tag: 1.00"] == picture.texts["1"].get("x")
    assert places["$COUNTRY golfer $PERSON, tag: -1.00"] == picture.texts["-1"].get("x")


def test_a_score_line_breaks_at_a_year_without_a_score():
    scores = pd.DataFrame(
        {"year": [2000, 2001, 2002, 2003], "precision": [1, None, 0.5, 0.5], "recall": 1, "f1": 1}
    )
    lines = Picture(drawings.score_plot(scores)).root.findall("{*}path")
    assert [line.get("d").count("M") for line in lines] == [2, 1, 1]
