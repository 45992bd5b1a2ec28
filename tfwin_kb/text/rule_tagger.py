"""The default tagger: names found by their capitals, their words and the titles around them.

The rules are in `tagging`. This module says in which order they run, and which wins where two overlap.
"""

import numpy as np

from tfwin_kb.text.gazetteer import Gazetteer
from tfwin_kb.text.mentions import PEOPLE, UNTYPED, Mentions
from tfwin_kb.text.tagging import listed, people
from tfwin_kb.text.tagging.bodies import Bodies
from tfwin_kb.text.tagging.echoes import echoes
from tfwin_kb.text.tagging.titles import Titles, TypeTitles
from tfwin_kb.text.tagging.words import Words
from tfwin_kb.text.tokens import Tokens


class RuleTagger:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._titles = TypeTitles(gazetteer.kinds)

    def __call__(self, tokens: Tokens, known: Mentions) -> Mentions:
        gazetteer, words = self._gazetteer, Words(tokens)
        titles = Titles(words, self._titles)
        unlisted = people.within_a_name(words, known, gazetteer.is_town[known.spelling])
        unlisted |= listed.are_other_words(words, known)
        known = known.where(gazetteer.is_own[known.spelling] | ~unlisted)
        known = listed.typed(words, titles, known, gazetteer)

        names = people.find(words, titles, known)
        bodies = Bodies(words, titles, gazetteer, known, _typed(names))
        sure = _typed(bodies.typed())
        companies = sure.where(gazetteer.is_body[sure.type])
        # "Morgan Widgets" reads as a person, until its text has "Morgan Widgets Inc".
        untitled = np.flatnonzero((names.type == PEOPLE) & ~words.titled[names.start])
        echo = echoes(words, companies, names.where(untitled))
        names.type[untitled] = np.where(echo == UNTYPED, PEOPLE, echo)

        in_order = [
            known.where(gazetteer.is_own[known.spelling]),
            _typed(names),
            listed.with_countries(words, known, gazetteer),
            sure,
            _typed(bodies.echoing(companies)),
            _typed(bodies.loosely_typed()),
            known.where(~listed.are_tied(words, known)),
            names.where(names.type == UNTYPED),  # these may be surnames
        ]
        return listed.with_tags(words, Mentions.merged(in_order, len(words)), gazetteer)


def _typed(mentions: Mentions) -> Mentions:
    return mentions.where(mentions.type != UNTYPED)
