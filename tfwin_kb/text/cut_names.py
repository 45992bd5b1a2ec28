"""Signs that the tagger has found only part of a body's name. No statement is made of such a part."""

import numpy as np

from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.mentions import Mentions
from tfwin_kb.text.tokens import Tokens

_ORDINARY = lx.COMMON | lx.HEAD | lx.PORTFOLIO
_NO_PART = lx.FUNCTION | lx.HEADLINE | lx.TITLE | lx.LEGAL | lx.DESCRIPTOR
_PANEL_ENDINGS = ("committee", "subcommittee", "affairs")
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
    found |= tokens.among("of", "for", "on", at=link) & _is_loose(tokens, in_mention, link - 1) & leads_in

    comma = link - after_and
    of_partners = bodies.any_of(tokens.among("&"))
    ends_a_list = (after_and | of_partners | bodies.any_of(tokens.among("and"))) & tokens.among(",", at=comma)
    is_field = tokens.has(lx.COMMON | lx.PORTFOLIO, at=comma - 1) & tokens.has(lx.CAPITAL, at=comma - 1)
    ends_a_list &= is_field | ((after_and | of_partners) & _is_loose(tokens, in_mention, comma - 1))
    # "Victor Co of Peru Ltd", "Orlan, Brisk & Partners"
    found |= tokens.among("of", at=link) & tokens.has(lx.LEGAL, at=link - 1)
    is_a_firm = of_partners & tokens.among("partners", "associates", at=bodies.end - 1)
    found |= (
        is_a_firm
        & tokens.among(",", at=link)
        & tokens.has(lx.CAPITAL, at=link - 1)
        & ~tokens.has(lx.CAPITAL, at=link - 2)
    )
    # "Senate Homeland Security and Governmental Affairs Committee"
    is_a_panel = tokens.among(*_PANEL_ENDINGS, at=bodies.end - 1)
    found |= (
        after_and
        & is_a_panel
        & (tokens.flags[link - 1] & (lx.CAPITAL | lx.PORTFOLIO) == lx.CAPITAL | lx.PORTFOLIO)
    )
    found |= _is_tied_on(tokens, bodies)
    return (found | (ends_a_list & ~tokens.opens[comma - 1])) & ~tokens.opens[start]


def _is_tied_on(tokens: Tokens, bodies: Mentions) -> np.ndarray:
    """As with the ends of "Ex-Im Bank", "K/M Homes", "9-Lives Inc" and "Small Investor Protection Corp"."""
    start, link = bodies.start, bodies.start - 1
    found = tokens.has(lx.HYPHENATED, at=start) & ~tokens.has(lx.QUALIFIER, at=link)
    found |= tokens.among("-", at=link) & tokens.has(lx.NUMBER, at=link - 1) & _touches(tokens, link)
    is_capital = tokens.flags[link] & (lx.CAPITAL | lx.HEADLINE | lx.OPENS) == lx.CAPITAL
    follows_letters = tokens.has(lx.INITIAL, at=link) & tokens.among("/", at=link - 1)
    follows_letters &= tokens.has(lx.INITIAL, at=link - 2) & ~tokens.among("/", at=link - 3)
    is_part = tokens.has(lx.TITLE | lx.HONORIFIC, at=link) | tokens.has(lx.HYPHENATED, at=start)
    return found | follows_letters | (is_capital & is_part)


def _touches(tokens: Tokens, dashes: np.ndarray) -> np.ndarray:
    """Whether each dash is a hyphen, with no space after it."""
    return tokens.start[np.minimum(dashes + 1, len(tokens.word))] - tokens.start[dashes] == 1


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
    found |= tokens.among("-", at=end) & _touches(tokens, end) & tokens.has(lx.NUMBER, at=beyond)  # "K-9"
    found |= _has_further_subject(tokens, in_mention, bodies) | _has_further_names(tokens, in_mention, bodies)
    return found & ~tokens.opens[end]


def _has_further_names(tokens: Tokens, in_mention: np.ndarray, bodies: Mentions) -> np.ndarray:
    """As with "Orlan, Brisk & Dorn", "League of Wool and Textile Firms" and "Business Council on Africa"."""
    end, last = bodies.end, len(tokens.word) - 1
    second, third = np.minimum(end + 1, last), np.minimum(end + 2, last)
    is_open = ~tokens.has(lx.LEGAL | lx.TICKER, at=end - 1)
    is_word = tokens.flags[second] & (lx.CAPITAL | lx.HEADLINE | lx.FUNCTION) == lx.CAPITAL
    found = tokens.among(",", at=end) & tokens.among("&", at=third) & (end - bodies.start == 1)
    has_head = tokens.has(lx.HEAD, at=end - 1)
    found |= (
        tokens.among("of", "on", at=end) & has_head & (~in_mention[second] | tokens.has(lx.COMMON, at=second))
    )
    is_longer = tokens.has(lx.HEAD, at=third) & tokens.has(lx.CAPITAL, at=third)
    is_longer |= bodies.any_of(tokens.among("of")) & tokens.has(lx.HEAD | lx.COMMON, at=second)
    found |= (
        tokens.among("and", at=end) & (end - bodies.start > 1) & is_longer & ~tokens.has(lx.TITLE, at=second)
    )
    # "Acme (ACM.N) Asset Management"
    is_a_unit = ~is_open & tokens.has(lx.TICKER, at=end - 1) & in_mention[end] & in_mention[second]
    is_a_unit &= tokens.has(lx.HEAD, at=second) & tokens.has(lx.CAPITAL, at=end)
    return (found & is_open & is_word) | is_a_unit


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
    # "Center for the Study of the American Voter"
    is_open = tokens.among("study", "advancement", "prevention", at=end - 1) & tokens.among("of", at=end)
    return (is_subject & adds) | has_aim | is_open


def _is_loose(tokens: Tokens, in_mention: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Whether there is a capitalised word that is part of no name and no title."""
    flags = tokens.flags[places]
    is_qualifier = flags & (lx.QUALIFIER | lx.PORTFOLIO) == lx.QUALIFIER
    return (flags & (lx.CAPITAL | _NO_PART) == lx.CAPITAL) & ~is_qualifier & ~in_mention[places]
