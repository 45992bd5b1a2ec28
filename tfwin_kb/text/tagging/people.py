"""People's names: which words they are made of, and which stretches of such words are surely a person's."""

import numpy as np

from tfwin_kb.arrays import reduce_spans
from tfwin_kb.names.vocabulary import DESCENT
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.marks import Marks, after, before, runs
from tfwin_kb.text.mentions import PEOPLE, UNTYPED, Mentions, is_short
from tfwin_kb.text.tagging.titles import Titles
from tfwin_kb.text.tagging.words import Words

_LONGEST_NAME = 9  # tokens
_LONGEST_TITLE = 5


def within_a_name(words: Words, known: Mentions, is_town: np.ndarray) -> np.ndarray:
    """Which listed words are part of someone's name: "Michael Jordan", "Santiago Peña"."""
    start, end = known.start, known.end
    free = words.distinctive & ~words.within(known)
    follows_name = free[start - 1] & words.inner[start]
    precedes_name = (free & words.inner & ~words.upper & ~words.no_name_in_headline)[end]
    town = is_town & ~words.headline[start]
    surname = follows_name & (
        words.given[start - 1] | (town & words.inner[start - 1] & words.titled[start - 1])
    )
    # "Minister Marie Madeleine Togo said"
    is_third = follows_name & free[start - 2] & words.titled[start - 2]
    surname |= is_third & words.tokens.among("said", "told", "says", at=end)
    surname &= ~words.upper[start] | words.upper[start - 1]
    first_name = precedes_name & ((words.given[start] & ~words.of[start - 1]) | words.titled[start])
    return (end - start == 1 + words.possessive[end - 1]) & (surname | first_name)


def find(words: Words, titles: Titles, known: Mentions) -> Mentions:
    """The stretches of name words: people where that is likely, and otherwise UNTYPED."""
    word = _name_words(words, words.within(known))
    # "CEO of Rappler Maria Ressa"
    after_owner = words.given & before(before(words.of & before(words.title)) & ~words.given)
    # A page may repeat a name without a stop: "John Smith John Adam Smith".
    again = words.given & _repeats(words, 2) | word & before(word & before(word)) & _repeats(words, 1)
    start, end = runs(word, ~words.inner | after_owner | again)
    spans = Mentions.unlisted(start, end, np.full(len(start), UNTYPED))
    # Most stretches are one word without a title, and need no more thought.
    asked = np.flatnonzero((end - start > 1) | words.titled[start])
    spans.type[asked[_are_people(words, titles, known, spans.where(asked))]] = PEOPLE
    return spans


def _repeats(words: Words, distance: int) -> Marks:
    """The tokens that have the word of the token so far before them."""
    word, same = words.tokens.word_in_text, np.zeros(len(words), bool)
    same[distance:] = word[distance:] == word[:-distance]
    return Marks.of(same)


def _are_people(words: Words, titles: Titles, known: Mentions, spans: Mentions) -> np.ndarray:
    start, end = spans.start, spans.end
    has_own_title = _has_title_of_its_own(words, spans)
    titled = (
        words.titled[start]
        & ~(has_own_title & words.capital[end])
        & ~_follows_rank_in_name(words, titles, spans)
    )
    full = _reads_as_full_name(words, titles, spans) | _ends_a_post(words, titles, known)[start]
    full &= ~is_short(words.tokens, start, end) & ~has_own_title
    only_letters = (
        reduce_spans(np.bitwise_and, words.tokens.flags, start, end) & (lx.INITIAL | lx.SUFFIX) != 0
    )
    in_other_name = _goes_on_as_other_name(words, spans)
    return (titled | full) & ~in_other_name & ~only_letters & (end - start <= _LONGEST_NAME)


def _ends_a_post(words: Words, titles: Titles, known: Mentions) -> Marks:
    """The words that follow a listed name and its own title: "the President of Brazil Dilma Rousseff"."""
    is_owner = words.of[known.start - 1 - words.the[known.start - 1]]
    owners = known.where(is_owner)
    has_title = titles.of(owners.start, owners.end).possibly >> owners.type & 1 == 1
    return words.marked(owners.end[has_title]) & words.inner


def _goes_on_as_other_name(words: Words, spans: Mentions) -> np.ndarray:
    """As in "Charles Schwab Corp", "Martin Luther Bridge" and "Procter & Gamble"."""
    end = spans.end
    ends_other = words.among("international", "worldwide") & words.capital
    ends_other |= words.legal | words.head | (words.has(lx.THING) & words.capital)
    goes_on = (ends_other & words.inner & ~words.title & (~words.qualifier | words.head))[end]
    goes_on &= ~(words.headline[end] & words.titled[spans.start])
    goes_on |= words.comma[end] & words.legal.take(end + 1, mode="clip")
    goes_on |= (words.conjunction & after(words.head & after(words.legal)))[end] & ~words.titled[spans.start]
    ampersand = words.among("&")
    return (
        goes_on
        | words.ticker[end - 1]
        | ((ampersand[end] | ampersand[spans.start - 1]) & ~words.titled[spans.start])
    )


def _follows_rank_in_name(words: Words, titles: Titles, spans: Mentions) -> np.ndarray:
    """As in "the chief executive of General Mills"."""
    found = words.rank[spans.start - 1] & words.of[spans.start - 2]
    found[found] = titles.of(spans.start[found] - 1, spans.end[found]).surely != 0
    return found


def _has_title_of_its_own(words: Words, spans: Mentions) -> np.ndarray:
    """As in "Morgan Stanley Chief Executive", but not in "names Jane Doe chief executive"."""
    appointed = words.cue[spans.start - 1] & ~words.titled[spans.start]
    return (words.title & words.inner)[spans.end] & ~appointed


def _reads_as_full_name(words: Words, titles: Titles, spans: Mentions) -> np.ndarray:
    start, end, flags = spans.start, spans.end, words.tokens.flags
    given = words.given[start] | words.initial[start]
    placed = (words.the | words.among("in", "at", "near", "a", "(", "via"))[start - 1]
    modified = (words.capital & ~words.function & ~words.qualifier & ~words.title & ~words.cue)[start - 1]
    modified &= ~words.no_name_at_start[start - 1]
    modified |= words.portfolio[start - 1] & words.distinctive[start - 2]  # "Borex State Mud Hens"
    modifies = flags[end] & (lx.HEAD | lx.LOWER | lx.TITLE) == lx.HEAD | lx.LOWER  # "the Ennahda Nour party"
    told = titles.of(start, end)
    doubtful = (placed | modified | modifies) & words.inner[start]
    doubtful |= (told.loosely != 0) & ~words.cue[end] & ~_is_appointed(words, start, end)
    doubtful |= words.headline[start] & ~words.cue[end] & ~words.comma[end]
    doubtful |= _in_a_complement(words, start)
    # "Walt Disney's chief executive", "chairman of Eli Lilly"
    owns = (told.surely != 0) & (words.possessive[end] | words.of[start - 1])
    return (given | ~doubtful) & ~owns & (titles.introduced(start, end) == UNTYPED)


def _is_appointed(words: Words, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """As in "names Ada Quill interim CEO". In "hires Acme Tools CEO Ada Quill", a name follows."""
    found = words.cue[start - 1]
    following = end[found]
    for _ in range(_LONGEST_TITLE):
        following += words.tokens.has(lx.TITLE | lx.QUALIFIER, at=following) & words.inner[following]
    found[found] = ~words.capital[following] | words.function[following] | ~words.inner[following]
    return found


def _in_a_complement(words: Words, start: np.ndarray) -> np.ndarray:
    """As "Means Oversight" in "chairman of the Ways and Means Oversight panel"."""
    found = np.zeros(len(start), bool)
    small, link = words.among("and", "of", "for", "on"), start - 1 - words.the[start - 1]
    going = np.flatnonzero(small[link] & (words.telling & ~words.title)[link - 1])
    for distance in range(2, _LONGEST_NAME):
        place = np.maximum(link[going] - distance, 2)
        opens = words.of[place - words.the[place]] & words.title[place - 1 - words.the[place]]
        # Without "the", what follows "and" is likelier a second person.
        found[going] |= opens & (words.the[place] | ~words.conjunction[link[going]])
        going = going[words.telling[place] | small[place]]
    return found


def _name_words(words: Words, listed: Marks) -> Marks:
    has = words.has
    word = words.distinctive & ~listed & (~words.upper | has(lx.HEADLINE | lx.INITIAL | lx.SUFFIX))
    word &= ~words.no_name_in_headline & ~words.no_name_at_start
    word |= _ordinary_words_as_names(words, word) & ~listed
    word |= words.initial & before(word) & words.inner & after(word)  # "John A. Smith"
    particle = has(lx.PARTICLE) & ~listed & (~words.function | after(words.hyphenated))
    particle |= _unlisted_particles(words, word)
    word |= (
        words.distinctive & words.upper & ~listed & words.titled & after(word | particle)
    )  # "Senator JD Vance"
    for _ in range(2):  # "de la Rua", "Abd al-Rahman al-Said"
        led = before(word | particle) | words.titled | after(words.hyphenated)
        word |= particle & after(word & words.inner) & led
        word |= words.hyphenated & before(word) & ~has(lx.PARTICIPLE | lx.TITLE) & ~listed
    return word


def _unlisted_particles(words: Words, word: Marks) -> Marks:
    """Two small letters that are no English word, after a title and a first name: "Bingu wa Mutharika"."""
    places = (before(word & words.titled) & after(word) & ~words.capital & ~words.function).places()
    return words.marked(places[words.matches(places, "^[a-z]{2}$")])


def _ordinary_words_as_names(words: Words, word: Marks) -> Marks:
    """Names that are also titles or common words: "Tom Duke", "Samantha Power", "President May"."""
    has, capital = words.has, words.capital & words.inner
    follows = before(word) & words.inner
    is_last = ~after(capital & ~words.function & ~has(lx.SUFFIX) & ~words.hyphenated)
    namesake = has(lx.NAMESAKE) & capital & ~after(has(lx.NUMBER)) & ~(words.headline & words.function)
    found = namesake & ((follows & is_last) | before(words.given))
    found |= namesake & words.titled & words.title & is_last & ~after(words.of)
    found |= namesake & words.titled & ~words.title & words.function

    found |= namesake & words.titled & after(word & after(words.hyphenated))  # "Chairman Son Kil-ho"

    # "Ali Said Abdella", "Hamad bin Sultan", "Park In-su"
    found |= words.telling & ~words.upper & words.among("said") & (follows | words.titled)
    found |= words.telling & before(words.among(*DESCENT) & ~words.capital) & before(before(word))
    found |= words.telling & words.function & follows & after(words.hyphenated & has(lx.LOWER))

    # A lone first name wants a surname, whatever else that word may be.
    lone = before(word & ~(before(word) & words.inner) & (words.given | words.titled)) | before(
        words.initial & follows
    )
    plain = (
        words.telling & ~words.function & ~words.upper & ~words.legal & ~after(words.of | words.among(":"))
    )
    introduced = before(words.titled & words.given) | ~has(lx.HEAD | lx.THING)
    first_name = before(words.given | words.initial) | ~(words.title | words.qualifier)
    found |= lone & plain & is_last & introduced & first_name
    # "President Islam Karimov", "candidate Marine Le Pen"
    first = (
        words.telling
        & words.titled
        & has(lx.COMMON)
        & ~has(lx.TITLE | lx.QUALIFIER | lx.HEAD | lx.DESCRIPTOR)
    )
    found |= first & after(word & words.inner & ~words.given)
    return found
