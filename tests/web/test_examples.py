import pytest

from tests.support import CHILE, kb_of
from tests.views.browser import HOSTILE
from tfwin_kb.mapping import Attribute, shipped
from tfwin_kb.web.examples import example_queries

# One shipped attribute for each way in which a statement may be written.
SHAPES = {
    (each.is_office, each.wikidata.subject, each.symmetric, each.value_type.is_person): each.name
    for each in map(Attribute.load, shipped())
}


@pytest.mark.parametrize(
    ("attribute", "rows"),
    [
        *((name, CHILE) for name in SHAPES.values()),
        ("president", [(HOSTILE + " \\u0022", "ann", "2000", "")]),
        ("capital", [("chile", "santiago", "", "")]),
    ],
)
def test_every_example_query_gives_rows(attribute, rows):
    kb = kb_of(rows, attribute)
    first, *others = examples = example_queries(kb.snapshot()).values()
    assert len(kb.query(first)) == len(rows)
    assert others and all(map(kb.query, examples))


def test_a_graph_from_text_gets_examples_of_its_confidence_and_sources(demo_kb):
    examples = example_queries(demo_kb.snapshot())
    assert {"Least certain first", "Quoted sources"} <= set(examples)
    assert all(map(demo_kb.query, examples.values()))
