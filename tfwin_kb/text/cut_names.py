"""Signs that the tagger has found only part of a body's name. No statement is made of such a part."""

import numpy as np

from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.mentions import Mentions
from tfwin_kb.text.tokens import Tokens

_ORDINARY = lx.COMMON | lx.HEAD | lx.PORTFOLIO
_NO_PART = lx.FUNCTION | lx.HEADLINE | lx.TITLE | lx.LEGAL | lx.DESCRIPTOR
_AIMS = ("end", "stop", "prevent", "protect", "defend", "save", "elect")


def begins_earlier(tokens: Tokens, in_mention: np.ndarray, bodies: Mentions) -> np.ndarray:
    """As with "End" in "Lands' End", and "Space and Technology" in "Science, Space and Technology"."""
    start, link = bodies.start, bodies.start - 1
    after_and = tokens.among("and", at=link)
    linked = tokens.among("'s", "'", "&", at=link) | (after_and & tokens.has(_ORDINARY, at=start))
    previous = link - linked
    found = _is_loose(tokens, in_mention, previous) & (linked | ~tokens.opens[previous])
    # A subhead in capitals, or the end of "I/B/E/S", is no part of a name.
    found &= ~tokens.has(lx.UPPER | lx.INITIAL, at=previous) | tokens.among("'s", at=link)
    # "Club for Progress President"
    leads_in = tokens.has(lx.HEAD | lx.COMMON, at=link - 1) | ~tokens.opens[link - 1]
    found |= tokens.among("of", "for", at=link) & _is_loose(tokens, in_mention, link - 1) & leads_in

    comma = link - after_and
    of_partners = bodies.any_of(tokens.among("&"))
    ends_a_list = (after_and | of_partners | bodies.any_of(tokens.among("and"))) & tokens.among(",", at=comma)
    is_field = tokens.has(lx.COMMON | lx.PORTFOLIO, at=comma - 1) & tokens.has(lx.CAPITAL, at=comma - 1)
    ends_a_list &= is_field | ((after_and | of_partners) & _is_loose(tokens, in_mention, comma - 1))
    return (found | (ends_a_list & ~tokens.opens[comma - 1])) & ~tokens.opens[start]


def goes_on(tokens: Tokens, in_mention: np.ndarray, bodies: Mentions) -> np.ndarray:
    """As with "Acme Defense" in "Acme Defense, Rail and Marine", and "Mayors" in "Mayors Against Guns"."""
    end = bodies.end
    is_open = ~tokens.has(lx.LEGAL | lx.TICKER, at=end - 1)
    following, beyond = (
        np.minimum(end + (tokens.among(",", "and", "&", at=end) & is_open) + each, len(tokens.word) - 1)
        for each in (0, 1)
    )
    found = _is_loose(tokens, in_mention, following) & ~tokens.among("'s", "'", at=beyond)
    # "Orlan, Brisk Ltd" has two partners' names.
    is_partner = (end - bodies.start == 1) & tokens.among(",", at=end) & is_open
    found |= is_partner & tokens.has(lx.LEGAL, at=beyond)
    found |= tokens.among("against", "without", at=end) & (
        tokens.flags[end] & (lx.CAPITAL | lx.HEADLINE) == lx.CAPITAL
    )
    found |= tokens.flags[end] & (lx.CAPITAL | lx.HYPHENATED) == lx.CAPITAL | lx.HYPHENATED
    return (found | _has_further_subject(tokens, in_mention, bodies)) & ~tokens.opens[end]


def _has_further_subject(tokens: Tokens, in_mention: np.ndarray, bodies: Mentions) -> np.ndarray:
    """As with "Alliance to End Hunger" and "Center for Law in the Public Interest"."""
    end, last = bodies.end, len(tokens.word) - 1
    second = np.minimum(end + 1, last)
    word = np.minimum(second + tokens.among("the", at=second), last)
    is_subject = tokens.flags[word] & (lx.CAPITAL | lx.HEADLINE | lx.TITLE) == lx.CAPITAL
    is_subject &= tokens.has(lx.COMMON | lx.PORTFOLIO, at=word)
    adds = tokens.among("in", "of", ",", at=end) & bodies.any_of(tokens.among("for"))
    has_aim = tokens.among("to", at=end) & ~tokens.has(lx.LEGAL | lx.TICKER, at=end - 1)
    has_aim &= _is_loose(tokens, in_mention, second) | (
        tokens.among(*_AIMS, at=second) & tokens.has(lx.CAPITAL, at=second)
    )
    return (is_subject & adds) | has_aim


def _is_loose(tokens: Tokens, in_mention: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Whether there is a capitalised word that is part of no name and no title."""
    flags = tokens.flags[places]
    is_qualifier = flags & (lx.QUALIFIER | lx.PORTFOLIO) == lx.QUALIFIER
    return (flags & (lx.CAPITAL | _NO_PART) == lx.CAPITAL) & ~is_qualifier & ~in_mention[places]
