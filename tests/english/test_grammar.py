from tfwin_kb.english.grammar import abridged, counted, joined, ordinal, with_article


def test_counts_take_the_plural_of_the_head_noun():
    assert counted(1, "term") == "1 term"
    assert counted(1200, "secretary of state") == "1,200 secretaries of state"


def test_the_article_follows_the_sound():
    nouns = ["organization", "university", "team"]
    assert list(map(with_article, nouns)) == ["an organization", "a university", "a team"]


def test_ordinals():
    assert list(map(ordinal, (1, 12, 22, 113))) == ["1st", "12th", "22nd", "113th"]


def test_a_long_list_says_how_many_it_leaves_out():
    assert joined(abridged(list("abcde"), 2), "or") == "a, b or 3 more"
    assert joined(abridged(list("ab"), 2)) == "a and b"
