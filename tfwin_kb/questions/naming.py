"""Which items some words may name. In doubt there are several, or none: never a guess."""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from tfwin_kb.names import LEGAL_FORMS, countries, fold
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.meaning import Item
from tfwin_kb.questions.name_index import NameIndex
from tfwin_kb.rdf.vocabulary import local_iri

# How far a reading is from the words. Each slip of spelling adds one to MISSPELT.
EXACT, ALIAS, PARTIAL, MISSPELT = range(4)
_MOST_CANDIDATES = 400

_SHORT_FORMS = """abe abraham, al albert, alex alexander, andy andrew, ben benjamin, bill william,
billy william, bob robert, bobby robert, chris christopher, dan daniel, dave david, dick richard, ed edward,
jim james, jimmy james, joe joseph, ken kenneth, matt matthew, mike michael, nick nicholas, ron ronald,
sam samuel, steve stephen, steve steven, ted edward, teddy theodore, tim timothy, tom thomas, tony anthony"""
_SAME_NAME = {frozenset(pair.split()) for pair in _SHORT_FORMS.split(",")}
_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "der", "dos", "el", "jr", "sr", "la", "van", "von"})


class Candidate(NamedTuple):
    distance: int
    item: Item


class Names:
    def __init__(self, graph: Graph, index: NameIndex, grammar: Container[str]) -> None:
        self.graph, self.index, self.grammar = graph, index, grammar
        self._item, self._near = cache(graph.item), cache(self._near_words)

    def knows(self, word: str) -> bool:
        return word in _country_words() or bool(self.index.holding(word))

    def may_hold(self, word: str) -> bool:
        """Whether a word can stand in a name that is rightly spelled."""
        return word not in self.grammar or len(word) == 1 or word in LEGAL_FORMS or self.knows(word)

    def exact(self, words: Sequence[str]) -> list[Candidate]:
        """The items of which these words are a whole name."""
        text = " ".join(words)
        found = [Candidate(EXACT, item) for item in self._called(text)]
        for country in countries.meanings(text) if words[0] != "the" else ():
            found += [Candidate(ALIAS, item) for item in self._country(country)]
        if not found and len(words) > 1 and words[-1] in LEGAL_FORMS:
            found = [Candidate(ALIAS, item) for item in self._called(" ".join(words[:-1]))]
        return found

    def partial(self, words: Sequence[str]) -> list[Candidate]:
        """The items of whose names these words are a part: a surname, or a name without its middle."""
        if len(words) == 1 and (len(words[0]) < 2 or words[0].isdigit() or words[0] in _PARTICLES):
            return []
        is_country = bool(countries.meanings(" ".join(words)))
        found = []
        for name, iri in self.index.holding(words[-1])[: _MOST_CANDIDATES if len(words) == 1 else None]:
            if _is_part(words, name.split()) and _may_shorten(
                self._item(iri), words, name.split(), is_country
            ):
                found.append(Candidate(PARTIAL, self._item(iri)))
        return found

    def surnamed(self, word: str) -> list[Candidate]:
        items = (self._item(iri) for name, iri in self.index.holding(word) if name.endswith(f" {word}"))
        return [Candidate(PARTIAL, item) for item in items if "PERSON" in item.types]

    def misspelt(self, words: Sequence[str]) -> list[Candidate]:
        """The items whose names these words miss by a slip or two. Every real country is a rival."""
        if all(map(self.knows, words)) and len(words) == 1:
            return []
        slips = [self._slips(word, len(words), place == len(words) - 1) for place, word in enumerate(words)]
        options = [{word: 0} | near for word, near in zip(words, slips, strict=True)]
        found = []
        for spelling, total in _spellings(options, budget=1 + (len("".join(words)) >= 9)):
            if total:
                readings = self.exact(spelling) or self.partial(spelling)
                found += [Candidate(MISSPELT + total, item) for _, item in readings]
        return found

    def nearest(self, text: str) -> list[str]:
        """Labels to suggest for a name that the graph lacks."""
        from rapidfuzz import fuzz, process

        close = process.extract(text, self.index.names, scorer=fuzz.ratio, score_cutoff=70, limit=3)
        items = [self._item(self.index.iris[place]) for _, _, place in close]
        return list(dict.fromkeys(item.label for item in items if item.roles))

    def _called(self, text: str) -> list[Item]:
        items = (self._item(iri) for name, iri in self.index.holding(text) if name == text)
        return [item for item in items if item.roles]

    def _country(self, country: str) -> list[Item]:
        """A country's items. One that the graph lacks is still that country, and has no terms."""
        others = [fold(each) for each in countries.spellings(country) if countries.canonical(each)]
        items = self._called(fold(country)) or [item for each in others for item in self._called(each)]
        if any("COUNTRY" in item.types for item in items):
            return items
        iri = local_iri(self.graph.base, "entity", "country", country)
        return [*items, Item(iri, country, frozenset({"COUNTRY"}), frozenset())]

    def _slips(self, word: str, length: int, is_last: bool) -> dict[str, int]:
        # A word that is right in another name is no slip, unless it is a given name: Nicholas for Nicolas.
        if word in self.grammar or word in _country_words() or (is_last and self.knows(word)):
            return {}

        def is_likely(other: str) -> bool:
            if sorted(word) == sorted(other):
                return True
            if length == 1:  # short names are too like each other: Bush and Busch, Imran and Iran
                is_swap = len(word) == len(other) and other not in _country_words()
                return set(word) == set(other) or min(len(word), len(other)) >= 5 + is_swap
            # Maria is not Mario, nor Daniela Daniel.
            is_other_gender = not is_last and word.rstrip("aoe") == other.rstrip("aoe")
            return len(word) >= 4 and not is_other_gender

        return {other: slips for other, slips in self._near(word).items() if is_likely(other)}

    def _near_words(self, word: str) -> dict[str, int]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if not word.isalpha() or len(word) < 3:
            return {}
        choices = {
            *self.index.words.get(word[0], ()),
            *(each for each in _country_words() if each[0] == word[0]),
        }
        close = process.extract(
            word, choices, scorer=OSA.distance, score_cutoff=1 + (len(word) >= 9), limit=None
        )
        return {
            other: int(slips) for other, slips, _ in sorted(close, key=lambda each: each[1::-1])[:8] if slips
        }


@cache
def _country_words() -> set[str]:
    return set(
        fold(" ".join(each for name in countries.names() for each in countries.spellings(name))).split()
    )


def _spellings(options: list[dict[str, int]], budget: int) -> Iterable[tuple[list[str], int]]:
    if not options:
        return [([], 0)]
    return [
        ([word, *rest], slips + more)
        for word, slips in options[0].items()
        if slips <= budget
        for rest, more in _spellings(options[1:], budget - slips)
    ]


def _same_word(asked: str, stored: str) -> bool:
    is_initial = asked[0] == stored[0] and 1 in (len(asked), len(stored))
    return asked == stored or is_initial or {asked, stored} in _SAME_NAME


def _is_part(words: Sequence[str], name: Sequence[str]) -> bool:
    runs = [list(name[start : start + len(words)]) for start in range(len(name) - len(words) + 1)]
    if list(words) in runs or (
        len(words) > 1 and runs and all(map(_same_word, words, runs[0])) and words[-1] == runs[0][-1]
    ):
        return True
    # Middle names may be left out, but not some of them: George W. Bush is not George H. W. Bush.
    later = [run[1:] for run in runs[1:]]
    return (
        len(words) > 1
        and min(map(len, words[1:])) > 1
        and _same_word(words[0], name[0])
        and list(words[1:]) in later
    )


def _may_shorten(item: Item, words: Sequence[str], name: Sequence[str], is_country: bool) -> bool:
    """Africa is not South Africa, York is not New York, and France is not Air France."""
    if "PERSON" in item.types:
        return not is_country or name[-1] == words[-1]
    if is_country:
        return "national" in name
    if "CITY" in item.types:
        return name[0] == words[0] and all(len(word) < 3 or word == "city" for word in name[len(words) :])
    return bool(item.types) and "COUNTRY" not in item.types
