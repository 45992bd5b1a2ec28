"""The entity of a title that names none, where its own document tells."""

import numpy as np
import pandas as pd

from tfwin_kb import english
from tfwin_kb.arrays import look_up, spread
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.passage import Passage
from tfwin_kb.text.readings import Readings, Whose

_CLEAR_SHARE = 0.6  # of a document's mentions of a type, for one name to be its topic


def placed(passage: Passage, readings: Readings) -> tuple[Readings, np.ndarray]:
    """The readings with the entities that their documents give, and the type of each entity, known or not."""
    entity, whose = readings.entity.copy(), readings.whose.copy()
    title, titles = pd.factorize(readings.title)
    possible = np.zeros((len(titles), len(passage.types)), bool)
    for number, each in enumerate(titles):
        possible[number, list(passage.types_with(each))] = True
    possible = possible[title]
    is_country, is_body = (
        np.array([getattr(each, trait) for each in passage.types]) for trait in ("is_country", "is_body")
    )
    possible[whose == Whose.COUNTRY] = is_country
    narrowed = possible & is_body
    narrowed[~narrowed.any(axis=1), is_body.argmax()] = True
    possible[whose == Whose.BODY] = narrowed[whose == Whose.BODY]
    # A title that a country can have is first taken for a country's.
    kind = np.where(
        (possible & is_country).any(axis=1) | ~possible.any(axis=1),
        is_country.argmax(),
        possible.argmax(axis=1),
    )
    is_sure = possible.sum(axis=1) == 1

    keys = passage.entity_keys
    document = passage.document[readings.value].astype(np.int64)
    person = pd.factorize(document << 32 | pd.factorize(passage.names(readings.value))[0])[0].astype(np.int64)
    role, roles = pd.factorize(readings.role)
    is_office = np.array([english.is_office(each) for each in roles], bool)[role]
    is_former = np.array([english.read_title(each).has("past", "then") for each in titles], bool)[title]
    is_former |= readings.context == "past"
    known = entity >= 0
    entity_type = np.where(known, passage.mentions.type[entity], kind)
    is_place = ~is_body[entity_type]
    for key, offered, wanted in (
        (person << 32 | role << 1 | is_former, known, True),
        (person << 32 | role, known, is_place & is_sure),
        (
            person << 32 | entity_type,
            known & ~is_former & (is_office | is_place),
            is_sure,
        ),
    ):
        open_rows = np.flatnonzero((entity < 0) & wanted)
        found = _only(key[offered], readings.entity[offered], keys, key[open_rows])
        fits = (found >= 0) & (
            possible[open_rows, passage.mentions.type[found]] | ~possible[open_rows].any(axis=1)
        )
        entity[open_rows[fits]], whose[open_rows[fits]] = found[fits], Whose.GIVEN

    open_rows = np.flatnonzero((entity < 0) & is_sure & (is_office | (whose != Whose.OPEN)))
    for number in np.unique(kind[open_rows]).tolist():
        rows = open_rows[kind[open_rows] == number]
        entity[rows] = _topics(passage, keys, number, readings.start[rows], whose[rows] != Whose.OPEN)
        rows = rows[entity[rows] >= 0]
        whose[rows] = Whose.TOPIC
        if not is_country[number]:
            whose[rows[_is_rivalled(passage, number, entity[rows])]] = Whose.RIVALLED
    kind = np.where(entity >= 0, passage.mentions.type[entity], kind)
    useful = (
        (entity >= 0)
        | is_office
        | np.array([english.kind_of_role(each) in ("", "description") for each in roles], bool)[role]
    )
    return readings._replace(entity=entity, whose=whose), np.where(useful, kind, -1)


def _only(keys: np.ndarray, mentions: np.ndarray, identity: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The mention under each wanted key, or -1 where there is none or they name different entities."""
    distinct, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
    chosen = mentions[firsts]
    chosen[group[identity[mentions] != identity[chosen][group]]] = -1
    return look_up(distinct, chosen, wanted)


def _candidates(passage: Passage, kind: int) -> np.ndarray:
    """The mentions of a type that their documents may be about."""
    tokens, typed = passage.tokens, np.flatnonzero(passage.mentions.type == kind)
    start = passage.mentions.start[typed]
    sources = tokens.among("(", "told", at=start - 1)  # "(Reuters)", "told Reuters"
    return typed[~sources & (tokens.flags[start] & lx.DATELINE == 0)]


def _is_rivalled(passage: Passage, kind: int, topics: np.ndarray) -> np.ndarray:
    """Whether each topic's article opens with another name of its type, or has others nearly as often."""
    typed, keys, document = _candidates(passage, kind), passage.entity_keys, passage.document[topics]
    first, end = (np.searchsorted(passage.document[typed], document, side) for side in ("left", "right"))
    topic = np.repeat(np.arange(len(topics)), end - first)
    own = np.bincount(topic, keys[typed[spread(first, end)]] == keys[topics[topic]], len(topics))
    is_plain = (keys[typed[first]] == keys[topics]) & (own > _CLEAR_SHARE * (end - first))
    return ~is_plain & ~passage.is_brief[document]


def _topics(
    passage: Passage, keys: np.ndarray, kind: int, places: np.ndarray, points_back: np.ndarray
) -> np.ndarray:
    """The mention of a type that the text is clearly about at each place, or -1.

    It is the one last named, if the document opens with it or names it most.
    `points_back` marks phrases such as "its president".
    """
    tokens, mentions = passage.tokens, passage.mentions
    typed = _candidates(passage, kind)
    if not len(typed):
        return np.full(len(places), -1)
    document, wanted = passage.document[typed].astype(np.int64), tokens.text_of(places)
    _, first, group, counts = np.unique(
        document << 32 | keys[typed], return_index=True, return_inverse=True, return_counts=True
    )
    share = counts[group] / np.bincount(document)[document]
    opens = first[group] == np.searchsorted(document, document)
    latest = np.searchsorted(mentions.start[typed], places) - 1
    named_before = (latest >= 0) & (document[latest] == wanted)
    same_sentence = mentions.start[typed[latest]] >= tokens.sentence_around(places)[0]
    is_clear = (
        (opens[latest] & (share[latest] > 1 / 4))
        | (share[latest] > _CLEAR_SHARE)
        | (points_back & same_sentence)
    )
    # In "Acme, which competes with Borex, said that its president", Borex only closes an aside.
    is_clear &= ~(
        points_back
        & same_sentence
        & ~opens[latest]
        & tokens.among(",", at=mentions.end[typed[latest]])
        & tokens.among("said", "says", "has", "is", at=np.minimum(mentions.end[typed[latest]] + 1, places))
    )
    found = np.where(named_before & is_clear, typed[first[group[latest]]], -1)
    # What is named only after the title, as the other party, is not the title's: "cancels a trip to Niger".
    link = mentions.start[typed] - 1
    link -= 2 * (tokens.among(",", at=link) & tokens.has(lx.CAPITAL, at=link - 1))  # "to Niamey, Niger"
    is_other_party = tokens.among("to", "with", "against", "for", "from", at=link)
    dominant = np.flatnonzero((share > _CLEAR_SHARE) & (opens | (share == 1)) & ~is_other_party)
    texts, firsts = np.unique(document[dominant], return_index=True)
    found = np.where(found >= 0, found, look_up(texts, typed[dominant[firsts]], wanted))
    if not passage.types[kind].is_body:
        return found
    # A report often turns to another company, and may have done so in a sentence that was left out.
    since = np.where(named_before, mentions.start[typed[latest]], tokens.text_starts[wanted])
    gaps = np.searchsorted(tokens.gaps, [since, places], "right")
    return np.where(gaps[0] == gaps[1], found, -1)
