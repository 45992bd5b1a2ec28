import json
import random
import urllib.parse
import urllib.request
from itertools import groupby, pairwise

import pytest
from rdflib.plugins.sparql import prepareQuery

from tests.questions.wordings import check_query, plain, wordings
from tests.servers import oxigraph
from tests.support import kb_of
from tfwin_kb.time.dates import Date

GRAPH = "http://example.org/pushed"


@pytest.fixture(scope="module")
def answered(world):
    """One answer for each query of the wordings."""
    questions = [
        each for expected, group in wordings().items() if expected != "refused" for each in group[::3]
    ]
    return list({answer.sparql: answer for answer in map(world.ask, questions)}.values())


def rows(results):
    return [{name: node["value"] for name, node in row.items()} for row in results["results"]["bindings"]]


def test_a_server_gives_the_same_rows_after_a_push(world, answered):
    with oxigraph() as server:
        world.push(server.store_url, GRAPH)
        for answer in answered:
            form = urllib.parse.urlencode({"query": answer.sparql, "default-graph-uri": GRAPH}).encode()
            request = urllib.request.Request(
                server.query_url, form, {"Accept": "application/sparql-results+json"}
            )
            with urllib.request.urlopen(request, timeout=30) as reply:
                assert rows(json.load(reply)) == rows(json.loads(world.query(answer.sparql).to_json()))


def test_the_shown_query_selects_the_answers_terms(world, answered):
    for answer in answered:
        check_query(world.query, answer)


def test_a_second_parser_reads_the_queries(answered):
    for answer in answered[::12]:
        assert prepareQuery(answer.sparql).algebra.name == "SelectQuery"


def succession(chance):
    """Successive terms, some of one holder, with dates of any precision, a year or more apart."""
    names = ["Ana Alba", "Bo Berg", "Cy Cruz", "Di Dahl", "Ed Eng"]
    years = sorted(chance.sample(range(1950, 1990), 9))
    dates = [Date(year, chance.randint(1, 12), chance.randint(1, 28)) for year in years]
    holders = [chance.choice(names) for _ in dates[1:]]
    blurred = [[date.at(chance.choice([9, 10, 11])) for date in pair] for pair in pairwise(dates)]
    return [(holder, *pair) for holder, pair in zip(holders, blurred, strict=True)]


@pytest.mark.parametrize("seed", range(6))
def test_answers_equal_a_plain_reading_of_the_table(seed):
    chance = random.Random(seed)
    peru, chad = succession(chance), [(f"{name}son", *dates) for name, *dates in succession(chance)]
    tables = {"Peru": peru, "Chad": chad}
    kb = kb_of(
        [(place, name, str(start), str(end)) for place in tables for name, start, end in tables[place]]
    )
    order = [name for name, _, _ in peru]
    holders = list(dict.fromkeys(order))

    def during(terms, spans):
        return [
            n for n, start, end in terms if any(start.compare(b) <= 0 <= end.compare(a) for a, b in spans)
        ]

    expected = {
        "Who was the first president of Peru?": holders[:1],
        "Who was the third president of Peru?": [name for name, _ in groupby(order)][2:3],
        "Who was the last president of Peru?": order[-1:],
        "How many presidents did Peru have?": [len(holders)],
    }
    for _, start, _ in peru:
        for date in (Date(start.year), Date(start.year, 6), Date(start.year, 6, 15)):
            expected[f"Who was president of Peru in {date}?"] = during(peru, [(date, date)])
    for name in holders:
        pairs = list(pairwise(order))
        own = [(start, end) for holder, start, end in peru if holder == name]
        expected[f"Who succeeded {name}?"] = [b for a, b in pairs if a == name != b]
        expected[f"Who preceded {name}?"] = [a for a, b in pairs if b == name != a]
        expected[f"Who was president of Chad while {name} was president of Peru?"] = during(chad, own)
        expected[f"When did {name} take office?"] = [start for start, _ in own]
    for question, answers in expected.items():
        assert plain(kb, question) == (" | ".join(map(str, answers)) or "silent"), question
