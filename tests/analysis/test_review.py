import pandas as pd
import pytest

from tests.support import run
from tfwin_kb import KnowledgeBase, demo, tables
from tfwin_kb.analysis.review import review

SOUND = [
    ("Chile", "Ricardo Lagos", "2000", "2006", 0.99),
    ("Chile", "Michelle Bachelet", "2006", "2010", 0.99),
]


def built(rows, attribute="president"):
    return KnowledgeBase.build(
        pd.DataFrame(rows, columns=["entity", "value", "start", "end", "confidence"]), attribute
    )


@pytest.mark.parametrize(
    ("rows", "kind", "reason"),
    [
        ([("Chile", "Juan Ricardo Lagos", "2020", "2022", 0.95)], "twin", "much like Ricardo Lagos"),
        ([("Chile", "Ana Rey", "2002", "2004", 0.95)], "overlap", "overlaps the term of Ricardo Lagos"),
        ([("Peru", "Ricardo Lagos", "2002", "2003", 0.95)], "two places", "also president of Chile"),
        ([("Peru", "Toledo", "2002", "2004", 0.95)], "short name", "one word"),
        ([("Peru", "Ana Rey", "2002", "2004", 0.6)], "unsure", "only 0.60"),
        (
            [
                ("Chile", "Ana Rey", "2011-02", "2011-03", 0.95),
                ("Chile", "Michelle Bachelet", "2012", "2016", 1),
            ],
            "interruption",
            "Michelle Bachelet holds the office before and after it",
        ),
    ],
)
def test_each_sign_of_an_error_puts_its_term_in_the_queue_and_no_sound_one(rows, kind, reason):
    [found] = review(built(SOUND + rows).snapshot()).table.itertuples()
    assert (found.entity, found.value, found.kinds) == (*rows[0][:2], [kind])
    assert reason in found.reason


def test_moving_from_one_post_to_the_next_is_no_doubt():
    rows = [("Peru", "Ricardo Lagos", "2006", "2010", 0.99)]
    assert review(built(SOUND + rows).snapshot()).table.empty


def test_a_company_that_only_the_article_implies_is_a_doubt():
    texts = ["Acme Corp grew. Chief Executive Ana Ruiz spoke.", "Borex Inc Chief Executive Tom Weller spoke."]
    kb = KnowledgeBase.build(pd.DataFrame({"text": texts, "date": "2001-03-01"}), "ceo")
    kinds = kb.review().table.set_index("value")["kinds"]
    assert "implied entity" in kinds["Ana Ruiz"] and "implied entity" not in kinds["Tom Weller"]


def test_a_contradiction_comes_before_a_low_confidence_and_a_confirmed_term_last():
    rows = [
        ("Mexico", "Michelle Bachelet", "2002", "2003", 0.99),
        ("Atlantis", "Ana Rey", "2000", "2004", 0.8),
    ]
    kb = built([*rows, ("Chile", "Ricardo Lagos", "2000", "2006", 0.7)])
    kb.validate(demo.REFERENCE)
    queue = review(kb.snapshot())
    assert queue.table["entity"].tolist() == ["Mexico", "Atlantis", "Chile"]
    assert "Wikidata contradicts it" in str(queue)
    assert (len(review(kb.snapshot(), 1).entries), queue.total) == (1, 3)


def test_the_command_quotes_a_lone_mention(tmp_path):
    lone = {"date": "2012-05-01", "text": "Peruvian President Tomas Quiroga opened a dam."}
    kb = KnowledgeBase.build([demo.NEWS, pd.DataFrame([lone])], "president", tmp_path / "kb")
    printed = run("review", kb.path, "--top", 0).stdout
    [block] = [block for block in printed.split("\n\n") if "Quiroga" in block]
    assert "a single document" in block and lone["text"] in block
    sound = built(SOUND)
    assert run("review", sound.path).stdout == "No term is in doubt.\n"


def test_what_a_person_has_settled_leaves_the_queue():
    kb = built(
        [*SOUND, ("Chile", "Juan Ricardo Lagos", "2020", "2022", 0.95), ("Peru", "Ana Rey", "", "", 0.6)]
    )
    assert review(kb.snapshot()).total == 2
    kb.apart("Ricardo Lagos", "Juan Ricardo Lagos")
    kb.accept("Peru", "Ana Rey")
    assert review(kb.snapshot()).total == 0


def test_dates_that_reports_often_have_wrong():
    version = built(SOUND[:1]).snapshot()

    def kinds(published, end, **changes):
        terms = version.table("terms").assign(end=end, end_basis=tables.REPORTED, **changes)
        cited = {"term": terms["term"], "published": published, "sentence": "He left.", "gives_end": True}
        references = tables.conform(pd.DataFrame(cited), tables.REFERENCES)
        [found] = review(version.amended({}, terms=terms, references=references)).table["kinds"]
        return set(found) - {"lone date", "lone mention"}

    assert kinds("2008-05-01", "2006-03") == set()
    assert kinds("2012-05-01", "2006-04") == {"old date"}
    assert kinds("2006-05-01", "2006-01") == {"turn of the year"}
    assert kinds("2006-05-01", "2006-03", end_cause="resigns") == {"caretaker"}
    assert kinds("2006-05-01", "2006-03", end_cause="resigns", replaced_by="Ana Rey") == set()


def test_the_queue_of_an_amended_version_follows_the_amendment():
    version = built([*SOUND, ("Peru", "Ana Rey", "2002", "2004", 0.6)]).snapshot()
    assert review(version).total == 1
    assert review(version.amended({}, terms=version.table("terms").assign(confidence=0.5))).total == 3
    assert review(version).total == 1
