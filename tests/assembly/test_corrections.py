import codecs
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from tests.assembly.archive import ARCHIVE, ATTRIBUTES, contents, holders, news, sightings, term_of
from tests.support import CHILE, facts, invented_observations, kb_of, observation_file, run
from tfwin_kb import KnowledgeBase, TfwinError

HEADER = "action,attribute,entity,value,year,start,end,name,other_name,note\n"
LINKS = "attribute,role,entity,value,year,qid,suggested_qid\n"


def rebuilt(kb, inputs=ARCHIVE):
    """The graph of a fresh build with the same sheets."""
    (fresh := kb.path.with_name("fresh")).mkdir()
    for sheet in ("corrections.csv", "links.csv"):
        (fresh / sheet).write_bytes((kb.path / sheet).read_bytes())
    return KnowledgeBase.build(inputs, ATTRIBUTES, fresh, jobs=1).export()


def test_a_label_that_no_document_spells_still_matches_once_it_is_joined(caplog):
    texts = ["Borex Inc Chief Executive Ada Lind spoke.", *["Orion Chief Executive Bo Ek spoke."] * 3]
    kb = KnowledgeBase.build(pd.DataFrame({"date": ["2001", "2005", "2006", "2007"], "text": texts}), "ceo")
    assert "Borex" in set(kb.terms["entity"])
    kb.same("Borex", "Orion")
    assert set(kb.terms["entity"]) == {"Orion"}
    assert kb.corrections["matched"].all() and "matching nothing" not in caplog.text


def test_a_rejection_is_evidence_for_the_rivals_and_can_be_undone(kb):
    before = kb.export()

    def years_between():
        return term_of(kb, "Irene Valdivia")["first_year"] - term_of(kb, "Marta Olivares")["last_year"]

    assert years_between() >= 2
    output = run("correct", kb.path, "reject", "chile", "Arenas", "--note", "a namesake").stdout
    assert "reject Pablo Arenas, president of Chile" in output and "withdrawn" in output
    assert holders(kb, "Chile") == ["Marta Olivares", "Irene Valdivia"]
    assert years_between() < 2
    assert kb.query('ASK { [] a tfwin:Correction ; tfwin:action "reject" ; tfwin:name "Pablo Arenas" }')
    assert kb.export() == rebuilt(kb)
    assert "a namesake" in run("correct", kb.path, "list").stdout
    assert "Undone" in run("correct", kb.path, "undo").stdout
    assert kb.export() == before


def test_dates_are_set_one_at_a_time_and_show_as_a_persons_decision(kb):
    kb.accept("Chile", "Olivares", start="11 March 1999")
    kb.accept("Chile", "Olivares", end="2004-12")
    slip = kb.accept("Chile", "Olivares", start="1999-03-12")
    term = term_of(kb, "Marta Olivares")
    stated = [term[name] for name in ("start", "end", "start_basis", "end_basis", "held_from", "confidence")]
    assert stated == ["1999-03-12", "2004-12", "corrected", "corrected", "1999-03-12", 1]
    cited = "prov:wasDerivedFrom [ a tfwin:Correction ], [ pr:P1683 [] ]"
    assert kb.query(f'ASK {{ [] tfwin:startBasis "corrected" ; {cited} }}')
    assert kb.check().conforms
    assert kb.undo(slip.id).changes["start"].tolist() == ["1999-03-11"]
    assert kb.export() == rebuilt(kb)


def test_a_term_that_no_document_has_is_added(kb):
    outcome = kb.accept("Bolivia", "Rosa Mamani", "president", start=1990, end=1994)
    assert outcome.changes[["change", "start", "end"]].to_numpy().tolist() == [["began", "1990", "1994"]]
    assert kb.corrections["terms"].tolist() == [term_of(kb, "Rosa Mamani")["term"]]
    assert "reference:imported" not in kb.export() and kb.check().conforms


def test_the_later_of_two_opposite_decisions_stands(kb):
    kb.reject("Peru", "Quiroga")
    kb.accept("Peru", "Quiroga", year=2003)
    assert holders(kb, "Peru") == ["Tomas Quiroga", "Nestor Huaman"]
    kb.undo()
    assert holders(kb, "Peru") == ["Nestor Huaman"]


@pytest.mark.parametrize("written", ["03/04/1999", "04/03/1999"])
def test_a_date_keeps_its_meaning_when_a_spreadsheet_writes_it_its_own_way(kb, written):
    kb.accept("Chile", "Olivares", start="1999-03-04")
    sheet = kb.path / "corrections.csv"
    sheet.write_text(sheet.read_text("utf-8").replace("1999-03-04", written), "utf-8")
    assert term_of(kb, "Marta Olivares")["start"] == "1999-03-04"
    sheet.write_text(sheet.read_text("utf-8").replace(written, "05/06/1999"), "utf-8")
    assert "line 2" in run("correct", kb.path, "list", exit_code=1).stderr


def test_decisions_that_are_made_at_the_same_time_are_all_kept(kb):
    pairs = [("Chile", "Arenas"), ("Peru", "Quiroga"), ("Spain", "Benet")]
    with ThreadPoolExecutor(len(pairs)) as pool:
        list(pool.map(lambda pair: KnowledgeBase.open(kb.path).reject(*pair), pairs))
    assert len(kb.corrections) == 3 and len(kb.terms) == 3


def test_setting_an_end_does_not_stretch_the_sure_span_into_the_estimate(kb):
    before = term_of(kb, "Marta Olivares")
    assert before["first_year"] < 2000
    kb.accept("Chile", "Olivares", end="2004-12")
    assert term_of(kb, "Marta Olivares")["held_from"] >= before["held_from"][:4]


def test_a_short_name_with_several_spellings_is_one_name(demo_kb, tmp_path):
    kb = KnowledgeBase.open(shutil.copytree(demo_kb.path, tmp_path / "kb"))
    assert kb.same("Lula", "Rousseff").correction.name == "Luiz Inácio Lula da Silva"


def test_two_names_are_made_one_and_kept_apart(kb):
    kb.same("Pablo Arenas", "Marta Olivares")
    assert holders(kb, "Chile") == ["Marta Olivares", "Irene Valdivia"]
    assert term_of(kb, "Marta Olivares")["held_until"] > "2006"
    assert kb.query('ASK { [] rdfs:label "Marta Olivares"@en ; skos:altLabel "Pablo Arenas"@en }')
    assert kb.export() == rebuilt(kb)
    kb.apart("Marta Olivares", "Pablo Arenas")
    assert len(holders(kb, "Chile")) == 3


def test_names_that_reading_joined_can_be_parted():
    documents = news(
        *sightings("Chilean President", "Robert Weller", 2001, 2004),
        *sightings("Chilean President", "Bob Weller", 2005, 2007),
    )
    kb = KnowledgeBase.build(documents, "president", jobs=1)
    assert len(kb.terms) == 1
    kb.apart("Bob Weller", "Robert Weller")
    assert holders(kb, "Chile") == ["Robert Weller", "Bob Weller"]


def test_names_that_a_person_links_to_one_item_become_one_holder(kb):
    for name in ("Marta Olivares", "Pablo Arenas"):
        kb.link("president", "value", "Chile", name, qid="Q42")
    assert kb.terms["value"][kb.terms["value_qid"] == "Q42"].tolist() == ["Marta Olivares"]
    assert holders(kb, "Chile") == ["Marta Olivares", "Irene Valdivia"]
    kb.link("president", "value", "Chile", "Pablo Arenas", qid=None)
    assert len(holders(kb, "Chile")) == 3


def test_an_edited_link_follows_its_name_to_a_new_label(kb):
    kb.link("president", "value", "Chile", "Pablo Arenas", qid="Q42")
    kb.same("Pablo Arenas", "Marta Olivares")
    assert term_of(kb, "Marta Olivares")["value_qid"] == "Q42"
    assert kb.links["value"][kb.links["edited"]].tolist() == ["Pablo Arenas"]


def test_decisions_outlive_add_and_every_rebuild_and_idle_ones_are_reported(kb, caplog):
    kb.reject("Chile", "Arenas")
    kb.add(news(*sightings("Chilean President", "Pablo Arenas", 2011, 2012)))
    assert "Pablo Arenas" not in holders(kb, "Chile")
    peru = ARCHIVE[ARCHIVE["text"].str.contains("Peruvian")]
    KnowledgeBase.build(peru, "president", kb.path, replace=True)
    assert "matching nothing, in corrections.csv: reject Pablo Arenas" in caplog.text
    assert kb.corrections["matched"].tolist() == [False]
    KnowledgeBase.build(ARCHIVE, "president", kb.path)
    assert holders(kb, "Chile") == ["Marta Olivares", "Irene Valdivia"]


def test_the_sheet_is_edited_by_hand_as_a_spreadsheet_saves_it(kb):
    sheet = kb.path / "corrections.csv"
    assert sheet.read_bytes() == codecs.BOM_UTF8 + HEADER.encode()
    rows = "Reject,,PERU,nestor huamán,2008.0,,,,,\n,,,,,,,,,\n"
    rows += "accept,Prime Minister,Spain,Benet,,2000-05-01,,,,\n"
    sheet.write_bytes(saved := (HEADER + rows).replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"))
    assert holders(kb, "Peru") == ["Tomas Quiroga"]
    assert term_of(kb, "Carlos Benet")["start"] == "2000-05-01"
    assert sheet.read_bytes() == saved
    sheet.unlink()
    kb.reject("Chile", "Arenas")
    assert len(kb.corrections) == 3


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("delete,,Chile,Arenas,,,,,,", "must be reject, accept, same or apart"),
        ("reject,,Chile,,,,,,,", "needs the value"),
        ("reject,,Chile,Arenas,,2005,,,,", "takes no start"),
        ("accept,,Chile,Arenas,,2005-02-30,,,,", "the start cannot be read"),
        ("accept,,Chile,Arenas,,2006,2005,,,", "is before the start"),
    ],
)
def test_a_bad_row_is_named_and_left_in_place(kb, row, cause):
    (kb.path / "corrections.csv").write_text(HEADER + row)
    message = run("export", kb.path, exit_code=1).stderr
    assert "corrections.csv, line 2" in message and cause in message
    assert (kb.path / "corrections.csv").read_text() == HEADER + row


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["reject", "Chile", "Pablo Arenaz"], "the nearest: Pablo Arenas"),
        (["reject", "Norway", "Arenas"], "no entity"),
        (["reject", "Chile", "Arenas", "--year", "1980"], "no such term in 1980"),
        (["reject", "Chile", "Arenas", "--attribute", "king"], "has no attribute 'king'"),
        (["accept", "Bolivia", "Rosa Mamani"], "choose president or prime_minister"),
        (["accept", "Chile", "Irene Valdiva", "--attribute", "president"], "did you mean Irene Valdivia"),
        (["same", "Pablo Arenas", "Nobody Known"], "there is no name"),
        (["undo"], "no correction to undo"),
    ],
)
def test_a_correction_that_names_nothing_is_refused_and_changes_nothing(kb, arguments, cause):
    before = contents(kb.path)
    assert cause in run("correct", kb.path, *arguments, exit_code=1).stderr
    assert contents(kb.path) == before


def test_one_of_two_imported_terms_is_rejected_and_the_other_dated():
    kb = kb_of(CHILE)
    kb.reject("Chile", "Bachelet", year=2016)
    kb.accept("Chile", "Bachelet", start="2006-03-11")
    kb.add(facts([("peru", "alan_garcia", "2006", "2011")]))
    term = term_of(kb, "michelle_bachelet")
    assert [term[name] for name in ("start", "end", "start_basis", "end_basis")] == [
        *("2006-03-11", "2010", "corrected", "imported")
    ]
    with pytest.raises(TfwinError, match="no such term in 2016"):
        kb.reject("Chile", "Bachelet", year=2016)


def test_the_papers_methods_obey_corrections_too(tmp_path):
    path = observation_file(tmp_path / "data_post_CP.txt", invented_observations())
    kb = KnowledgeBase.build(path, "president", method="tfwin")
    kb.reject("ana", "anaana_anaokafor")
    kb.accept("ana", "anaana_anawright", start="1989-05")
    assert holders(kb, "ana") == ["anaana_anawright", "anaana_analindqvist"]
    assert term_of(kb, "anaana_anawright")["held_from"] == "1989-05"


def test_two_spellings_that_share_an_item_and_dates_count_once():
    kb = kb_of([("chile", "Ana Alba", "2000", "2004"), ("chile", "La Jefa", "2000", "2004")])
    rows = "".join(f"president,value,chile,{name},2002,Q42,\n" for name in ("Ana Alba", "La Jefa"))
    (kb.path / "links.csv").write_text(LINKS + rows)
    assert len(kb.terms) == kb.export().count("a wikibase:Statement") == 1
    assert kb.query('ASK { wd:Q42 rdfs:label|skos:altLabel "Ana Alba"@en, "La Jefa"@en }')
    (kb.path / "links.csv").write_text(LINKS)
    assert len(kb.terms) == kb.export().count("a wikibase:Statement") == 2
