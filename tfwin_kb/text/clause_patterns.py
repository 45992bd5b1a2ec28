"""The pattern of a reading that comes from a clause."""

from tfwin_kb.text.clauses import TermClause
from tfwin_kb.text.passage import ENTITY, VALUE, Passage

_INTRODUCING = frozenset({"as", "to", "the", "a", "an", "its", "their", "his", "her", "be", "become", "of"})


def pattern_of(clause: TermClause, part: str, entity: int) -> tuple[str, int, int]:
    """The clause's people, verb and post, with the small words before them but no asides or dates."""
    sentence = clause.sentence
    people = {clause.holder: "holder", clause.comer: "comer", clause.leaver: "leaver"}
    chosen = {
        *people,
        clause.verb,
        clause.post,
        clause.vote,
        *clause.wording,
        *sentence.helpers(clause.verb),
    }
    for unit in (clause.entity, clause.chooser):
        if entity >= 0 and sentence.mention(unit) == entity:
            chosen.add(unit)
    if clause.vote and sentence.text[clause.vote + 1] in sentence.classes["ballot"]:
        chosen.add(clause.vote + 1)
    for unit in (clause.post, clause.entity):
        while unit > 1 and sentence.text[unit - 1] in _INTRODUCING:
            chosen.add(unit := unit - 1)
    kept = sorted(chosen.difference([0], sentence.dates()))
    words, slots = [], {entity: ENTITY} if entity >= 0 else {}
    for unit in kept:
        if unit in people:
            words.append(VALUE if people[unit] == part else f"${_person_type(sentence.passage)}")
        else:
            words += sentence.passage.pattern_words(sentence.start[unit], sentence.end[unit], slots)
    return " ".join(words), sentence.start[kept[0]], sentence.end[kept[-1]]


def _person_type(passage: Passage) -> str:
    return next(each.name.lower() for each in passage.types if each.is_person)
