"""The default tagger: names found by their capitals, their words and the titles around them.

The rules are in `tagging`. This module says in which order they run, and which wins where two overlap.
"""

import numpy as np

from tfwin_kb.text.gazetteer import Gazetteer
from tfwin_kb.text.mentions import PEOPLE, UNTYPED, Mentions
from tfwin_kb.text.tagging import listed, people
from tfwin_kb.text.tagging.bodies import Bodies, echoes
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

        names = people.find(words, titles, known.cover(len(words)))
        bodies = Bodies(words, titles, gazetteer, known, names.where(names.type != UNTYPED))
        stretches = bodies.typed()
        sure = stretches.where(stretches.type != UNTYPED)
        # A name without a title may be short for a body that the text names in full.
        surnames = words.marked(names.end[(names.type == PEOPLE) & words.given[names.start]] - 1)
        is_surname = (names.end - names.start == 1) & tokens.used_in_text(surnames, names.start)
        echo = echoes(words, sure.where(gazetteer.is_body[sure.type]), Mentions.stacked([names, stretches]))
        of_names, of_stretches = np.split(echo, [len(names.start)])
        retyped = (of_names != UNTYPED) & (names.type == PEOPLE) & ~words.titled[names.start]
        names.type[retyped] = of_names[retyped]
        of_stretches[
            stretches.any_of(words.marked(names.start[is_surname])) & (stretches.end - stretches.start == 1)
        ] = UNTYPED

        in_order = [
            known.where(gazetteer.is_own[known.spelling]),
            names.where(names.type != UNTYPED),
            listed.with_countries(words, known, gazetteer),
            sure,
            _typed(stretches._replace(type=of_stretches)),
            _typed(bodies.loosely_typed()),
            known.where(~listed.are_tied(words, known)),
            names.where(names.type == UNTYPED),
        ]
        return listed.with_tags(words, Mentions.merged(in_order, len(words)), gazetteer)


def _typed(mentions: Mentions) -> Mentions:
    return mentions.where(mentions.type != UNTYPED)
