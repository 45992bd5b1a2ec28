import pytest


@pytest.fixture
def bushes(wikidata):
    _, office = wikidata.republic("United States")
    father = wikidata.holder(
        "George H. W. Bush", office, ("1989-01-20", "1993-01-20"), aliases=["George Bush"]
    )
    return father, wikidata.holder("George W. Bush", office, ("2001-01-20", "2009-01-20"))


def test_dates_decide_between_namesakes_and_the_verdict_says_so(wikidata, bushes):
    spans = [("1989", "1993"), ("2001", "2009"), ("1996", "1997"), ("1989", "2009")]
    terms = wikidata.verdicts([("usa", "george_bush", *span) for span in spans[:3]])
    assert list(terms["value_qid"]) == [*bushes, ""]
    assert list(terms["verdict"]) == ["confirmed", "confirmed", "unlinked"]
    assert ["not independent" in note for note in terms["verdict_note"]] == [True, True, False]
    link = wikidata.findings([("usa", "george_bush", *spans[3])]).links.query("role == 'value'").iloc[0]
    assert (link["qid"], link["reason"]) == ("", "ambiguous")
    assert all(qid in link["runners_up"] for qid in bushes)


def test_a_noisy_but_clear_name_needs_no_dates(wikidata, bushes):
    terms = wikidata.verdicts([("u.s.", "geoerge_w._bush", "1990", "1992")])
    assert (terms["value_qid"][0], terms["verdict"][0]) == (bushes[1], "contradicted")
    assert "not independent" not in terms["verdict_note"][0]


def test_a_son_whose_term_is_missing_is_not_taken_for_his_father(wikidata):
    _, office = wikidata.republic("United States")
    wikidata.holder("John Adams", office, ("1797", "1801"))
    son = wikidata.item("John Quincy Adams")
    terms = wikidata.verdicts(
        [("usa", "john_quincy_adams", "1825", "1829"), ("usa", "abigail_adams", "1797", "1801")]
    )
    assert list(terms["value_qid"]) == [son, ""]


def test_a_holder_with_only_a_mul_label_is_linked_and_shown_by_name(wikidata, chile):
    frei = wikidata.holder("Eduardo Frei Ruiz-Tagle", chile.office, ("1994", "2000"), language="mul")
    kb = wikidata.check([("chile", "eduardo_frei", "1994", "2000")])
    assert list(kb.terms.iloc[0][["value_qid", "value_label"]]) == [frei, "Eduardo Frei Ruiz-Tagle"]
    assert f"wd:{frei}" in kb.export("turtle") or f"entity/{frei}" in kb.export("turtle")


def test_two_spellings_become_one_holder(wikidata, chile):
    kb = wikidata.check(
        [("chile", "ricardo_lagos", "2000", "2002"), ("chile", "ricardo_lagos_escobar", "2003", "2006")]
    )
    assert list(kb.terms["value"]) == ["ricardo_lagos", "ricardo_lagos_escobar"]
    assert len(kb.query("SELECT DISTINCT ?holder { ?holder p:P39 ?term }")) == 1


def test_namesakes_outside_the_office(wikidata, chile):
    wikidata.item("Michelle Bachelet", "Q11424")  # a film
    wikidata.item("Michelle Bachelet", P569=1820, P570=1890)
    wikidata.item("Ricardo Lagos")
    wikidata.item("Juan Soto"), wikidata.item("Juan Soto")
    wikidata.item("Pedro Rojas")
    citizen = wikidata.item("Pedro Rojas", P27=chile.country)
    wikidata.item("Ana Silva", P27="Q45")
    wikidata.item("Prince")
    names = ["michelle_bachelet", "ricardo_lagos", "juan_soto", "pedro_rojas", "ana_silva", "prince"]
    terms = wikidata.verdicts([("chile", name, "2006", "2010") for name in names])
    assert list(terms["value_qid"]) == [chile.bachelet, chile.lagos, "", citizen, "", ""]


def test_a_country_is_told_from_its_namesakes(wikidata):
    wikidata.item("Georgia", "Q35657", sitelinks=400)  # the state
    wikidata.item("Democratic Republic of Georgia", "Q3024240", aliases=["Georgia"], P576=1921)
    wikidata.item("Georgia", "Q4167410")
    country, _ = wikidata.republic("Georgia")
    wikidata.republic("Republic of the Congo", aliases=["Congo"])
    wikidata.republic("Democratic Republic of the Congo")
    terms = wikidata.verdicts([("georgia", "a_b", "2004", "2013"), ("congo", "a_b", "2004", "2013")])
    assert list(terms["entity_qid"]) == [country, ""]


def test_holders_decide_an_ambiguous_country(wikidata):
    wikidata.republic("Republic of the Congo", aliases=["Congo"])
    country, office = wikidata.republic("Democratic Republic of the Congo")
    wikidata.state(country, "P35", wikidata.holder("Joseph Kabila", office, ("2001", "2019")))
    assert wikidata.verdicts([("congo", "joseph_kabila", "2001", "2019")])["entity_qid"][0] == country


def test_a_team_is_found_through_its_players(wikidata):
    team = wikidata.item("New York Yankees", "Q13027888")
    wikidata.item("Yankees", "Q482994")  # an album
    for name in ("Derek Jeter", "Mariano Rivera"):
        wikidata.state(wikidata.item(name), "P54", team, "1995", "2013")
    terms = wikidata.verdicts(
        [("yankees", name, "1995", "2013") for name in ("derek_jeter", "marianno_rivera")], "player"
    )
    assert set(terms["entity_qid"]) == {team} and set(terms["verdict"]) == {"confirmed"}


def test_a_team_of_an_unusual_class_is_known_by_having_players(wikidata):
    team = wikidata.item("Leicester Tigers", "Q43009164")
    wikidata.item("Hoop Dreams", "Q11424")
    wikidata.state(wikidata.item("Martin Johnson"), "P54", team, "1989", "2005")
    rows = [(name, "martin_o._johnson", "1989", "2005") for name in ("leicester_tigers", "hoop_dreams")]
    assert list(wikidata.verdicts(rows, "player")["entity_qid"]) == [team, ""]


def test_a_far_better_known_namesake_wins_among_things(wikidata):
    france = wikidata.item("France", "Q6256")
    paris = wikidata.item("Paris", "Q515", sitelinks=300)
    wikidata.item("Paris", "Q515", sitelinks=50)
    wikidata.item("Vichy", "Q515", sitelinks=60), wikidata.item("Vichy", "Q515", sitelinks=40)
    terms = wikidata.verdicts(
        [("france", "paris", "1944", ""), ("france", "vichy", "1940", "1944")], "capital"
    )
    assert list(terms["value_qid"]) == [paris, ""] and set(terms["entity_qid"]) == {france}


def test_a_short_alias_does_not_draw_in_the_family(wikidata, bushes):
    wikidata.lines.append(f'wd:{bushes[0]} skos:altLabel "Bush"@en, "President Bush"@en .')
    terms = wikidata.verdicts([("usa", name, "1989", "1993") for name in ("barbara_bush", "george_p._bush")])
    assert list(terms["value_qid"]) == ["", ""]
