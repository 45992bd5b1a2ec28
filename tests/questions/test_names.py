import pytest

from tests.questions.wordings import plain
from tests.support import kb_of, run
from tfwin_kb import QuestionError, demo

NAMES = [
    ("nigeria", "olusegun_obasanjo", "1999", "2007"),
    ("austria", "thomas_klestil", "1992", "2004"),
    ("u.s.", "william_jefferson_clinton", "1993", "2001"),
    ("u.s.", "george_h._w._bush", "1989", "1993"),
    ("zaire", "mobutu_sese_seko", "1965", "1997"),
    ("portugal", "mario_soares", "1986", "1996"),
    ("france", "nicolas_sarkozy", "2007", "2012"),
    ("cuba", "raul_castro", "2008", "2018"),
    ("cuba", "fidel_castro", "1976", "2008"),
    ("honduras", "xiomara_castro", "2022", "2026"),
    ("afghanistan", "hamid_kharzai", "2001", "2014"),
    ("south_korea", "kim_dae-jung", "1998", "2003"),
]


@pytest.fixture(scope="module")
def kb():
    return kb_of(NAMES)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("Bill Clinton", "1993"),
        ("William J. Clinton", "1993"),
        ("George Bush", "1989"),
        ("Mobutu", "1965"),
        ("Raúl Castro", "2008"),
        ("Hamid Karzai", "2001"),
        ("Nicholas Sarkozy", "2007"),
        ("Sarkosy", "2007"),
        ("Obasnajo", "1999"),
        ("kim dae jung", "1998"),
    ],
)
def test_a_name_is_found_under_another_spelling(kb, name, start):
    assert plain(kb, f"When did {name} take office?") == start


@pytest.mark.parametrize(
    "name",
    ["Hillary Clinton", "George W. Bush", "Jeb Bush", "Maria Soares", "Paul Castro", "Kim Jong-un", "Busch"],
)
def test_another_person_is_not_corrected_into_one_that_the_graph_has(kb, name):
    assert plain(kb, f"When did {name} take office?") == "refused"


@pytest.mark.parametrize(
    ("country", "expected"),
    [
        ("America", "William Jefferson Clinton"),
        ("the DRC", "Mobutu Sese Seko"),
        ("Austira", "Thomas Klestil"),
        ("Niger", "silent"),
        ("Australia", "silent"),
        ("Australa", "silent"),
        ("Nigeri", "refused"),
        ("Siberia", "refused"),
        ("Imran", "refused"),
    ],
)
def test_a_country_is_never_taken_for_its_neighbour_in_spelling(kb, country, expected):
    assert plain(kb, f"Who was president of {country} in 1996?") == expected


def test_the_answer_says_how_words_were_read(kb):
    notes = kb.ask("When was Sarkosy presidnet?").notes
    assert notes == ['Read "presidnet" as "president".', 'Read "sarkosy" as Nicolas Sarkozy.']


def test_an_ambiguous_name_lists_its_candidates_unless_the_entity_decides(kb):
    with pytest.raises(QuestionError, match="Fidel Castro, Raul Castro or Xiomara Castro"):
        kb.ask("When was Castro president?")
    with pytest.raises(QuestionError, match="may mean Fidel Castro or Raul Castro"):
        kb.ask("When was Castro president of Cuba?")
    assert plain(kb, "When was Castro president of Honduras?") == "2022 to 2026"


def test_an_unknown_name_is_shown_the_nearest(kb):
    with pytest.raises(QuestionError, match=r"nearest names: Mario Soares"):
        kb.ask("When was Maria Soares president?")


def test_the_index_is_only_a_cache(tmp_path):
    kb, question = kb_of(NAMES, out=tmp_path / "kb"), "Who was president of Cuba in 1980?"
    assert plain(kb, question) == "Fidel Castro"
    (index,) = kb.snapshot().cache.glob("questions*")
    index.unlink()
    index.write_text("no database")
    assert plain(kb, question) == "Fidel Castro"
    index.unlink()
    index.mkdir()  # neither readable nor writable as a file
    assert plain(kb, question) == "Fidel Castro"


def test_no_question_waits_for_the_index_after_a_command_has_changed_the_graph(tmp_path):
    kb, caches = kb_of(NAMES, out=tmp_path / "kb"), set()
    (more := tmp_path / "more.csv").write_text("entity,value,start,end\nChile,Ana Vera,2001,2005\n")
    for command in (
        ("add", kb.path, more),
        ("correct", kb.path, "reject", "Cuba", "Fidel Castro"),
        ("validate", kb.path, "--wikidata", demo.REFERENCE),
    ):
        run(*command)
        caches.add(cache := kb.snapshot().cache)
        assert len(list(cache.glob("questions*"))) == 1
    assert len(caches) == 3
