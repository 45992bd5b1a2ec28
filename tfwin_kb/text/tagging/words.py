"""What the tagger's rules know of each token of a batch."""

from functools import cached_property, reduce
from operator import or_

import numpy as np
import pyarrow.compute as pc

from tfwin_kb import english
from tfwin_kb.arrays import to_numpy
from tfwin_kb.names.vocabulary import NAMELIKE_LEGAL_FORMS, SMALL_LEGAL_FORMS
from tfwin_kb.sorting import among
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.marks import Marks, after, before, places_of
from tfwin_kb.text.mentions import Mentions
from tfwin_kb.text.tokens import Tokens

_NO_NAME = lx.FUNCTION | lx.TITLE | lx.QUALIFIER | lx.COMMON | lx.HEAD
_INFLECTED = r"^.{3,}(ed|ing|ly)$"
# "Decides" and "Visits", but not "Santos", "Abbas", "Karamanlis", "Morales" or "Torres".
_HEADLINE_VERB = r"([^aious]|[^l]l?e|[^a]le|[aeiou]y)s$"
_SURNAME_ENDING = r"(ales|rres|lores|ndes|lves|ches)$"


class Uses:
    """The words of some tokens, text by text."""

    def __init__(self, tokens: Tokens, places: np.ndarray) -> None:
        self._word_in_text = tokens.word_in_text
        self._used = tokens.word_in_text.take(places)
        self._used.sort()

    def include(self, places: np.ndarray) -> np.ndarray:
        """Which places hold a word that their text also has at one of those tokens."""
        return among(self._word_in_text.take(places), self._used)


class Words:
    """Each attribute says, for every token, whether it is such a word."""

    def __init__(self, tokens: Tokens) -> None:
        _settle_double_words(tokens)
        self.tokens, has = tokens, self.has
        # A byte of the flags is tested several times as fast as all four.
        self._flag_bytes = [(tokens.flags >> shift).astype(np.uint8) for shift in range(0, 32, 8)]
        self._with_flag: dict[int, Marks] = {}
        self._with_words: dict[tuple[str, ...], Marks] = {}
        self.capital, self.upper, self.initial = has(lx.CAPITAL), has(lx.UPPER), has(lx.INITIAL)
        self.hyphenated, self.headline, self.inner = has(lx.HYPHENATED), has(lx.HEADLINE), ~has(lx.OPENS)
        self.given, self.function, self.cue = has(lx.GIVEN) & self.capital, has(lx.FUNCTION), has(lx.CUE)
        self.of, self.the, self.comma = self.among("of"), self.among("the"), self.among(",")
        self.conjunction, self.possessive = self.among("and", "&"), self.among("'s", "'")
        self.title, self.qualifier, self.legal = has(lx.TITLE), has(lx.QUALIFIER), has(lx.LEGAL)
        self.head, self.ticker = has(lx.HEAD) & self.capital, has(lx.TICKER)
        # Titles that a company's name may have too: "Duke Energy".
        self.rank = self.title & self.capital & self.among(*english.words("rank"), "king", "queen", "star")
        self.portfolio = has(lx.PORTFOLIO) & self.capital
        self.distinctive = self.capital & ~has(_NO_NAME | lx.LEGAL)  # may be a name, and is nothing else
        # A capital in the middle of a sentence, which only a name or a title earns.
        self.telling = self.capital & self.inner & ~self.headline

    def __len__(self) -> int:
        return len(self.capital)

    def has(self, flags: int) -> Marks:
        """The tokens with one of the flags."""
        bits = [bit for bit in range(flags.bit_length()) if flags >> bit & 1]
        for bit in set(bits) - self._with_flag.keys():
            self._with_flag[bit] = Marks.of(self._flag_bytes[bit // 8] & (1 << bit % 8))
        return reduce(or_, map(self._with_flag.__getitem__, bits))

    def among(self, *words: str) -> Marks:
        """The tokens that are one of the words."""
        if words not in self._with_words:
            self._with_words[words] = Marks.of(self.tokens.among(*words))
        return self._with_words[words]

    def marked(self, places: np.ndarray) -> Marks:
        return Marks.at(places, len(self))

    def within(self, mentions: Mentions) -> Marks:
        return Marks.of(mentions.cover(len(self)))

    def matches(self, places: np.ndarray, expression: str) -> np.ndarray:
        spelled = self.tokens.vocabulary.take(self.tokens.word[places])
        return to_numpy(pc.match_substring_regex(spelled, expression))

    def used_in_text(self, uses: Marks, places: np.ndarray) -> np.ndarray:
        """Which places hold a word that their text also has at one of the marked tokens."""
        return Uses(self.tokens, uses.places()).include(places) if len(places) else np.zeros(0, bool)

    @cached_property
    def telling_uses(self) -> Uses:
        return Uses(self.tokens, self.telling.places())

    @cached_property
    def small_uses(self) -> Uses:
        return Uses(self.tokens, self.has(lx.LOWER).places())

    @cached_property
    def titled(self) -> Marks:
        """Follows a title. That may be "President-elect" or "Minister for Foreign Affairs" too."""
        ends_title = self.title | (self.has(lx.PARTICIPLE) & self.qualifier & before(self.title))
        portfolio = self.portfolio & before(self.among("of", "for") & before(self.title))
        return before(ends_title | portfolio | (self.portfolio & before(portfolio))) & self.inner

    @cached_property
    def no_name_in_headline(self) -> Marks:
        """Has a capital only because it stands in a headline: "Fox Meets Blair"."""
        lone_given = before(self.given & ~(before(self.distinctive) & self.inner))
        awaited = (lone_given | before(self.initial | self.has(lx.PARTICLE))) & ~self.cue & self.inner
        places = (self.headline & self.distinctive & ~self.given & ~self.initial & ~awaited).places()
        places = places[~self.used_in_text(self.capital & ~self.headline, places)]
        ordinary = self.small_uses.include(places) | self.has(lx.CUE | lx.HEADLINE_WORD)[places]
        verb = self.matches(places, _HEADLINE_VERB)
        verb[verb] = ~self.matches(places[verb], _SURNAME_ENDING)
        ordinary |= verb | self.matches(places, _INFLECTED)
        # Where the article names the word before, it would name this one too.
        asked = ~ordinary & self.distinctive[places - 1]
        ordinary[asked] = self.used_in_text(self.telling & ~self.title, places[asked] - 1)
        return self.marked(places[ordinary])

    @cached_property
    def no_name_at_start(self) -> Marks:
        """Has a capital only because it opens a sentence: "Embattled Acme", "Retailer Acme"."""
        opener = ~self.inner & self.capital & ~self.given & ~self.upper & ~self.function & ~self.ticker
        places = (opener & after(self.capital & ~self.legal)).places()
        ordinary = self.matches(places, f"{_INFLECTED}|maker$") | self.has(lx.DESCRIPTOR)[places]
        ordinary |= self.qualifier[places] & ~self.portfolio[places] & ~self.head[places + 1]
        # The text has the rest of the name by itself.
        stands_alone = self.telling & ~before(self.capital)
        rest_is_name = self.distinctive[places + 1] & self.used_in_text(stands_alone, places + 1)
        ordinary |= rest_is_name & (self.given[places + 1] | self.small_uses.include(places))
        ordinary &= ~(self.tokens.among("first", at=places) & self.distinctive[places + 1]) | rest_is_name
        ordinary &= ~self.telling_uses.include(places) | (self.qualifier[places] & rest_is_name)
        return self.marked(places[ordinary])


def _settle_double_words(tokens: Tokens) -> None:
    """Leave one class to each word that has two: "Acme Co" and "Co-Chief", "Dean Baker" and "Dean of"."""
    flags = tokens.flags
    places = places_of(tokens.has(lx.LEGAL))
    previous, here, following = flags[places - 1], flags[places], flags[places + 1]
    named = (previous & (lx.CAPITAL | lx.NUMBER) != 0) & (previous & (lx.TITLE | lx.FUNCTION) == 0)
    named |= tokens.among(",", "and", "&", "'s", "'", at=places - 1) & tokens.has(lx.CAPITAL, at=places - 2)
    written = (here & lx.CAPITAL != 0) | tokens.among(*SMALL_LEGAL_FORMS, at=places)
    # "Asa" and "Se" are also people's names.
    plain = (here & lx.UPPER != 0) | ~tokens.among(*NAMELIKE_LEGAL_FORMS, at=places)
    plain |= following & (lx.CAPITAL | lx.TITLE | lx.QUALIFIER) != lx.CAPITAL
    legal = named & written & plain & ((here | following) & lx.HYPHENATED == 0) & (here & lx.OPENS == 0)
    flags[places[~legal]] &= ~np.uint32(lx.LEGAL)
    flags[places[legal]] &= ~np.uint32(lx.QUALIFIER | lx.PARTICLE)

    given = lx.GIVEN | lx.CAPITAL
    places = places_of(flags & (given | lx.TITLE) == given | lx.TITLE)
    is_name = (flags[places + 1] & given == lx.CAPITAL) & ~tokens.among("of", at=places + 1)
    flags[places[is_name]] &= ~np.uint32(lx.TITLE)
