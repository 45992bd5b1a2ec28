from types import SimpleNamespace

import pytest

from tests.wikidata.reference import Reference
from tfwin_kb.wikidata import connection, graph_store


@pytest.fixture(autouse=True)
def _no_settings_from_the_environment(monkeypatch):
    for name in (
        connection.CONTACT,
        connection.TIME_LIMIT,
        graph_store.USER,
        graph_store.PASSWORD,
        graph_store.TOKEN,
        graph_store.TRUSTED_NETWORK,
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(connection, "SERVICES", ())  # no test may reach the real ones


@pytest.fixture
def wikidata(tmp_path):
    return Reference(tmp_path)


@pytest.fixture
def chile(wikidata):
    """Chile with Lagos and Piñera. Bachelet has an item, but no term."""
    country, office = wikidata.republic("Chile")
    return SimpleNamespace(
        country=country,
        office=office,
        lagos=wikidata.holder("Ricardo Lagos", office, ("2000-03-11", "2006-03-11")),
        pinera=wikidata.holder("Sebastián Piñera", office, ("2010-03-11", "2014-03-11")),
        bachelet=wikidata.item("Michelle Bachelet"),
    )
