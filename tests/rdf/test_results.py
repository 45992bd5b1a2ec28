import io
import json
from xml.etree import ElementTree

import pytest
from pyoxigraph import Store

from tfwin_kb.rdf import results

VALUES = 'VALUES ?text { "bell\\u0007 é\\r\\uFFFF" "=1+1" -2 }'


def written(query, media_type):
    file = io.BytesIO()
    results.write(Store().query(query), media_type, file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("head", "media_type"),
    [
        ("SELECT *", "application/sparql-results+xml"),
        ("CONSTRUCT { <urn:a> <urn:b> ?text }", "application/rdf+xml"),
    ],
)
def test_xml_is_well_formed_whatever_the_text(head, media_type):
    texts = set(ElementTree.fromstring(written(f"{head} {{ {VALUES} }}", media_type)).itertext())
    assert {"bell\ufffd é\r\ufffd", "=1+1"} <= texts


def test_csv_defuses_text_and_leaves_numbers():
    assert written(f"SELECT * {{ {VALUES} }}", "text/csv").endswith(b"\r\n'=1+1\r\n-2\r\n")


def test_json_of_every_form_of_query():
    def as_json(query):
        return json.loads(results.query(Store(), query, {}).to_json())

    assert as_json("ASK {}")["boolean"] is True
    triples = as_json(f"CONSTRUCT {{ [] <urn:b> ?text }} {{ {VALUES} }}")["results"]["bindings"]
    assert {row["object"]["value"] for row in triples} == {"bell\a é\r\uffff", "=1+1", "-2"}
