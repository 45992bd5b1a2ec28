"""Whom "he", "she", "him" or "her" stands for."""

import numpy as np

from tfwin_kb.text.rules import Kind
from tfwin_kb.text.tenses import Sentence

_SENTENCES_BACK = 2
_OPENING = 4  # units within which the pronoun of a sentence's own subject stands


def antecedent(sentence: Sentence, pronoun: int, likely: int) -> int:
    """The mention, or -1 where that is not clear. `likely` is who did the same in the clause before."""
    text = sentence.text
    earlier = [
        unit for unit in range(1, pronoun) if sentence.is_person(unit) or sentence.kind[unit] == Kind.POST
    ]
    if text[pronoun] in ("him", "her"):  # "X will succeed him" is not about X
        doer = sentence.mention(earlier[-1]) if earlier and sentence.is_person(earlier[-1]) else -1
        return _named_before(sentence, pronoun, likely, doer)
    speakers = [unit for unit in earlier if _speaks(sentence, unit, pronoun)]
    if speakers or len(earlier) == 1:
        unit = (speakers or earlier)[-1]
        is_subject = text[unit - 1] not in sentence.classes["preposition"] and text[unit + 1] != "'s"
        return sentence.mention(unit) if sentence.is_person(unit) and is_subject else -1
    # In "Since he took office, X has ..." the name is still to come.
    looks_ahead = text[pronoun - 1] in sentence.classes["subordinating"] - {"that"}
    if earlier or looks_ahead or not (pronoun <= _OPENING or sentence.has("saying", pronoun - 3, pronoun)):
        return -1
    return _named_before(sentence, pronoun, likely, -1)


def _named_before(sentence: Sentence, pronoun: int, likely: int, other: int) -> int:
    """The one person, but for the `other`, of the nearest sentence that names any."""
    passage, starts = sentence.passage, sentence.passage.tokens.sentence_starts
    here = int(starts.searchsorted(sentence.start[0], "right")) - 1
    for back in range(min(_SENTENCES_BACK, here) + 1):
        if starts[here - back] < passage.stretch_start(sentence.start[0]):
            break
        first, last = passage.mentions.start.searchsorted([starts[here - back], sentence.start[pronoun]])
        people = (first + np.flatnonzero(passage.mention_kind[first:last] == Kind.NAME)).tolist()
        names = {passage.person(each): each for each in reversed(people)}
        names.pop(passage.person(other) if other >= 0 else "", None)
        if likely >= 0 and passage.person(likely) in names:
            return likely
        if names:
            (mention, *others), start = names.values(), passage.mentions.start
            word = passage.words(start[mention] - 1, start[mention])[0]
            return -1 if others or word in sentence.classes["preposition"] else mention
    return -1


def _speaks(sentence: Sentence, unit: int, pronoun: int) -> bool:
    """As X does in "X, 54, said on Monday that he"."""
    other = any(map(sentence.is_person, range(unit + 1, pronoun)))
    oblique = sentence.has("preposition", unit - 1, unit) or sentence.has("saying", unit - 1, unit)
    return not other and not oblique and sentence.has("saying", unit + 1, pronoun)
