"""How each verdict is shown."""

from typing import NamedTuple

from tfwin_kb.views.svg import BLUE, GREEN
from tfwin_kb.wikidata import tables


class Look(NamedTuple):
    label: str
    colour: str
    meaning: str


VERDICTS = {
    tables.CONFIRMED: Look("confirmed", GREEN, "Wikidata has the term, and the dates agree."),
    tables.HANDOVER: Look("handover", "#35b0c4", "Wikidata has the term; a boundary is one year off."),
    tables.DATES_DIFFER: Look("dates differ", "#dda01e", "Wikidata has the holder, at other dates."),
    tables.CONTRADICTED: Look("contradicted", "#dc5450", "Wikidata has another holder then."),
    tables.NEW: Look("new", "#9670e6", "Wikidata has neither the term nor a rival."),
    "undated": Look("undated", "#7d9aa8", "Wikidata has the holder; our term has no time to compare."),
    tables.UNLINKED: Look("unlinked", "#a8917a", "A name has no Wikidata item that we are sure of."),
    tables.NOT_CHECKED: Look("not checked", BLUE, "The term has not been compared with Wikidata."),
}
