"""What a few documents may and may not be taken to state."""

import logging

import pandas as pd
import pytest

from tfwin_kb import KnowledgeBase

FILLER = " The weather stayed dry all week." * 20  # makes an article of a short item
OLIVARES = [
    (f"{year}-{month}-10", "Chilean President Marta Olivares spoke.")
    for year in (2016, 2017, 2018)
    for month in ("02", "08")
]
OLIVARES_ALONE = [("Chile", "Marta Olivares", "", "", False)]


def build(documents, attribute="president"):
    numbered = [(date, f"{text} Item {number}.") for number, (date, text) in enumerate(documents)]
    return KnowledgeBase.build(pd.DataFrame(numbered, columns=["date", "text"]), attribute)


def stated(knowledge_base):
    """Each term that has a time: entity, value, start, end and whether it is over."""
    terms = knowledge_base.terms
    terms = terms[terms["held_from"] != ""].sort_values(["entity", "held_from"])
    return [tuple(row) for row in terms[["entity", "value", "start", "end", "ended"]].to_numpy()]


def often(text, years):
    return [(f"{year}-{month:02}-15", text) for year in years for month in (1, 4, 6, 9, 11)]


@pytest.mark.parametrize(
    "sentence",
    [
        "A statue of Chilean President Pablo Arenas was unveiled.",
        "Chilean President Pablo Arenas would be a disaster.",
        "Pablo Arenas could be sworn in as President of Chile.",
        "Pablo Arenas was never sworn in as President of Chile.",
        "Pablo Arenas is elected President of Chile.",
        "Chilean president-in-waiting Pablo Arenas spoke.",
        "Chilean presidential candidate Pablo Arenas spoke.",
        "Former Chilean President Pablo Arenas spoke today.",
        "Chilean President Marta Olivares inaugurated a bridge.",
        "Chilean President Marta Olivares is sworn in for a second and final term.",
        "Chilean President Marta Olivares will step down on 1 May 2019.",
        "Chilean President Marta Olivares denied that she resigned.",
        "The 31st President of Chile, Pablo Arenas, dies.",
        "Deputy Chilean President Pablo Arenas spoke.",
    ],
)
def test_a_sentence_that_shows_no_change_leaves_the_term_open(sentence):
    assert stated(build([*OLIVARES, ("2018-11-20", sentence)])) == OLIVARES_ALONE


def test_a_figure_from_history_gets_no_term_in_the_articles_year():
    recalled = "The dam, opened in 1963 to cheers for Chilean President Pablo Arenas, still stands." + FILLER
    terms = build([*OLIVARES, ("2018-11-20", recalled)]).terms.set_index("value")
    assert not terms.loc["Marta Olivares", "ended"]
    assert (terms.loc[terms.index == "Pablo Arenas", "last_year"] < 2016).all()


def test_an_old_date_beside_a_sitting_holder_does_not_stretch_the_sure_span():
    recalled = [
        (f"2017-0{month}-01", "In 2009, Chilean President Marta Olivares ran a school.")
        for month in (3, 4, 5)
    ]
    assert build(OLIVARES + recalled).terms["held_from"].tolist() == ["2016-02-10"]


def test_a_dateline_does_not_take_a_president_from_her_country():
    datelined = often("Santiago (CNN) President Marta Olivares spoke.", [2018])
    bare = often("President Marta Olivares spoke.", [2019])
    terms = build(OLIVARES + datelined + bare).terms
    assert terms[["entity", "held_until"]].to_numpy().tolist() == [["Chile", "2019-11-15"]]


def test_an_oath_dates_the_start_to_the_day_and_ends_the_term_before():
    terms = build([*OLIVARES, ("2018-11-20", "Pablo Arenas is sworn in as President of Chile.")]).terms
    olivares, arenas = terms.sort_values("held_from").to_dict("records")
    assert (arenas["start"], arenas["start_basis"], arenas["ended"]) == ("2018-11-20", "reported", False)
    assert olivares["ended"] and "2018-11-20".startswith(olivares["end"])
    assert (olivares["replaced_by"], arenas["replaces"]) == ("Pablo Arenas", "Marta Olivares")


def test_reports_that_disagree_on_the_day_give_its_month():
    oaths = [(day, "Pablo Arenas is sworn in as President of Chile.") for day in ("2018-10-08", "2018-10-15")]
    olivares, arenas = stated(build([*OLIVARES, oaths[0], *oaths]))
    assert arenas[2] == "2018-10"
    assert olivares[3] in ("2018", "2018-10")


def test_an_ouster_with_its_date_ends_the_term():
    ousted = ("2018-11-20", "Chilean President Marta Olivares was ousted on November 15, 2018.")
    assert stated(build([*OLIVARES, ousted])) == [("Chile", "Marta Olivares", "", "2018-11-15", True)]


def test_a_resignation_is_not_the_end_of_one_who_stays_on():
    later = [
        ("2018-09-03", "Chilean President Marta Olivares resigns."),
        ("2018-11-02", "Chilean President Marta Olivares spoke."),
        ("2018-12-12", "Pablo Arenas is sworn in as President of Chile."),
    ]
    olivares = build(OLIVARES + later).terms.set_index("value").loc["Marta Olivares"]
    assert olivares["end"] and "2018-12-12".startswith(olivares["end"])


@pytest.mark.parametrize(
    ("appointment", "month"),
    [
        ("Pablo Arenas is appointed Prime Minister of Chile.", "2018-10"),
        ("The parliament of Chile elects Pablo Arenas as Prime Minister.", "2018-10"),
        ("Pablo Arenas is named Prime Minister-designate of Chile.", None),
        ("Markets are calm.", None),
    ],
)
def test_a_resignation_and_an_appointment_give_a_month_together_but_not_alone(appointment, month):
    news = [
        *often("Chilean Prime Minister Marta Olivares spoke.", [2016, 2017]),
        ("2018-10-04", "Chilean Prime Minister Marta Olivares resigns."),
        ("2018-10-04", appointment),
        *often("Chilean Prime Minister Pablo Arenas spoke.", [2019]),
    ]
    olivares, arenas = stated(build(news, "prime_minister"))
    fine = [date if len(date) > 4 else None for date in (olivares[3], arenas[2])]
    assert fine == [month, month]


def test_one_who_comes_back_after_a_long_break_has_two_terms():
    days = ["2005-06-10", "2007-01-10", "2007-06-10", "2016-02-10", "2016-09-10", "2017-06-10"]
    news = [(day, "Chilean President Marta Olivares spoke.") for day in days]
    assert len(stated(build(news))) == 1
    between = [("2011-05-10", "Chilean President Pablo Arenas spoke.")]
    assert [term[1] for term in stated(build(news + between))] == [
        "Marta Olivares",
        "Pablo Arenas",
        "Marta Olivares",
    ]


def test_a_start_long_ago_belongs_to_the_term_that_is_seen():
    since = ("2017-05-05", "Chilean President Marta Olivares, in power since 1981, spoke.")
    assert stated(build([*OLIVARES, since])) == [("Chile", "Marta Olivares", "1981", "", False)]


def test_a_vague_time_is_no_start():
    vague = ("2017-05-05", "Chilean President Marta Olivares, who took office nearly three years ago, spoke.")
    (term,) = build([*OLIVARES, vague]).terms.to_dict("records")
    assert term["start"] in ("", "2014")
    assert term["first_year"] == 2014


def test_one_sentence_dates_both_terms_of_a_handover():
    handover = "Acme named Jane Porter as CEO on Monday, replacing Tom Weller, effective immediately."
    found = build([*often("Acme Corp CEO Tom Weller spoke.", [2009]), ("2010-01-12", handover)], "ceo")
    assert [row[1:] for row in stated(found)] == [
        ("Tom Weller", "", "2010-01-11", True),
        ("Jane Porter", "2010-01-11", "", False),
    ]


def test_a_planned_handover_is_stated_once_its_day_has_passed():
    plan = "Acme Corp CEO Tom Weller resigned and will be succeeded by Jane Porter on March 1."
    documents = [*often("Acme Corp CEO Tom Weller spoke.", [2009]), ("2010-01-12", plan)]
    assert [row[1:] for row in stated(build(documents, "ceo"))] == [("Tom Weller", "", "", False)]
    documents.append(("2010-06-01", "Borex Inc CEO Eva Soto spoke."))
    assert [row[1:] for row in stated(build(documents, "ceo"))[:2]] == [
        ("Tom Weller", "", "2010-03-01", True),
        ("Jane Porter", "2010-03-01", "", False),
    ]


def test_a_retirement_and_its_later_successor_each_keep_their_own_day():
    news = [
        *often("Acme Corp Chief Executive Tom Weller spoke.", [2017, 2018]),
        ("2019-01-15", "Acme Corp Chief Executive Tom Weller will retire on June 30."),
        ("2019-04-02", "Acme Corp named Jane Porter as chief executive, effective July 1."),
        ("2019-07-25", "Acme Corp Chief Executive Jane Porter spoke."),
    ]
    weller, porter = stated(build(news, "ceo"))
    assert (weller[3], porter[2]) == ("2019-06-30", "2019-07-01")


def test_what_happens_overrules_what_was_planned():
    documents = [
        *often("Acme Corp CEO Tom Weller spoke.", [2009]),
        ("2009-11-20", "Acme Corp CEO Tom Weller will retire in August."),
        ("2009-11-25", "Acme Corp CEO Tom Weller will retire in 2010."),
        ("2010-02-02", "Acme Corp names Jane Porter as CEO, replacing Tom Weller, effective immediately."),
        ("2010-12-01", "Borex Inc CEO Eva Soto spoke."),
    ]
    assert stated(build(documents, "ceo"))[0][1:] == ("Tom Weller", "", "2010-02-02", True)


def test_an_incumbents_oath_starts_no_term():
    oath = ("2017-11-20", "Marta Olivares is sworn in as President of Chile.")
    documents = [*often("Chilean President Marta Olivares spoke.", range(2016, 2019)), oath]
    assert stated(build(documents)) == OLIVARES_ALONE


def test_joint_holders_overlap_and_one_who_stands_in_is_marked():
    documents = [
        *often("Acme Corp Co-Chief Executive Jane Porter spoke.", [2009, 2010]),
        *often("Acme Corp Co-Chief Executive Tom Weller spoke.", [2009, 2010]),
        *often("Borex Inc interim CEO Eva Soto spoke.", [2010]),
    ]
    terms = build(documents, "ceo").terms.sort_values("value")
    assert terms[["value", "joint", "acting", "ended"]].to_numpy().tolist() == [
        ["Eva Soto", False, True, False],
        ["Jane Porter", True, False, False],
        ["Tom Weller", True, False, False],
    ]


def test_neither_one_stray_sentence_nor_many_other_companies_change_a_term():
    porter = often("Acme Corp CEO Jane Porter spoke.", range(2008, 2014))
    stray = [("2011-02-02", "Acme Corp CEO Tom Weller spoke.")]
    syllables = [first + second for first in "BDFGKLMNPR" for second in ("al", "en", "ir", "ol", "um")]
    others = [
        (f"{2011 + n % 3}-05-05", f"{each}tex Inc CEO Ann {each}sky spoke.")
        for n, each in enumerate(syllables)
    ]
    expected = [("Jane Porter", "", "", False)]
    for documents in (porter + stray, porter + others):
        assert [row[1:] for row in stated(build(documents, "ceo")) if row[0].startswith("Acme")] == expected


def test_a_fact_of_one_mandate_keeps_the_years_after_it():
    knowledge_base = build(often("Chilean President Marta Olivares spoke.", range(2003, 2011)))
    fact = pd.DataFrame(
        [("Chile", "Marta Olivares", "2003", "2006")], columns=["entity", "value", "start", "end"]
    )
    knowledge_base.add(fact)
    terms = knowledge_base.terms
    assert terms["held_until"].max() == "2010-11-15"
    assert ("2003", "2006") in set(zip(terms["start"], terms["end"], strict=True))


def test_a_misdated_document_is_named_and_changes_nothing(caplog):
    documents = often("Chilean President Marta Olivares spoke.", range(2014, 2019))
    with caplog.at_level(logging.WARNING):
        found = build([*documents, ("9999-01-01", "Chilean President Pablo Arenas spoke.")])
    assert stated(found) == OLIVARES_ALONE
    assert "9999" in caplog.text


@pytest.mark.parametrize(
    ("case", "attribute", "holders"),
    [
        (
            "company-presidents",
            "president",
            ["Castelot", "Denisov", "Ferrand", "Hargreave", "Okoro", "Quiroga", "Rudenko", "Vidal"],
        ),
        ("division-president", "president", ["Stone"]),
        ("stray-mention", "ceo", ["Porter"]),
        ("nickname", "ceo", ["Weller"]),
    ],
)
def test_the_shared_cases_give_their_holders_alone(shared, case, attribute, holders):
    terms = KnowledgeBase.build(shared / f"cases/timeline/{case}.jsonl", attribute).terms
    assert sorted(name.split()[-1] for name in terms["value"]) == holders


def test_a_later_report_of_the_year_leaves_the_day_of_a_start():
    documents = [
        ("2016-01-04", "Chilean President Pablo Arenas spoke."),
        ("2016-05-17", "Marta Olivares takes office as President of Chile."),
        ("2017-01-08", "Former Chilean President Pablo Arenas spoke."),
        ("2018-11-14", "Chilean President Marta Olivares, in power since 2016, spoke."),
    ]
    assert stated(build(documents + OLIVARES[1:]))[-1][1:3] == ("Marta Olivares", "2016-05-17")


@pytest.mark.parametrize(
    ("attribute", "title", "end"),
    [("cfo", "Acme Corp CFO", ""), ("finance_minister", "Chilean Finance Minister", "2017")],
)
def test_mentions_alone_end_a_doubtful_term_only_in_a_countrys_office(attribute, title, end):
    later = [(date, f"{title} Marta Olivares spoke.") for date in ("2017-09-10", "2018-05-10", "2019-05-10")]
    terms = build([("2017-02-10", f"{title} Pablo Arenas spoke."), *later], attribute).terms
    assert terms.set_index("value")["end"]["Pablo Arenas"] == end


def test_an_office_is_shared_if_a_fifth_of_many_years_have_two_holders():
    seats = {"Ohio": ["Ana Ruiz", "Tom Weller"], "Iowa": ["Eva Soto", "Ida Brandt"], "Utah": ["Jane Porter"]}
    seats |= {"Maine": ["Raul Vega"], "Texas": ["Pablo Arenas"]}
    documents = [
        (f"{year}-{month}-10", f"{state} Sen. {name} spoke.")
        for state, holders in seats.items()
        for name in holders
        for year in range(1990, 2015)
        for month in ("03", "09")
    ]
    terms = build(documents, None).terms
    assert set(terms["value"][terms["entity"] == "Ohio"]) == {"Ana Ruiz", "Tom Weller"}
    assert (terms["held_from"].str[:4] <= "1991").all() and len(terms) == 7
