"""Which items some words of a question may name."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tfwin_kb import entity_types
from tfwin_kb.names import LEGAL_FORMS, Fit, Match, countries, words
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.meaning import Item
from tfwin_kb.rdf.vocabulary import local_iri

_MOST_CANDIDATES = 400


class Candidate(NamedTuple):
    distance: int  # how it fits, plus one for each slip of spelling
    item: Item


class Names:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.index, self.knows = graph, graph.names, graph.names.knows

    def may_hold(self, word: str) -> bool:
        """Whether a word can stand in a name that is rightly spelled."""
        return word not in self.graph.phrases or len(word) == 1 or word in LEGAL_FORMS or self.knows(word)

    def exact(self, typed: Sequence[str]) -> list[Candidate]:
        matches = self.index.exact(" ".join(typed))
        if all(word in self.graph.phrases for word in typed) and not countries.meanings(" ".join(typed)):
            matches = [each for each in matches if each.fit == Fit.EXACT]
        return self._candidates(typed, matches)

    def partial(self, typed: Sequence[str]) -> list[Candidate]:
        return self._candidates(typed, self.index.partial(" ".join(typed)))

    def misspelt(self, typed: Sequence[str]) -> list[Candidate]:
        """The question's own words are no slips: "Mexico had" is not "Mexico Hat"."""
        own = {word for word in typed if word in self.graph.phrases and len(word) > 1}
        matches = self.index.misspelt(" ".join(typed))
        return self._candidates(typed, [each for each in matches if own <= _words_of(each)])

    def called(self, word: str) -> list[Candidate]:
        """The bodies with this one word for a name, and the people with it for a surname."""
        whole = self._candidates([word], [each for each in self.index.exact(word) if each.key])
        matches = [each for each in self.index.partial(word) if words(each.name)[-1] == word]
        return whole + [each for each in self._candidates([word], matches) if each.item.is_person]

    def nearest(self, text: str) -> list[str]:
        """Labels to suggest for a name that the graph lacks."""
        return [self.graph.label(int(each.key)) for each in self.index.nearest(text) if each.key]

    def _candidates(self, typed: Sequence[str], matches: Iterable[Match]) -> list[Candidate]:
        # The index would drop a title or an article in front, which the question still needs.
        if typed[0] in self.graph.phrases and len(typed[0]) > 1 and len(typed) > 1:
            matches = [each for each in matches if typed[0] in _words_of(each)]
        return [
            Candidate(each.fit + each.slips, self._item(each)) for each in list(matches)[:_MOST_CANDIDATES]
        ]

    def _item(self, match: Match) -> Item:
        """A country that the graph lacks is still that country, and has no terms."""
        if match.key:
            return self.graph.item(int(match.key))
        larger = countries.loosely(match.name)
        if larger and (found := [each for each in self.index.exact(larger) if each.key]):
            return self._item(found[0])
        kind = entity_types.country().name
        iri = local_iri(self.graph.base, "entity", kind.lower(), match.name)
        return Item(-1, iri, match.name, frozenset({kind}), frozenset())


def _words_of(match: Match) -> set[str]:
    """Those of the name or, for a country, of all its names."""
    country = countries.canonical(match.name)
    others = (*countries.spellings(country), *countries.FORMS_OF_STATE) if country else ()
    return set(words(" ".join([match.name, *others])))
