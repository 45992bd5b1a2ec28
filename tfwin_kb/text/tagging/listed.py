"""Listed names in their sentences: which of its types a name has there, and which words go with it."""

import numpy as np

from tfwin_kb import english
from tfwin_kb.arrays import look_up, reduce_spans
from tfwin_kb.sorting import among
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.gazetteer import Gazetteer
from tfwin_kb.text.marks import after, before
from tfwin_kb.text.mentions import UNTYPED, Mentions
from tfwin_kb.text.tagging.titles import Titles, first_type
from tfwin_kb.text.tagging.words import Words
from tfwin_kb.text.tokens import Tokens

_LONGEST_DATELINE = 6  # tokens


def datelines(tokens: Tokens, known: Mentions, gazetteer: Gazetteer) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of those with no dash, which only a place's name shows: "Lima, Peru (AP) The"."""
    places = known.where(gazetteer.is_place[known.type] & tokens.has(lx.CAPITAL, at=known.end))
    places = places.where(tokens.has_aside(places.end - 1, places.end))
    start = tokens.sentence_around(places.start)[0]
    has_town = tokens.among(",", at=places.start - 1) | (
        gazetteer.is_town[places.spelling] & (start == places.start)
    )
    in_prose = reduce_spans(np.bitwise_or, tokens.flags, start, places.end) & (lx.LOWER | lx.TITLE) != 0
    found = has_town & ~in_prose & (places.end - start <= _LONGEST_DATELINE)
    return start[found], places.end[found]


def are_other_words(words: Words, known: Mentions) -> np.ndarray:
    """Which listed words are a portfolio, as in "Labour Minister"."""
    portfolio = (known.end - known.start == 1) & words.portfolio[known.start]
    portfolio &= ~words.tokens.among("leader", "party", at=known.end) & ~words.possessive[known.end]
    return portfolio


def are_tied(words: Words, known: Mentions) -> np.ndarray:
    """ "Israeli-Palestinian", "US-led" and "US$" name no country; "ex-Mexican" and "Paris-based" do."""
    tied_on = words.hyphenated & ~words.among("based", "headquartered") | words.among("$")
    return tied_on[known.end] | (words.hyphenated & ~before(words.qualifier))[known.start]


def typed(words: Words, titles: Titles, known: Mentions, gazetteer: Gazetteer) -> Mentions:
    """Each name under the type that its title shows, or else the rest of its text."""
    is_state = _is_state_by_its_text(words, known, gazetteer) | _is_state_of_a_town(words, known, gazetteer)
    kind = np.where(is_state, gazetteer.state_type, known.type)
    told, listed = titles.of(known.start, known.end), gazetteer.type_bits[known.spelling]
    noun = ~gazetteer.is_adjective[known.spelling]
    # "England coach" is of the national side.
    borrowed = told.surely & gazetteer.borrowers[known.spelling] * noun
    # The user's word on a name stands, unless a title shows that the country of that name is meant.
    own = gazetteer.is_own[known.spelling]
    listed, borrowed = np.where(own, listed & (gazetteer.country_bit | 1 << kind), listed), borrowed * ~own
    for bits in (borrowed, told.possibly & listed, told.loosely & listed):
        undecided = np.flatnonzero((bits != 0) & (bits >> kind & 1 == 0))
        kind[undecided] = first_type(bits[undecided])
    return known._replace(type=kind)


def with_tags(words: Words, mentions: Mentions, gazetteer: Gazetteer) -> Mentions:
    """Each name with the word that says what it is, if one follows: "Helmand province", "Likud party"."""
    tags = gazetteer.tag_types(words.tokens).take(words.tokens.word.take(mentions.end))
    free = mentions.end < np.append(mentions.start[1:], len(words))
    asked = np.flatnonzero((tags != UNTYPED) & free)
    (_, end, kind, spelling), tag = mentions.where(asked), tags[asked]
    may_be = (tag == kind) | (gazetteer.type_bits[spelling] >> tag & 1 == 1)
    # A "Texas state senator" is no senator for Texas.
    in_title = words.title.take(end + 1, mode="clip")
    in_title[in_title] = words.matches(end[in_title] + 1, "^(sen|rep|dep)")
    tagged = asked[may_be & words.inner[end] & ~in_title]
    found = mentions._replace(end=mentions.end.copy(), type=mentions.type.copy())
    found.end[tagged] += 1
    found.type[tagged] = tags[tagged]
    return found


def with_countries(words: Words, known: Mentions, gazetteer: Gazetteer) -> Mentions:
    """Listed bodies with their country: "Kenya's Senate", "Senate of Kenya", "U.S. Federal Reserve"."""
    countries = known.where(known.type == gazetteer.country_type)
    bodies = known.where(gazetteer.is_body[known.type] & ~gazetteer.has_plural_names[known.type])
    national = gazetteer.is_national[bodies.spelling]

    # "Britain's main opposition Labour Party"
    link = bodies.start - 1
    aside = words.among("ruling", "governing", "opposition", "main", "new", "the") | words.has(
        lx.LOWER
    ) & words.qualifier & ~words.among(*english.words("lesser"))
    for _ in range(3):
        link -= aside[link] & national
    link -= words.possessive[link] & national
    start = look_up(countries.end, countries.start, link + 1)
    start[~words.inner[bodies.start]] = -1
    following = bodies.end + 1 + words.the.take(bodies.end + 1, mode="clip")
    end = np.where(
        words.of[bodies.end] & national & (start < 0), look_up(countries.start, countries.end, following), -1
    )
    found = bodies._replace(start=np.where(start < 0, bodies.start, start), end=np.maximum(end, bodies.end))
    # "Mexican Senate Finance Committee" and "Central Bank of Ireland Act" are longer names.
    goes_on = words.capital & words.inner & ~words.title & ~words.function & ~(words.qualifier & ~words.head)
    goes_on &= ~words.given
    goes_on |= words.portfolio & after(words.head | words.portfolio & after(words.head))
    found = found.where(((start >= 0) | (end >= 0)) & ~goes_on[found.end])
    return found.where(found.start >= np.maximum.accumulate(np.append(0, found.end))[:-1])


def _is_state_of_a_town(words: Words, known: Mentions, gazetteer: Gazetteer) -> np.ndarray:
    """As in "Tacoma, Washington-based Acme"."""
    town = known.start - 2
    found = words.comma[known.start - 1] & words.capital[town] & ~words.function[town] & ~words.legal[town]
    found &= words.tokens.among("based", "headquartered", at=known.end)
    return found & gazetteer.has_type(gazetteer.types[gazetteer.state_type])[known.spelling]


def _is_state_by_its_text(words: Words, known: Mentions, gazetteer: Gazetteer) -> np.ndarray:
    """Georgia is the state in a text that names other states of its country, and nothing else of Georgia."""
    found = np.zeros(len(known.start), bool)
    text, country = (
        words.tokens.text_of(known.start),
        gazetteer.names(gazetteer.types[gazetteer.country_type]),
    )

    def in_text_with(chosen: np.ndarray, asked: np.ndarray) -> np.ndarray:
        return among(text[asked], text.compress(chosen))

    for spelling in gazetteer.states_or_countries.tolist():
        if not len(asked := np.flatnonzero(known.spelling == spelling)):
            continue
        beside = gazetteer.within == gazetteer.within[spelling]
        of_country = (gazetteer.within == country[spelling]) | (country == country[spelling])
        beside[spelling] = of_country[spelling] = False
        for_state = in_text_with(beside[known.spelling] & (known.type == gazetteer.state_type), asked)
        found[asked] = for_state & ~in_text_with(of_country[known.spelling], asked)
    return found
