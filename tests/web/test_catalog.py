import pandas as pd
import pytest

from tests.support import CHILE, facts
from tfwin_kb import KnowledgeBase
from tfwin_kb.web.catalog import Catalog


@pytest.fixture(scope="module")
def catalog():
    others = ["united_states", "guinea", "equatorial_guinea", "guinea-bissau", "?!"]
    presidents = facts([*CHILE, *((name, f"holder_{n}", "2001", "") for n, name in enumerate(others))])
    chiefs = facts([("Acme Corp", "Jane Porter", "2001", ""), ("Borex", "Tom Lagos", "2001", "")])
    terms = pd.concat([presidents.assign(attribute="president"), chiefs.assign(attribute="ceo")])
    return Catalog(KnowledgeBase.build(terms, ["president", "ceo"]).snapshot())


def labels(catalog, found):
    return [catalog.items.set_index(["side", "id"])["label"][item] for item in found.items]


@pytest.mark.parametrize(
    ("typed", "expected", "is_match"),
    [
        ("usa", ["United States"], True),
        ("Chilean", ["Chile"], True),
        ("pinera", ["Sebastián Piñera"], True),
        ("bach mich", ["Michelle Bachelet"], True),
        ("guinea", ["Guinea", "Equatorial Guinea", "Guinea-Bissau"], True),
        ("?!", ["?!"], True),
        ("bachalet", ["Michelle Bachelet"], False),
        ("achelet", ["Michelle Bachelet"], False),
        ("president Lagos", ["Ricardo Lagos"], True),
        ("chief executive Lagos", ["Tom Lagos"], True),
        ("the president of Chile", ["Chile"], True),
        ("Acme's CEO", ["Acme Corp"], True),
        ("zzzzzz", [], True),
        ("", [], True),
    ],
)
def test_search(catalog, typed, expected, is_match):
    found = catalog.search(typed)
    assert (labels(catalog, found), found.is_match) == (expected, is_match)


@pytest.mark.parametrize("typed", ["ceo", "Chief Executive Officer", "chief ex"])
def test_search_finds_an_office_under_its_wordings(catalog, typed):
    assert catalog.search(typed).attributes == ["ceo"]


def test_a_linked_item_is_found_by_its_id_and_still_by_its_name(demo_kb):
    catalog = Catalog(demo_kb.snapshot())
    assert labels(catalog, catalog.search("Q190572")) == ["Vicente Fox"]
    for wanted in (["Q96"], ["Mexico"], ["Q1", "Mexico"]):
        assert set(catalog.terms_of("entity", *wanted)["entity_qid"]) == {"Q96"}
