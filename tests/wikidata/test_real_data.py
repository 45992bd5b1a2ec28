import pytest

from benchmarks.validation import SLICE, TFWIN_TERMS, quality
from tests.servers import oxigraph
from tests.support import kb_of
from tfwin_kb import KnowledgeBase


def test_real_names_are_linked_and_real_terms_judged(shared):
    measures = quality(shared)
    shares = {name: count / total for name, (count, total) in measures.items()}
    assert shares["names linked"] >= 0.97 and shares["links right"] >= 0.99
    assert measures["true terms that agree"][0] >= 280
    assert shares["wrong pairs that agree"] <= 0.01


def test_a_thousand_terms_take_few_requests_and_then_none(shared):
    kb = KnowledgeBase.build(shared / TFWIN_TERMS, "president")
    requests = []
    with oxigraph(shared / SLICE) as server:
        for _ in range(2):
            kb.validate(server.query_url)
            requests.append(kb.snapshot().manifest["validation"]["requests"])
    assert len(kb.terms) >= 1000 and 0 < requests[0] <= 30 and requests[1] == 0
    assert kb.export("quickstatements") == ""  # most of these terms are wrong


@pytest.mark.parametrize("sample", ["Q42.ttl.gz", "Q42.wdqs-munged.ttl.gz"])
def test_wikidatas_own_turtle_is_read_as_the_dump_and_as_the_service_have_it(shared, sample):
    kb = kb_of([("douglas_adams", "jane_belson", "1991", "2001")], "spouse")
    kb.validate(shared / "data/wikidata/samples" / sample)
    (marriage,) = kb.wikidata_terms[["entity_qid", "value_qid", "start", "end"]].to_numpy().tolist()
    assert marriage == ["Q42", "Q14623681", "1991-11-25", "2001-05-11"]


def test_frances_prime_ministers_are_compared_although_it_lists_a_nameless_second_office(shared):
    names = {
        "Gabriel Attal": "2024",
        "Michel Barnier": "2024",
        "François Bayrou": "2024",
        "Sébastien Lecornu": "2025",
    }
    kb = kb_of([("France", name, start, "") for name, start in names.items()], "prime_minister")
    assert kb.validate(shared / SLICE).verdicts["confirmed"] == len(names)
