"""Countries, present and former, under their English names, aliases and demonyms."""

from functools import cache, lru_cache
from pathlib import Path

from tfwin_kb.names.folding import fold
from tfwin_kb.resources import data_lines

# Any country's name may follow these, so the table does not repeat them.
FORMS_OF_STATE = ("Republic of", "Federal Republic of", "Islamic Republic of", "Kingdom of")
# The last year of each state in the table that is no more.
DISSOLVED = {
    "Austria-Hungary": 1918,
    "Czechoslovakia": 1992,
    "East Germany": 1990,
    "North Vietnam": 1976,
    "North Yemen": 1990,
    "Ottoman Empire": 1922,
    "Prussia": 1947,
    "Serbia and Montenegro": 2006,
    "South Vietnam": 1976,
    "South Yemen": 1990,
    "Soviet Union": 1991,
    "Yugoslavia": 2003,
}
_WHOLES = {"england": "United Kingdom", "english": "United Kingdom"}


def canonical(name: str) -> str | None:
    """The country that a name, an alias or a demonym stands for, whatever its case, accents or underscores.

    None if it stands for no country, or for several ("Congo").
    """
    found = meanings(name)
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=1 << 16)
def meanings(name: str) -> tuple[str, ...]:
    """Every country that a spelling may stand for."""
    key = fold(name).removeprefix("the ")
    keys = [key, *(key.removeprefix(f"{form.lower()} ").removeprefix("the ") for form in FORMS_OF_STATE)]
    return next((_by_spelling()[each] for each in keys if each in _by_spelling()), ())


def loosely(name: str) -> str | None:
    """The same, but a part may stand for its state, as people use it: England for the United Kingdom."""
    return _WHOLES.get(fold(name)) or canonical(name)


def spellings(country: str) -> tuple[str, ...]:
    """A country's name, then its aliases, then its demonyms. Empty for what is not a canonical name."""
    return tuple(spelling for group in _table().get(country, ()) for spelling in group)


def demonyms(country: str) -> tuple[str, ...]:
    """Those of a country's spellings that are adjectives."""
    return _table()[country][-1]


def names() -> list[str]:
    """Every canonical name."""
    return list(_table())


@cache
def _table() -> dict[str, list[tuple[str, ...]]]:
    rows = [
        [tuple(filter(None, map(str.strip, cell.split(",")))) for cell in line.split("|")]
        for line in data_lines(Path(__file__).with_suffix(".txt"))
    ]
    return {row[0][0]: row for row in rows}


@cache
def _by_spelling() -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for country in _table():
        for key in {fold(spelling) for spelling in spellings(country)}:
            found[key] = (*found.get(key, ()), country)
    return found
