from benchmarks.validation import SLICE, TFWIN_TERMS, quality
from tests.servers import oxigraph
from tfwin_kb import KnowledgeBase


def test_real_names_are_linked_and_real_terms_judged(shared):
    measures = quality(shared)
    shares = {name: count / total for name, (count, total) in measures.items()}
    assert shares["names linked"] >= 0.95 and shares["links right"] >= 0.99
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
