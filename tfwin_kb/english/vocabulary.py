"""The classes of words in `words.txt`."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

from tfwin_kb.english.grammar import plural
from tfwin_kb.resources import data_lines

# The forms of a verb: "take", "takes", "took", "taken", "taking".
FORMS = BASE, PRESENT, PAST, PARTICIPLE, GERUND = "base", "present", "past", "participle", "gerund"
# A last consonant is doubled in a word of one syllable, and where the last syllable is stressed.
_DOUBLING = re.compile(
    r"(?:[^aeiou]*|qu|(?:sub|com|ad|per)m|(?:trans|pre|re)f|contr|exp)[aeiou][bdglmnprt]",
)


class Phrase(NamedTuple):
    text: str
    form: str = ""  # of its verb, if it has one


@cache
def words(*classes: str) -> frozenset[str]:
    """The phrases that are in any of the classes, in every inflection. An unknown class is a KeyError."""
    return frozenset().union(*map(_texts, classes))


def phrases(*classes: str) -> list[Phrase]:
    """The phrases that are in all of the classes."""
    chosen = (number for number, (heading, _) in enumerate(_sections()) if heading.issuperset(classes))
    return list(chain.from_iterable(map(_phrases_of, chosen)))


@cache
def class_names() -> frozenset[str]:
    return frozenset().union(*(heading for heading, _ in _sections()))


@cache
def spellings(name: str) -> dict[str, str]:
    """For a class of `a = b = c` entries: from b and from c to a."""
    return {other: first for first, *others in _equations(name) for other in others}


def spelled_out(entry: str) -> Iterator[Phrase]:
    """`(step*|stand*) down` gives "step down", "steps down" and so on to "standing down"."""
    for parts in product(*(part.split("|") for part in re.split(r"[()]", entry))):
        text = " ".join("".join(parts).split())
        if verb := re.search(r"(\w+)\*", text):
            for form, word in zip(FORMS, inflected(verb[1]), strict=True):
                yield Phrase(text.replace(verb[0], word, 1), form)
        else:
            yield Phrase(text)


@cache
def inflected(verb: str) -> tuple[str, str, str, str, str]:
    """A verb in each of the FORMS."""
    stem = verb + verb[-1] if _DOUBLING.fullmatch(verb) else verb
    regular = re.sub("(?<![aeiou])y$", "i", stem).removesuffix("e") + "ed"
    past, participle = next((rest for base, *rest in _equations("irregular") if base == verb), [regular] * 2)
    present = {"be": "is", "have": "has", "go": "goes", "do": "does"}.get(verb) or plural(verb)
    gerund = re.sub("(?<=[^eb])e$|(?<=.b)e$", "", re.sub("ie$", "y", stem)) + "ing"
    return verb, present, past, participle, gerund


@cache
def _phrases_of(section: int) -> list[Phrase]:
    _, entries = _sections()[section]
    return [phrase for entry in entries for part in entry.split(" = ") for phrase in spelled_out(part)]


@cache
def _texts(name: str) -> frozenset[str]:
    if name not in class_names():
        raise KeyError(name)
    return frozenset(phrase.text for phrase in phrases(name))


@cache
def _equations(name: str) -> list[list[str]]:
    return [entry.split(" = ") for heading, entries in _sections() if name in heading for entry in entries]


@cache
def _sections() -> list[tuple[frozenset[str], list[str]]]:
    sections: list[tuple[frozenset[str], list[str]]] = []
    for line in data_lines(Path(__file__).with_name("words.txt")):
        if line.startswith("["):
            sections.append((frozenset(line.strip("[]").split()), []))
        else:
            sections[-1][1].extend(line.split(", "))
    return sections
