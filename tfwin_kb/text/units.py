"""Sentences as strings of letters, one for each token or mention, that regular expressions can parse.

P  the holder's type     O  the owner's type    D  the same as an adjective    m  any other mention
T  a capitalised title   t  another title       Q  a qualifier                 N  another capitalised word
f  of                    r  to, for, in, at     e  an article                  s  's
k  a copula              c  a cue               a  a cue that appoints         x  "succeeding"
n  "country"             v  a function word     w  any other word              ,  a comma or a bracket
.  the end of a clause
"""

from functools import cached_property

import numpy as np
import pyarrow as pa

from tfwin_kb import english
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import after, before, join_spans, one_of, places_in, spread
from tfwin_kb.text.mentions import Mentions
from tfwin_kb.text.tokens import Tokens

_LETTERS = {
    "f": ("of",),
    "r": ("to", "for", "in", "at"),
    "e": ("the", "a", "an"),
    "s": ("'s",),
    "k": ("as", "is", "was", "be", "been", "being", "remains", "remained"),
    "n": ("country", "nation"),
    "x": ("succeeding", "replacing", "succeeds", "replaces"),
    ",": (",", "(", ")"),
    ".": (".", ";", ":", "?", "!", "|"),
    # These are letters only until their neighbours are known.
    "&": ("and",),
    "u": ("under",),
    "i": ("its",),
    "'": ("'",),
}
_FIXED_WORDS = pa.array([word for words in _LETTERS.values() for word in words])
_FIXED_LETTERS = np.array([*(ord(name) for name, words in _LETTERS.items() for _ in words), 0], np.uint8)
_TYPED_WORDS = ("$year", "$ordinal", "$number", "$time")


class Units:
    """The sentences that mention a holder, with each mention as one unit and a break before each sentence."""

    def __init__(self, tokens: Tokens, mentions: Mentions, holder: np.ndarray, types: list[str]) -> None:
        first, last = tokens.sentence_around(mentions.start[holder])
        first, distinct = np.unique(first, return_index=True)
        places = spread(first, last[distinct])
        mention = np.full(len(tokens.word), -1, np.int32)
        mention[spread(mentions.start, mentions.end)] = -2
        mention[mentions.start] = np.arange(len(mentions.start))
        # "Mr." and the rank in "President Gen. X" change no meaning.
        flags, rank = tokens.flags[places], lx.TITLE | lx.ABBREVIATION
        honorific = (flags & lx.HONORIFIC != 0) | ((flags & rank == rank) & before(flags & lx.TITLE != 0))
        honorific &= flags & lx.OPENS == 0
        places = places[(mention[places] >= 0) | ((mention[places] == -1) & ~honorific)]
        self.token = np.repeat(places, 1 + tokens.opens[places])
        self.is_break = np.append(self.token[1:] == self.token[:-1], False)
        self.mention = np.where(self.is_break, -1, mention[self.token])
        self.flags = np.where(self.is_break | (self.mention >= 0), 0, tokens.flags[self.token])
        typed = [*(f"${kind.lower()}" for kind in types), *_TYPED_WORDS]
        self.vocabulary = pa.concat_arrays([tokens.vocabulary, pa.array(typed)])
        self.word, named = tokens.word[self.token], np.flatnonzero(self.mention >= 0)
        self.word[named] = len(tokens.vocabulary) + mentions.type[self.mention[named]]

    def words(self, start: np.ndarray, end: np.ndarray) -> list[str]:
        return join_spans(self.vocabulary, self.word, start, end).to_pylist()

    def sentence_around(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        breaks = np.append(np.flatnonzero(self.is_break), len(self.word))
        following = np.searchsorted(breaks, places)
        return breaks[following - 1] + 1, breaks[following]

    @cached_property
    def pattern_word(self) -> np.ndarray:
        """Like `word`, with dates and numbers typed as mentions are."""
        year, ordinal, number, time = range(len(self.vocabulary) - len(_TYPED_WORDS), len(self.vocabulary))
        word, flags = self.word.copy(), self.flags
        word[flags & (lx.TIME | lx.FUNCTION | lx.LOWER) == lx.TIME | lx.FUNCTION] = time
        word[flags & lx.NUMBER != 0] = number
        word[flags & (lx.NUMBER | lx.TIME) == lx.NUMBER | lx.TIME] = year
        word[flags & lx.ORDINAL != 0] = ordinal
        return word

    def letters(self, title: np.ndarray, mention_letter: np.ndarray) -> np.ndarray:
        """One letter per unit, given which tokens are titles and the letter of each mention."""
        flags, named = self.flags, self.mention >= 0
        letter = np.full(len(flags), ord("w"), np.uint8)
        for flag, name in ((lx.CAPITAL, "N"), (lx.FUNCTION, "v"), (lx.CUE, "c")):
            letter[flags & flag != 0] = ord(name)
        appointing = pa.array([*english.words("appointed", "elected"), "wins", "won"])
        letter[(places_in(self.vocabulary, appointing) >= 0).take(self.word)] = ord("a")
        fixed = _FIXED_LETTERS[places_in(self.vocabulary, _FIXED_WORDS)].take(self.word)
        title = title[self.token] & (flags != 0)
        # "Elected" and "ousted" qualify a title, but not as verbs: "is elected president".
        subject = (fixed == ord("k")) | named
        verb = before(subject) | (before(before(subject)) & ~before(title | (fixed != 0)))
        letter[(flags & lx.QUALIFIER != 0) & ~(verb & (flags & lx.CUE != 0))] = ord("Q")
        letter = np.where(fixed, fixed, letter)
        letter[title] = np.where(flags[title] & lx.CAPITAL, ord("T"), ord("t"))

        # "Minister of Finance", "chairman and chief executive" and "under secretary" are one role each.
        portfolio = (flags & lx.CAPITAL != 0) & one_of(letter, b"QN") & ~after(title)
        portfolio |= flags & lx.PORTFOLIO != 0
        link = one_of(letter, b"fr") & before(title) & after(portfolio)
        qualifier = letter == ord("Q")
        link |= (letter == ord("&")) & before(title) & after(title | qualifier & after(title | qualifier))
        under = (letter == ord("u")) & after(title) & (flags & (lx.CAPITAL | lx.OPENS) == lx.CAPITAL)
        letter[(before(link) & ~title) | link | under] = ord("Q")
        # In "senate president" and "its president", the role has an owner that is not named.
        body = (flags & (lx.HEAD | lx.LOWER | lx.QUALIFIER) == lx.HEAD | lx.LOWER) | (letter == ord("i"))
        letter[one_of(letter, b"&ui'")] = ord("v")
        letter[(fixed == ord("'")) & before(named)] = ord("s")
        letter[body & ~title & after(title)] = ord("m")
        letter[named] = mention_letter[self.mention[named]]
        letter[self.is_break] = ord(".")
        return letter
