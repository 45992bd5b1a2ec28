from tests.identity.resolving import pairs, rows, said

OLIVARES = said("Chilean President Marta Olivares spoke.", 2009, 2010, 2011)
HERS = {("Chile", "Marta Olivares")}


def placed(*groups):
    """The mark, entity and value of each title that was placed."""
    found = rows(*groups)
    marks = found["pattern"].str.extract(r"\[(\w+)\]")[0]
    return set(
        found.assign(mark=marks)
        .dropna(subset="mark")[["mark", "entity", "value"]]
        .itertuples(index=False, name=None)
    )


def test_the_corpus_overrules_what_a_document_is_about():
    assert placed(OLIVARES, said("President Olivares warned Peru.")) == {
        ("corpus", "Chile", "Marta Olivares")
    }


def test_neither_a_dateline_nor_a_subject_makes_a_head_of_state():
    bare = said("TOKYO (Wire) - Sales in Japan fell. President Ken Lowell said so.", 2009, 2010)
    assert not any(entity == "Japan" for entity, _ in pairs(OLIVARES, bare))


def test_a_banks_president_is_not_the_countrys():
    found = pairs(
        OLIVARES,
        said("Orion Bank President Ken Lowell spoke.", 2009, 2010),
        said("Chile needs reform, President Ken Lowell said.", 2010),
    )
    assert found == HERS | {("Orion Bank", "Ken Lowell")}


def test_only_the_same_role_places_a_title():
    found = pairs(
        said("Rates will rise, said Tom Weller, an economist at Orion Bank."),
        said("Demand is strong, Chief Executive Tom Weller said."),
    )
    assert found == set()


def test_a_document_about_one_company_places_its_chief_executive():
    about = said("Borex Corp raised its forecast. Chief Executive Tom Weller said that Borex would hire.")
    assert placed(about) == {("document", "Borex", "Tom Weller")}


def test_a_surname_goes_to_the_bearer_of_that_title_and_time():
    found = rows(
        said("Chilean President Pablo Arenas spoke.", 1999),
        said("Chilean Senator Eva Arenas spoke.", 2000, 2001),
        said("President Arenas spoke.", "2000-01-01", "2030-01-01"),
        said("Eva Arenas came. President Arenas spoke.", "2000-01-02"),
    )
    bare = found[found["pattern"].str.contains("[", regex=False)]
    assert dict(zip(bare["published"], bare["value"], strict=True)) == dict.fromkeys(
        ["2000-01-01", "2000-01-02"], "Pablo Arenas"
    )


def test_a_surname_of_two_holders_is_left_alone():
    tied = [said(f"Cuban President {name} Castro spoke.") for name in ("Fidel", "Raúl")]
    assert len(rows(*tied, said("President Castro spoke."), said("Cuban President Castro left."))) == 2


def test_any_word_that_a_person_goes_by_is_completed():
    found = pairs(
        said("Chinese President Hu Jintao met Brazilian President Luiz Inácio Lula da Silva."),
        said("Chinese President Hu spoke. Brazilian President Lula listened."),
    )
    assert found == {("China", "Hu Jintao"), ("Brazil", "Luiz Inácio Lula da Silva")}


def test_a_shared_demonym_goes_by_the_person():
    found = rows(
        said("South Korean President Han Min-su spoke."),
        said("Korean President Han Min-su left. Congolese President Luc Mabika stayed."),
    )
    assert found["entity"].tolist() == ["South Korea"] * 2


AT_HOME = [
    *said("Ohio Governor Ann Reyes and Texas Governor Sam Okoro spoke.", 2009, 2010, 2011),
    *said(
        "President Walter Hargreave met Attorney General Ruth Stone.",
        *[f"2010-03-{day}" for day in range(10, 20)],
    ),
]
OFFICIALS = {("archive", "United States", "Walter Hargreave"), ("archive", "United States", "Ruth Stone")}


def test_an_archives_own_country_has_the_national_titles():
    assert placed(AT_HOME, said("President Hargreave left.")) == OFFICIALS


def test_others_of_the_same_title_gain_no_country():
    days = ("2010-03-11", "2010-03-12", "2010-03-13")
    rival = said("Under President Ken Lowell taxes fell. The students booed.", *days)
    abroad = said("President Marta Olivares spoke.", 2011, "2011-03-11", "2011-03-12")
    found = placed(AT_HOME, rival, OLIVARES[:1], abroad)
    assert found == OFFICIALS | {("corpus", "Chile", "Marta Olivares")}


def test_an_archive_of_world_news_has_no_country():
    leaders = {"Chilean": "Marta Olivares", "Peruvian": "Tomas Quiroga", "French": "Luc Ferrand"}
    news = [
        said(f"{each} President {name} spoke. President {name} left.", 2008, 2009)
        for each, name in leaders.items()
    ]
    assert not any(mark == "archive" for mark, *_ in placed(*news, AT_HOME[3:]))


def test_a_foreign_title_is_not_the_archives_own_countrys():
    secretaries = [
        said(f"U.S. Labor Secretary {given} {family} spoke.")
        for given in ("Ann", "Paul", "Ruth", "Sam", "Tom")
        for family in ("Lee", "Norrey", "Wibowo", "Dorn")
    ]
    abroad = said("The United States sent help. Prime Minister Luc Ferrand thanked it.")
    assert "Luc Ferrand" not in {value for _, value in pairs(AT_HOME, *secretaries, abroad)}
    assert ("United States", "Luc Ferrand") in pairs(abroad)


def test_a_regions_leader_is_not_given_to_the_country_of_the_report():
    bare = said("Ukraine voted. Prime Minister Oleg Denisov spoke.")
    assert pairs(bare) == {("Ukraine", "Oleg Denisov")}
    assert pairs(bare, said("They met Crimean Prime Minister Oleg Denisov.")) == set()
