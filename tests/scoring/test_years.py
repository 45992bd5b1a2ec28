from tests.scoring.test_dates import rows
from tfwin_kb.mapping import Attribute
from tfwin_kb.scoring import Matched, score_years

ATTRIBUTES = [Attribute.load("president"), Attribute.load("player")]
TRUTH = rows(("Ana Rey", "2000", "2004"), ("Luis Mora", "2004", "2006"), ("Eva Soto", "2006", "2020"))


def counts(terms, truth=TRUTH, **options):
    found = score_years(Matched.by_name(terms, truth), ATTRIBUTES, **options).by_attribute
    return found[["our_years", "right_years", "true_years", "found_years"]].to_numpy().tolist()


def test_a_truth_counts_as_given():
    assert counts(rows(("Ana Rey", "2000", "2004"), ("Luis Mora", "2004", "2006"))) == [[7, 7, 23, 7]]


def test_a_shared_handover_is_right_for_either_and_asked_only_within_our_years():
    terms = rows(("Ana Rey", "2000", "2004"), ("Luis Mora", "2005", "2006"))
    assert counts(terms, shared_handover=True) == [[7, 7, 7, 5]]


def test_where_values_stand_side_by_side_an_unlisted_one_is_not_wrong():
    terms = rows(("Ana Rey", "2000", "2001"), ("Karl Brandt", "2000", "2001"), attribute="player")
    assert counts(terms, TRUTH.assign(attribute="player"), shared_handover=True) == [[2, 2, 2, 2]]


def test_a_graph_with_no_office_of_the_truth_finds_nothing():
    elsewhere = rows(("Ana Rey", "2000", "2004")).assign(attribute="player")
    assert score_years(Matched.by_name(elsewhere, TRUTH), ATTRIBUTES, (2000, 2004)).holders.recall == 0
