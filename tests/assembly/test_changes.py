from tests.assembly.archive import news, sightings, term_of
from tests.support import facts, kb_of, run


def test_more_mentions_move_the_limits_but_change_no_term_and_no_id(kb):
    before = term_of(kb, "Carlos Benet")
    assert not len(kb.add(news(*sightings("Spanish Prime Minister", "Carlos Benet", 2011, 2011))))
    after = term_of(kb, "Carlos Benet")
    assert after["held_until"] > before["held_until"] and after["term"] == before["term"]


def test_add_prints_a_new_handover_once_with_its_sentence(kb, tmp_path):
    sworn_in = "Diego Sarmiento is sworn in as President of Chile, succeeding Irene Valdivia."
    later = sightings("Chilean President", "Diego Sarmiento", 2011, 2012)
    news(("2011-01-20", sworn_in), *later).to_csv(tmp_path / "today.csv", index=False)
    output = run("add", kb.path, tmp_path / "today.csv").stdout
    assert "1 new handover:\n  President of Chile: Diego Sarmiento replaced Irene Valdivia " in output
    assert f"“{sworn_in}” (2011-01-20, https://news.example/2011-01-20)" in output
    assert "Olivares" not in output and "Peru" not in output
    assert "new handover" not in run("add", kb.path, tmp_path / "today.csv").stdout


def test_an_end_that_no_sentence_dates_is_told_by_the_next_arrival(kb):
    sworn_in = "Diego Sarmiento is sworn in as President of Chile."
    changes = kb.add(
        news(("2011-01-20", sworn_in), *sightings("Chilean President", "Diego Sarmiento", 2011, 2012))
    )
    assert set(changes["sentence"][changes["handover"] != ""]) == {sworn_in}


def test_a_second_term_of_a_holder_is_new_and_leaves_the_first_alone():
    kb = kb_of([("Chile", "Ana Alba", "2014", "2018")])
    changes = kb.add(facts([("Chile", "Ana Alba", "2006", "2010")]))
    assert changes[["change", "start", "start_before"]].to_numpy().tolist() == [["began", "2006", ""]]


def test_a_new_label_for_a_name_is_no_change(kb):
    longer = []
    for extra in ("at noon", "at night"):
        rows = sightings("Spanish Prime Minister", "Carlos Benét", 2001, 2010)
        longer += [(date, text.replace(" in district", f" {extra} near house")) for date, text in rows]
    assert not len(kb.add(news(*longer)))
    assert "Carlos Benét" in set(kb.terms["value"])
