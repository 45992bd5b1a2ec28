"""Whom "he", "she", "him" or "her" stands for."""

import numpy as np

from tfwin_kb.text.rules import Kind
from tfwin_kb.text.tenses import Sentence

_SENTENCES_BACK = 2


def antecedent(sentence: Sentence, pronoun: int, likely: int) -> int:
    """The mention, or -1 where that is not clear. `likely` is who did the same in the clause before."""
    passage = sentence.passage
    is_object = sentence.text[pronoun] in ("him", "her")
    earlier = [
        unit for unit in range(1, pronoun) if sentence.is_person(unit) or sentence.kind[unit] == Kind.POST
    ]
    speakers = [unit for unit in earlier if _speaks(sentence, unit, pronoun)]
    if not is_object and (speakers or len(earlier) == 1):
        unit = (speakers or earlier)[-1]
        return int(passage.mention_at[sentence.head[unit]]) if sentence.is_person(unit) else -1
    starts = passage.tokens.sentence_starts
    here = int(starts.searchsorted(sentence.start[0], "right")) - 1
    opening = passage.tokens.text_starts[sentence.document]
    for back in range(_SENTENCES_BACK + 1):
        if here < back or starts[here - back] < opening:
            break
        first, last = passage.mentions.start.searchsorted([starts[here - back], sentence.start[pronoun]])
        people = first + np.flatnonzero(passage.mention_kind[first:last] == Kind.NAME)
        names = passage.names(people).tolist()
        if likely >= 0 and passage.names(np.array([likely]))[0] in names:
            return likely
        if is_object and earlier:  # "X will succeed him" is not about X
            doer = passage.mention_at[sentence.head[earlier[-1]]]
            people = people[people != doer]
            names = passage.names(people).tolist()
        if names:
            return int(people[0]) if len(set(names)) == 1 else -1
    return -1


def _speaks(sentence: Sentence, unit: int, pronoun: int) -> bool:
    """ "X, 54, said on Monday that he"."""
    between = sentence.text[unit + 1 : pronoun]
    other = any(map(sentence.is_person, range(unit + 1, pronoun)))
    oblique = sentence.text[unit - 1] in sentence.classes["preposition"] | sentence.classes["saying"]
    return not other and not oblique and not sentence.classes["saying"].isdisjoint(between)
