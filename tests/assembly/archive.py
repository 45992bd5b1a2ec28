"""A small invented archive, and ways to look at what is built from it."""

import pandas as pd


def news(*rows):
    """Documents from (date, text) pairs."""
    return pd.DataFrame(rows, columns=["date", "text"]).assign(
        url=lambda each: "https://news.example/" + each["date"]
    )


def sightings(title, name, first, last):
    """Three documents a year that name a holder in office."""
    doings = {2: "opens a school", 6: "meets farmers", 10: "signs the budget"}
    return [
        (f"{year}-{month:02d}-{3 + len(name)}", f"{title} {name} {doing} in district {year % 100}.")
        for year in range(first, last + 1)
        for month, doing in doings.items()
    ]


ARCHIVE = news(
    *sightings("Chilean President", "Marta Olivares", 2001, 2004),
    *sightings("Chilean President", "Pablo Arenas", 2005, 2006),
    *sightings("Chilean President", "Irene Valdivia", 2007, 2010),
    *sightings("Peruvian President", "Tomas Quiroga", 2001, 2005),
    *sightings("Peruvian President", "Nestor Huaman", 2006, 2010),
    *sightings("Spanish Prime Minister", "Carlos Benet", 2001, 2010),
)
ATTRIBUTES = ["president", "prime_minister"]


def holders(kb, entity):
    terms = kb.terms
    return terms["value"][terms["entity"] == entity].tolist()


def term_of(kb, value):
    [term] = kb.terms[kb.terms["value"] == value].to_dict("records")
    return term


def contents(path):
    return {each: each.read_bytes() for each in path.iterdir() if each.is_file() and each.name != ".lock"}
