import pyarrow as pa
import pytest

from tests.identity.resolving import pairs, rows, said
from tfwin_kb import Attribute, identity, tables, text

MONTHS = [f"2010-{month:02}-05" for month in range(1, 13)]
PORTER = said("Acme Corp Chief Executive Jane Porter spoke.", *MONTHS)
HERS = {("Acme", "Jane Porter")}


def holders(*groups):
    found = rows(*groups)
    return set(found[["entity", "value"]].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "sentence",
    [
        "They met State Party Chairman Tom Weller.",
        "They met Steel Co Chief Executive Tom Weller.",
        "Tom Weller, a director of Borex Corp, spoke.",
        "Tom Weller, managing director at Borex Corp, spoke.",
        "Borex Corp grew. Tom Weller, chief executive, Northern Sales, spoke.",
        "Borex Corp grew. The museum director Tom Weller spoke.",
        "Tom Weller, president of Regional Banking, spoke.",
        "They met Wealth Management Americas Chief Executive Tom Weller.",
        "They met Sardinian President Tom Weller.",
        "They met Phillipine President Tom Weller.",
        "NEVADA GOVERNOR WANTS ORLAN",
        "Football coach Tom Weller spoke.",
        "Justice Minister Tom Weller promised US$5 million.",
        "Rain fell on Naples. Mayor Tom Weller spoke.",
        "Peruvian President Tomas W., who was late, spoke.",
    ],
)
def test_a_doubtful_name_or_post_gives_no_holder(sentence):
    assert holders(said(sentence)) == set()


def test_the_last_word_of_a_name_is_no_subsidiary():
    def units(name):
        documents = [{"id": "", "title": "", "url": "", **said(f"{name}, a unit of Acme Corp, grew.")[0]}]
        attributes = [Attribute.load("parent_company")]
        read = text.extract([pa.Table.from_pylist(documents)], attributes, jobs=1)
        return tables.in_use(identity.resolve(read, attributes).observations)["entity"].tolist()

    assert units("Borex Co") == ["Borex"]
    assert units("East Co") == []


def test_a_person_is_no_body():
    found = holders(
        said("Peruvian President Tomas Quiroga spoke.", 2008, 2009, 2010),
        said("They met Quiroga's chairman, Tom Weller."),
    )
    assert found == {("Peru", "Tomas Quiroga")}


def test_an_officers_colleague_is_not_his_company():
    found = holders(PORTER, said("They met Porter's chief operating officer, Tom Weller."))
    assert found == HERS


def test_two_bodies_side_by_side_are_not_a_third():
    assert holders(PORTER, said("They met Acme and Tribune Co Chief Executive Tom Weller.")) == HERS


def test_a_description_is_no_part_of_a_label():
    text = "Shares of Franco-German Acme Corp fell. Acme Chief Executive Jane Porter spoke."
    assert holders(said(text)) == HERS


def test_a_company_is_no_person_but_may_bear_its_founders_name():
    company = said("Walter Norvik Inc Chairman Walter Norvik spoke.", 2009, 2010)
    company += said("Walter Norvik Inc Chief Executive Ann Lee spoke.", 2009, 2010, 2011)
    found = holders(company, said("They met Borex Corp President Walter Norvik."))
    assert found == {("Walter Norvik", "Walter Norvik"), ("Walter Norvik", "Ann Lee")}


def test_the_head_of_a_branch_is_not_its_countrys_president():
    found = rows(said("The firm's Peruvian President and Chief Executive Tom Weller spoke."))
    assert "president" not in set(found["role"])


def test_a_reports_subject_gains_no_second_chief_executive():
    stray = said(
        "Acme Corp cut jobs. Chief Executive Tom Weller said that his unit would grow.", "2010-06-20"
    )
    assert pairs(PORTER, stray) == HERS
    assert ("Acme", "Tom Weller") in pairs(stray)


@pytest.mark.parametrize(
    ("name", "dates"),
    [("Jane Borter", ["2010-06-20"]), ("Kit Porter", ["2010-03-20", "2010-06-20", "2010-09-20"])],
)
def test_a_slip_or_a_nickname_within_a_term_is_the_holders(name, dates):
    found = rows(PORTER, said(f"Acme Corp Chief Executive {name} left.", *dates))
    assert found["value"].tolist() == ["Jane Porter"] * (len(MONTHS) + len(dates))


def test_a_rare_variant_within_a_term_is_dropped():
    assert len(rows(PORTER, said("Acme Corp Chief Executive Kit Porter left.", "2010-06-20"))) == len(MONTHS)


def test_relatives_who_are_named_together_stay_two():
    both = "Acme Corp Chief Executive Kit Porter met Chairman Jane Porter."
    assert ("Acme", "Kit Porter") in pairs(PORTER, said(both, "2010-03-20", "2010-06-20", "2010-09-20"))


def test_a_name_from_the_document_gives_way_to_the_holder_whose_surname_comes_first():
    leader = said("Chinese President Wu Jintai spoke.", *MONTHS)
    found = rows(leader, said("Li Wu, an economist, said that Chinese President Wu would come."))
    assert set(found["value"][found["role"] == "president"]) == {"Wu Jintai"}


def test_a_given_name_alone_is_no_holder():
    found = pairs(said("French President Luc Ferrand spoke.", 2001), said("They met France's President Luc."))
    assert found == {("France", "Luc Ferrand")}


def test_a_rare_name_that_overlaps_the_holders_usual_body_is_set_aside():
    usual = said("Orlan Capital Advisors CEO Jane Porter spoke.", *MONTHS[:3])
    garbled = said("Orlan Asset Partners CEO Jane Porter spoke.", MONTHS[8])
    assert holders(usual, garbled) == {("Orlan Capital Advisors", "Jane Porter")}


ARTICLE = " The harbour was quiet and the boats stayed in all day long." * 10
HISTORY = said(f"In 1964, Peruvian President Tomas Quiroga built a dam.{ARTICLE}", 2010, 2011)


@pytest.mark.parametrize(("verb", "is_seen"), [("lost in a landslide", False), ("said no", True)])
def test_a_story_about_a_figure_of_history_is_no_sighting(verb, is_seen):
    found = rows(HISTORY, said(f"Peruvian President Tomas Quiroga {verb}.{ARTICLE}", 2012))
    assert (found["year"] == 2012).any() == is_seen


def test_a_bare_senate_is_the_one_that_its_president_is_seen_at():
    full = said("They met Colorado Senate President Tom Weller.", 2010)
    assert holders(full, said("They met Senate President Tom Weller.", 2010, 2010)) == {
        ("Colorado Senate", "Tom Weller")
    }


def test_a_stray_word_before_a_famous_title_is_no_body():
    famous = said(
        "Peruvian President Tomas Quiroga spoke.",
        *(f"2010-{m:02}-1{d}" for m in range(1, 12) for d in range(4)),
    )
    assert holders(famous, said("WATCH President Tomas Quiroga spoke.", 2012)) == {("Peru", "Tomas Quiroga")}


def test_a_later_look_back_at_the_same_term_leaves_its_sightings():
    later = said(f"In 2005, Peruvian President Tomas Quiroga built a dam.{ARTICLE}", 2016, 2017)
    found = rows(later, said(f"Peruvian President Tomas Quiroga toured a mine.{ARTICLE}", 2012))
    assert (found["year"] == 2012).any()


@pytest.mark.parametrize(
    ("body", "is_kept"),
    [
        ("the Department of Botany", False),
        ("Orlan Department Stores", True),
        ("the Bureau of Reclamation Michael Orlan", False),
        ("the Michael Orlan Foundation", True),
    ],
)
def test_a_department_or_a_name_that_runs_into_a_person_has_no_chair(body, is_kept):
    assert bool(holders(said(f"Ana Ruiz, chair of {body}, spoke.", 2010))) == is_kept
