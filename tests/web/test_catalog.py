import pytest

from tests.support import CHILE, kb_of
from tfwin_kb.web.catalog import Catalog


@pytest.fixture(scope="module")
def catalog():
    others = ["united_states", "guinea", "equatorial_guinea", "guinea-bissau", "?!"]
    return Catalog(
        kb_of([*CHILE, *((name, f"holder_{n}", "2001", "") for n, name in enumerate(others))]).snapshot()
    )


@pytest.mark.parametrize(
    ("typed", "labels", "is_match"),
    [
        ("usa", ["United States"], True),
        ("Chilean", ["Chile"], True),
        ("pinera", ["Sebastián Piñera"], True),
        ("bach mich", ["Michelle Bachelet"], True),
        ("guinea", ["Guinea", "Equatorial Guinea", "Guinea-Bissau"], True),
        ("?!", ["?!"], True),
        ("bachalet", ["Michelle Bachelet"], False),
        ("zzzzzz", [], False),
        ("", [], True),
    ],
)
def test_search(catalog, typed, labels, is_match):
    found, matched = catalog.search(typed)
    assert (found["label"].tolist(), matched) == (labels, is_match)


def test_a_linked_item_is_found_by_its_id_and_still_by_its_name(demo_kb):
    catalog = Catalog(demo_kb.snapshot())
    assert catalog.search("Q190572")[0]["label"].tolist() == ["Vicente Fox"]
    for wanted in ("Q96", "Mexico"):
        assert set(catalog.terms_of("entity", wanted)["entity_qid"]) == {"Q96"}
