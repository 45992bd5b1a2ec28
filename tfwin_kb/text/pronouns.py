"""Whom "he", "she", "him" or "her" stands for."""

from bisect import bisect_left, bisect_right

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
    if text[pronoun] in ("him", "her"):
        return _named_before(sentence, pronoun, likely, _doers(sentence, pronoun, earlier, likely))
    speakers = [unit for unit in earlier if _speaks(sentence, unit, pronoun)]
    if speakers or len(earlier) == 1:
        unit = (speakers or earlier)[-1]
        is_subject = text[unit - 1] not in sentence.classes["preposition"] and text[unit + 1] != "'s"
        return sentence.mention(unit) if sentence.is_person(unit) and is_subject else -1
    # In "Since he took office, X has ..." the name is still to come.
    looks_ahead = text[pronoun - 1] in sentence.classes["subordinating"] - {"that"}
    if earlier or looks_ahead or not (pronoun <= _OPENING or sentence.has("saying", pronoun - 3, pronoun)):
        return -1
    return _named_before(sentence, pronoun, likely, [])


def _doers(sentence: Sentence, pronoun: int, earlier: list[int], likely: int) -> list[int]:
    """The mentions that "him" or "her" cannot mean: "X will succeed him" is not about X."""
    people = [unit for unit in earlier if sentence.is_person(unit)]
    joint = sentence.text[pronoun - 2]
    if joint in ("and", ","):  # "X dismisses Y and replaces him" goes on with the sentence's subject
        people = [unit for unit in people[:1] if unit <= _OPENING and not _is_oblique(sentence, unit)]
    elif joint != "to" or likely < 0:  # once someone has left, "X names Y to succeed him" means neither
        people = [unit for unit in people if unit == earlier[-1]]
    elif len(people) > 1:
        name = sentence.passage.person
        people = [unit for unit in people if name(sentence.mention(unit)) != name(likely)]
    return [sentence.mention(unit) for unit in people]


def _is_oblique(sentence: Sentence, unit: int) -> bool:
    return sentence.has("preposition", unit - 1, unit) or sentence.has("saying", unit - 1, unit)


def _named_before(sentence: Sentence, pronoun: int, likely: int, others: list[int]) -> int:
    """The one person, but for the `others`, of the nearest sentence that names any."""
    passage, starts = sentence.passage, sentence.passage.tokens.sentence_starts.data
    here = bisect_right(starts, sentence.start[0]) - 1
    earliest, start = passage.stretch_start(sentence.start[0]), passage.mentions.start.data
    last = bisect_left(start, sentence.start[pronoun])
    for back in range(min(_SENTENCES_BACK, here) + 1):
        if starts[here - back] < earliest:
            break
        first = bisect_left(start, starts[here - back])
        kinds = enumerate(passage.mention_kind[first:last].tolist(), first)
        people = [mention for mention, kind in kinds if kind == Kind.NAME]
        names = {passage.person(each): each for each in reversed(people)}
        for other in others:
            names.pop(passage.person(other), None)
        if likely >= 0 and passage.person(likely) in names:
            return likely
        if names:
            mention, *more = names.values()
            word = passage.words(start[mention] - 1, start[mention])[0]
            return -1 if more or word in sentence.classes["preposition"] else mention
    return -1


def _speaks(sentence: Sentence, unit: int, pronoun: int) -> bool:
    """As X does in "X, 54, said on Monday that he"."""
    other = any(map(sentence.is_person, range(unit + 1, pronoun)))
    return not other and not _is_oblique(sentence, unit) and sentence.has("saying", unit + 1, pronoun)
