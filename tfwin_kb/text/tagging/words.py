"""What the tagger's rules know of each token of a batch."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from tfwin_kb import english
from tfwin_kb.arrays import after, before, to_numpy
from tfwin_kb.names.vocabulary import NAMELIKE_LEGAL_FORMS, SMALL_LEGAL_FORMS
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.tokens import Tokens

_NO_NAME = lx.FUNCTION | lx.TITLE | lx.QUALIFIER | lx.COMMON | lx.HEAD
_INFLECTED = r"^.{3,}(ed|ing|ly)$"
# "Decides" and "Visits", but not "Santos", "Abbas", "Karamanlis", "Morales" or "Torres".
_HEADLINE_VERB = r"([^aious]|[^l]l?e|[^a]le|[aeiou]y)s$"
_SURNAME_ENDING = r"(ales|rres|lores|ndes|lves|ches)$"


class Words:
    """Each attribute says, for every token, whether it is such a word."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, has = tokens, tokens.has
        self.capital, self.upper, self.initial = has(lx.CAPITAL), has(lx.UPPER), has(lx.INITIAL)
        self.hyphenated, self.headline, self.inner = has(lx.HYPHENATED), has(lx.HEADLINE), ~tokens.opens
        self.given, self.function, self.cue = has(lx.GIVEN) & self.capital, has(lx.FUNCTION), has(lx.CUE)
        self.of, self.the, self.comma = tokens.among("of"), tokens.among("the"), tokens.among(",")
        self.conjunction, self.possessive = tokens.among("and", "&"), tokens.among("'s", "'")
        self._settle_double_words()
        self.title, self.qualifier, self.legal = has(lx.TITLE), has(lx.QUALIFIER), has(lx.LEGAL)
        self.head, self.ticker = has(lx.HEAD) & self.capital, has(lx.TICKER)
        # Titles that a company's name may have too: "Duke Energy".
        self.rank = self.title & self.capital & tokens.among(*english.words("rank"), "king", "queen", "star")
        self.portfolio = has(lx.PORTFOLIO) & self.capital
        self.distinctive = self.capital & ~has(_NO_NAME | lx.LEGAL)  # may be a name, and is nothing else
        # A capital in the middle of a sentence, which only a name or a title earns.
        self.telling = self.capital & self.inner & ~self.headline

    def __len__(self) -> int:
        return len(self.capital)

    @cached_property
    def titled(self) -> np.ndarray:
        """Follows a title. That may be "President-elect" or "Minister for Foreign Affairs" too."""
        ends_title = self.title | (self.tokens.has(lx.PARTICIPLE) & self.qualifier & before(self.title))
        portfolio = self.portfolio & before(self.tokens.among("of", "for") & before(self.title))
        return before(ends_title | portfolio | (self.portfolio & before(portfolio))) & self.inner

    @cached_property
    def no_name_in_headline(self) -> np.ndarray:
        """Has a capital only because it stands in a headline: "Fox Meets Blair"."""
        places = np.flatnonzero(self.headline & self.distinctive & ~self.given & ~self.initial)
        known = self.tokens.used_in_text(self.capital & ~self.headline, places)
        ordinary = self.tokens.used_in_text(self.tokens.has(lx.LOWER), places)
        ordinary |= self.tokens.flags[places] & (lx.CUE | lx.HEADLINE_WORD) != 0
        verb = self.matches(places, _HEADLINE_VERB) & ~self.matches(places, _SURNAME_ENDING)
        ordinary |= verb | self.matches(places, _INFLECTED)
        # Where the article names the word before, it would name this one too.
        ordinary |= (
            self.tokens.used_in_text(self.telling & ~self.title, places - 1) & self.distinctive[places - 1]
        )
        lone_given = self.given[places - 1] & ~(self.distinctive[places - 2] & self.inner[places - 1])
        awaited = (
            lone_given | self.initial[places - 1] | self.tokens.has(lx.PARTICLE, at=places - 1)
        ) & ~self.cue[places]
        return self.marked(places[ordinary & ~known & ~(awaited & self.inner[places])])

    @cached_property
    def no_name_at_start(self) -> np.ndarray:
        """Has a capital only because it opens a sentence: "Embattled Acme", "Retailer Acme"."""
        places = np.flatnonzero(~self.inner & self.capital & ~self.given & ~self.upper & ~self.function)
        places = places[self.capital[np.minimum(places + 1, len(self) - 1)]]
        ordinary = self.matches(places, f"{_INFLECTED}|maker$") | self.tokens.has(lx.DESCRIPTOR, at=places)
        ordinary |= self.qualifier[places] & ~self.portfolio[places] & ~self.head[places + 1]
        # The text has the rest of the name by itself.
        stands_alone = self.telling & ~before(self.capital)
        rest_is_name = self.distinctive[places + 1] & self.tokens.used_in_text(stands_alone, places + 1)
        is_word = self.tokens.used_in_text(self.tokens.has(lx.LOWER), places)
        ordinary |= rest_is_name & (self.given[places + 1] | is_word)
        ordinary &= ~self.legal[places + 1] & ~self.ticker[places]
        ordinary &= ~(self.tokens.among("first", at=places) & self.distinctive[places + 1]) | rest_is_name
        ordinary &= ~self.tokens.used_in_text(self.telling, places) | (self.qualifier[places] & rest_is_name)
        return self.marked(places[ordinary])

    def matches(self, places: np.ndarray, expression: str) -> np.ndarray:
        spelled = self.tokens.vocabulary.take(self.tokens.word[places])
        return to_numpy(pc.match_substring_regex(spelled, expression))

    def marked(self, places: np.ndarray) -> np.ndarray:
        chosen = np.zeros(len(self), bool)
        chosen[places] = True
        return chosen

    def _settle_double_words(self) -> None:
        """Leave one class to each word that has two: "Acme Co" and "Co-Chief", "Dean Baker" and "Dean of"."""
        flags = self.tokens.flags
        places = np.flatnonzero(flags & lx.LEGAL != 0)
        previous, here, following = flags[places - 1], flags[places], flags[places + 1]
        named = (previous & (lx.CAPITAL | lx.NUMBER) != 0) & (previous & (lx.TITLE | lx.FUNCTION) == 0)
        named |= (self.comma | self.conjunction | self.possessive)[places - 1] & self.capital[places - 2]
        written = (here & lx.CAPITAL != 0) | self.tokens.among(*SMALL_LEGAL_FORMS, at=places)
        # "Asa" and "Se" are also people's names.
        plain = (here & lx.UPPER != 0) | ~self.tokens.among(*NAMELIKE_LEGAL_FORMS, at=places)
        plain |= following & (lx.CAPITAL | lx.TITLE | lx.QUALIFIER) != lx.CAPITAL
        legal = named & written & plain & ((here | following) & lx.HYPHENATED == 0) & (here & lx.OPENS == 0)
        flags[places[~legal]] &= ~np.uint32(lx.LEGAL)
        flags[places[legal]] &= ~np.uint32(lx.QUALIFIER | lx.PARTICLE)

        is_name = self.given & ~after(self.given | self.of) & after(self.capital)
        flags[is_name] &= ~np.uint32(lx.TITLE)
