import codecs
import csv
import io

import pytest

from tests.support import CHILE, kb_of
from tfwin_kb.errors import InputError


@pytest.fixture
def kb(wikidata, chile, tmp_path):
    return wikidata.check(CHILE, out=tmp_path / "kb")


def rows_of(kb):
    return list(csv.DictReader(io.StringIO((kb.path / "links.csv").read_text("utf-8-sig"))))


def save(kb, rows, encoding="utf-8", **dialect):
    with (kb.path / "links.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def edit(kb, name, role="value", /, **cells):
    save(kb, [row | cells if (row["role"], row["value"]) == (role, name) else row for row in rows_of(kb)])


def term(kb, name):
    return kb.terms.query("value == @name").iloc[0]


def test_an_edit_counts_at_once_and_drops_the_old_verdict_and_label(kb, wikidata, chile):
    other = wikidata.item("Ricardo Lagos Weber")
    edit(kb, "ricardo_lagos", qid=f" https://www.wikidata.org/wiki/{other.lower()}")
    edited = term(kb, "ricardo_lagos")
    assert (edited["value_qid"], edited["verdict"], edited["verdict_note"]) == (other, "not_checked", "")
    assert term(kb, "sebastián_piñera")["verdict"] == "confirmed"
    assert other in kb.export("turtle") and chile.lagos not in kb.export("turtle")
    kb.validate(wikidata.write())
    assert list(term(kb, "ricardo_lagos")[["value_label", "verdict"]]) == [
        "Ricardo Lagos Weber",
        "contradicted",
    ]
    edit(kb, "ricardo_lagos", qid=chile.lagos)
    assert list(term(kb, "ricardo_lagos")[["value_qid", "value_label"]]) == [chile.lagos, "Ricardo Lagos"]
    assert not kb.links["edited"].any()


def test_edits_and_notes_outlive_the_absence_of_their_names(kb, wikidata, chile, caplog):
    caplog.set_level("INFO")
    edit(kb, "ricardo_lagos", qid="")
    edit(kb, "michelle_bachelet", qid="Q77")
    edit(kb, "sebastián_piñera", note="=checked, twice")
    for rows in ([("peru", "alan_garcia", "2006", "2011")], CHILE):
        wikidata.check(rows, out=kb.path, replace=True)
    assert list(kb.terms["value_qid"]) == ["", "Q77", chile.pinera, "Q77"]
    assert term(kb, "ricardo_lagos")["verdict_note"].startswith("the value is not linked: links.csv says so")
    assert "=checked, twice" in list(kb.links["note"])
    assert caplog.text.count("2 edits in links.csv fit no term") == 1


def test_an_edit_stays_one_while_the_linker_agrees(kb, wikidata, chile):
    rows = [*CHILE, ("chile", "eduardo_frei", "1994", "2000")]
    wikidata.check(rows, out=kb.path, replace=True)
    frei = wikidata.item("Eduardo Frei")
    edit(kb, "eduardo_frei", qid=frei)
    kb.validate(wikidata.write())
    wikidata.holder("Eduardo Frei", chile.office, ("1994", "2000"))
    save(kb, rows_of(kb))
    kb.validate(wikidata.write())
    assert term(kb, "eduardo_frei")["value_qid"] == frei


def test_the_entity_and_the_office_can_be_corrected(kb, wikidata, chile):
    office = wikidata.item("Supreme Director", "Q4164871")
    wikidata.state(chile.bachelet, "P39", office, "2006", "2010")
    edit(kb, "", "office", qid=office)
    kb.validate(wikidata.write())
    assert list(kb.terms["verdict"]) == ["new", "confirmed", "new", "new"]
    edit(kb, "", "entity", qid="")
    assert kb.validate(wikidata.write()).verdicts["unlinked"] == 4


def test_a_row_with_a_year_links_one_term(kb):
    rows = rows_of(kb)
    bachelet = next(row for row in rows if row["value"] == "michelle_bachelet")
    save(kb, [*rows, bachelet | {"year": "2016", "qid": "Q77"}])
    assert list(kb.terms.query("value == 'michelle_bachelet'")["value_qid"]) == [bachelet["qid"], "Q77"]


def test_a_merged_item_stands_for_its_target(kb, wikidata, chile):
    wikidata.lines.append(f"wd:Q77 owl:sameAs wd:{chile.lagos} .")
    wikidata.state(chile.country, "P35", "Q77", "1980", "1984")
    edit(kb, "ricardo_lagos", qid="Q77")
    kb.validate(wikidata.write())
    assert list(term(kb, "ricardo_lagos")[["value_qid", "verdict"]]) == [chile.lagos, "confirmed"]
    assert list(kb.wikidata_terms["value_qid"][:2]) == [chile.lagos] * 2


def test_edits_survive_a_spreadsheet(wikidata, chile, tmp_path):
    names = ["=1+1", "NA", 'josé "pepe" (50%).']
    kb = wikidata.check([("chile", name, "1990", "1991") for name in names], out=tmp_path / "kb")
    rows = rows_of(kb)
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    qids = {row["value"]: f"q7{place}" for place, row in enumerate(rows) if row["role"] == "value"}
    rows = [row | {"qid": qids.get(row["value"], row["qid"])} for row in reversed(rows)]
    save(kb, [{name.title(): cell for name, cell in row.items()} for row in rows], "utf-8-sig", delimiter=";")
    assert sorted(kb.terms["value_qid"]) == sorted(map(str.upper, qids.values())) and len(qids) == 3


@pytest.mark.parametrize("written_by_release_0_1", [False, True])
def test_edits_on_accented_names_survive_excel_on_windows(kb, written_by_release_0_1):
    """Excel reads a file without a byte-order mark as Windows-1252."""
    content = (kb.path / "links.csv").read_bytes().removeprefix(codecs.BOM_UTF8 * written_by_release_0_1)
    shown = content.decode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "cp1252")
    assert ("piñera" in shown) != written_by_release_0_1
    rows = list(csv.DictReader(io.StringIO(shown)))
    save(kb, [row | {"qid": "Q77"} if "sebasti" in row["value"] else row for row in rows], "utf-8-sig")
    assert term(kb, "sebastián_piñera")["value_qid"] == "Q77"


def test_two_spellings_linked_to_one_item_are_counted_alike_everywhere(wikidata, chile):
    kb = wikidata.check([*CHILE, ("chile", "ricardo_lagos_escobar", "2000", "2006")])
    assert set(kb.terms["value_qid"]) == {chile.lagos, chile.bachelet, chile.pinera}
    in_rdf = len(kb.query("SELECT ?term { ?person p:P39 ?term }"))
    assert in_rdf == len(kb.terms) == sum(kb.summary().verdicts.values())


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"qid": "P39"}, "the qid is 'P39'"),
        ({"qid": "Q1", "year": "soon"}, "the year"),
        ({"qid": "Q1", "role": "x"}, "the role"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(kb, cells, cause):
    line = 2 + [row["value"] for row in rows_of(kb)].index("ricardo_lagos")
    edit(kb, "ricardo_lagos", **cells)
    with pytest.raises(InputError, match=f"links.csv, line {line}: {cause}"):
        kb_of(CHILE, out=kb.path, replace=True)


def test_two_rows_may_not_disagree(kb):
    rows = rows_of(kb)
    save(kb, [*rows, rows[-1] | {"qid": "Q1"}, rows[-1] | {"qid": "Q2"}])
    with pytest.raises(InputError, match=f"line {len(rows) + 3}: line {len(rows) + 2} gives"):
        kb.export("csv")


def test_a_rebuild_keeps_the_verdicts_of_unchanged_terms_only(kb):
    kb_of([("chile", "ricardo_lagos", "2000", "2004"), *CHILE[1:]], out=kb.path, replace=True)
    assert list(kb.terms["verdict"]) == ["not_checked", "new", "confirmed", "new"]
