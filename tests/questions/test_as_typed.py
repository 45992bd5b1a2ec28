"""Questions that are easy to answer wrongly: each has a likelier reading than the one that is meant."""

import pandas as pd
import pytest

from tests.questions.wordings import plain
from tests.support import kb_of
from tfwin_kb import Attribute, KnowledgeBase
from tfwin_kb.time.dates import Date

TERMS = """
president,United States,Chester Arthur,1881-09-19,1885-03-04
president,United States,Grover Cleveland,1885-03-04,1889-03-04
president,United States,Benjamin Harrison,1889-03-04,1893-03-04
president,United States,Grover Cleveland,1893-03-04,1897-03-04
president,United States,William McKinley,1897-03-04,1901-09-14
president,United States,John F. Kennedy,1961-01-20,1963-11-22
president,United States,Lyndon B. Johnson,1963-11-22,1969-01-20
vice_president,United States,Lyndon B. Johnson,1961-01-20,1963-11-22
foreign_minister,United States,John Forbes Kerry,2013-02-01,2017-01-20
foreign_minister,United States,Christian Herter,1959-04-22,1961-01-21
foreign_minister,United States,Dean Rusk,1961-01-21,1969-01-20
president,Botswana,Seretse Khama,1966,1980
president,Botswana,Quett Masire,1980,1998
foreign_minister,Botswana,Archibald Mogwe,1974,1984
foreign_minister,Botswana,Gaositwe Chiepe,1984,1994
president,France,Emmanuel Macron,2017,
prime_minister,United Kingdom,David Cameron,2010,2016
prime_minister,Germany,Helmut Schmidt,1974-05-16,1982-10-01
prime_minister,Germany,Helmut Kohl,1982-10-01,1998-10-27
prime_minister,Germany,Angela Merkel,2005-11-22,2021-12-08
prime_minister,Australia,John Howard,1996-03-11,2007-12-03
prime_minister,Australia,Kevin Rudd,2007-12-03,2010-06-24
prime_minister,Australia,Julia Gillard,2010-06-24,2013-06-27
prime_minister,Australia,Tony Abbott,2013-09-18,2015-09-15
prime_minister,Australia,Scott Morrison,2018-08-24,2022-05-23
ceo,Hewlett-Packard,Mark Hurd,2005,2010
ceo,General Motors,Rick Wagoner,2000,2009
ceo,Total SA,Thierry Desmarest,1995,2007
ceo,GM Daewoo,Michael Grimaldi,2006,2009
ceo,eBay Inc,Meg Whitman,1998,2008-03-31
ceo,eBay Inc,John Donahoe,2008-03-31,2015
"""


def table(text):
    rows = [line.split(",") for line in text.strip().splitlines()]
    return pd.DataFrame(rows, columns=["attribute", "entity", "value", "start", "end"])


@pytest.fixture(scope="module")
def kb():
    terms = table(TERMS)
    return KnowledgeBase.build(terms, list(terms["attribute"].unique()))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("german chancellors in the last 10 years as of 2010", "Angela Merkel"),
        ("Did Macron take office on 3 March 2017?", "silent"),
        ("Was David Cameron head of state?", "silent"),
        ("longest serving chancellor of germany as of 1988", "Helmut Schmidt"),
        ("longest serving prime minister of australia in the 2010s", "Julia Gillard"),
        ("date and year when the second president of botswana retired", "1998"),
        ("first president of botswana after independence", "Seretse Khama"),
        ("chancellor of germany in 2010", "Angela Merkel"),
        ("who is the current chancellor of germany 2010", "Angela Merkel"),
        ("who was the very very first presidnet of botswana", "Seretse Khama"),
        ("who were the president and foreign minister of botswana in 1990", "Quett Masire | Gaositwe Chiepe"),
        ("HP CEO in 2008", "Mark Hurd"),
        ("who was ceo of total in 2003", "Thierry Desmarest"),
        ("who ran GM in 2008", "Rick Wagoner"),
        ("who was the boss of ebay in 2012", "John Donahoe"),
        ("Which companies changed CEO in 2008?", "eBay Inc"),
        ("who was president after jfk died", "Lyndon B. Johnson"),
        ("who was jfk's vice president", "Lyndon B. Johnson"),
        ("who was vice president when kennedy was shot", "Lyndon B. Johnson"),
        ("who was president when kennedy died", "silent"),
        ("who was kennedy's vice president during his first term", "silent"),
    ],
)
def test_the_question_is_read_as_it_is_meant(kb, question, expected):
    assert plain(kb, question) == expected


def test_the_last_ten_years_are_years_and_not_holders():
    year = Date.today().year
    terms = [("peru", "ana_alba", year - 30, year - 12), ("peru", "bo_berg", year - 12, year)]
    assert plain(kb_of(terms), "Who were the presidents of Peru in the last 10 years?") == "Bo Berg"


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Did Macron take office on 3 March 2017?", "the graph knows only the year"),
        ("who was president after jfk died", "the question as one of succession"),
        ("who was president when kennedy died", "does not say why a term ended"),
        ("who was the first chancellor of germany", "probably Helmut Schmidt"),
        ("who was the last president of france", '"previous" gives the one before'),
    ],
)
def test_the_answer_says_what_it_assumes(kb, question, said):
    assert said in kb.ask(question).text


def test_a_number_is_given_both_ways_where_someone_came_back(kb):
    answer = kb.ask("who was the fourth president of the us")
    [found] = answer.answers
    assert found["answer"] == "Grover Cleveland"
    assert [each["value"] for each in found["counted_otherwise"]] == ["William McKinley"]
    assert "If one counts each person once, it is William McKinley" in answer.text


def test_a_minister_who_stays_for_a_day_more_is_only_a_boundary(kb):
    answers = kb.ask("who was secretary of state under kennedy").answers
    assert [(each["answer"], each["boundary"]) for each in answers] == [
        ("Christian Herter", True),
        ("Dean Rusk", False),
    ]


def test_one_attribute_needs_no_naming():
    kb = kb_of([("acme", "ann_lee", "2000", "2002"), ("acme", "ann_lee", "2006", "2008")], "ceo")
    assert plain(kb, "Who served more than one term?") == "Ann Lee"


@pytest.fixture(scope="module")
def from_news():
    sentences = [
        ("2011-04-04", "Acme Chief Executive Jane Porter said sales rose."),
        ("2011-09-12", "Acme Chief Executive Jane Porter met investors."),
        ("2012-02-20", "Acme Chief Executive Jane Porter announced a new plant."),
        ("2012-06-18", "Acme Chief Executive Jane Porter defended the merger."),
        ("2012-03-01", "French Education Minister Luc Varenne opened a school."),
        ("2012-05-07", "French Education Minister Luc Varenne met teachers."),
        ("2012-10-15", "French Education Minister Luc Varenne defended the reform."),
        *(
            (f"2012-0{n}-20", f"French Education Minister Luc Varenne visited {n} towns.")
            for n in range(3, 10)
        ),
        ("2014-01-20", "Borex Chief Executive Tom Weller said costs fell."),
    ]
    return KnowledgeBase.build(pd.DataFrame(sentences, columns=["date", "text"]))


def test_silence_in_the_documents_is_no_end(from_news):
    answer = from_news.ask("Is Jane Porter still CEO of Acme?")
    assert (answer.answers, answer.certainty) == ([], "unknown")
    assert "last seen in office on 2012-06-18" in answer.text


def test_a_discovered_office_goes_by_its_title(from_news):
    assert plain(from_news, "who was the french education minister in june 2012") == "Luc Varenne"


def test_a_graph_that_is_mostly_about_one_country_takes_that_one():
    terms = table("""
president,Peru,Ana Alba,2000,2005
prime_minister,Peru,Bo Berg,2000,2005
foreign_minister,Peru,Cy Cruz,2000,2005
central_bank_governor,Peru,Hal Holm,2000,2005
president,Chad,Di Dahl,2000,2005
majority_leader,Senate of Peru,Ed Eng,2000,2005
majority_leader,Lima Senate,Flo Fink,2000,2005
majority_leader,Senate Majority Fund,Gus Gale,2000,2005
""")
    leader = {"name": "majority_leader", "entity": "ORGANIZATION", "value": "PERSON"}
    leader["seeds"] = ["$ORGANIZATION majority leader $PERSON"]
    kb = KnowledgeBase.build(
        terms,
        [
            "president",
            "prime_minister",
            "foreign_minister",
            "central_bank_governor",
            Attribute.from_dict(leader),
        ],
    )
    answer = kb.ask("Who was president in 2003?")
    assert [each["answer"] for each in answer.answers] == ["Ana Alba"] and "taken to mean Peru" in answer.text
    assert plain(kb, "who was senate majority leader in 2003") == "Ed Eng"
