import pytest
from rdflib import Graph

from tests.support import invented_observations, observation_file
from tfwin_kb import KnowledgeBase, TfwinError

FACTS = "chile\t2000\t2005\tricardo_lagos\nchile\t2006\t2009\tmichelle_bachelet\n"


def test_a_fact_file_or_its_text(tmp_path):
    (path := tmp_path / "fact_president.txt").write_text(FACTS)
    built = KnowledgeBase.build(path, "president")
    expected = set(Graph().parse(data=built.export("turtle")))
    assert set(Graph().parse(path, format="tfwin", attribute="president")) == expected
    assert set(Graph().parse(data=FACTS, format="tfwin", attribute="president")) == expected
    assert set(built.graph) == expected


def test_an_observation_file_with_options(tmp_path):
    path = observation_file(tmp_path / "data_post_CP.txt", invented_observations())
    graph = Graph().parse(path, format="tfwin", attribute="president", method="tfwin")
    assert len(graph.query("SELECT * { ?person p:P39 ?statement }")) == 24


def test_the_attribute_is_needed():
    with pytest.raises(TfwinError, match="do not say what they are facts of"):
        Graph().parse(data=FACTS, format="tfwin")
