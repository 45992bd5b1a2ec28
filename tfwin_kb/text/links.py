"""An attribute's own wordings: its seeds word for word, and its nouns and verbs by the rules for links."""

from dataclasses import replace
from functools import partial

import numpy as np

from tfwin_kb import english, patterns
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.holdings import with_dates
from tfwin_kb.text.passage import ENTITY, VALUE, Passage
from tfwin_kb.text.readings import Edge, Reading, Readings, Whose
from tfwin_kb.text.relations import Relation, Words
from tfwin_kb.text.rules import Grammar, Kind, grammar, verb_forms
from tfwin_kb.text.tenses import Mood, Sentence
from tfwin_kb.text.timing import is_recent, when_of
from tfwin_kb.text.units import Units, units_of

# A mention of the attribute's types takes the group of one of these, which no word of a text can be.
_AS_VALUE, _AS_ENTITY, _AS_EITHER = "$value", "$entity", "$either"
_TYPE_WORDS = (
    ("own_value", frozenset([_AS_VALUE, _AS_EITHER])),
    ("own_entity", frozenset([_AS_ENTITY, _AS_EITHER])),
)
_PARTS = ("team", "desk", "office", "staff", "store", "unit", "division", "arm", "branch", "subsidiary")


def find_links(
    passage: Passage, relation: Relation, taken: np.ndarray
) -> tuple[Readings, list[Edge], Units] | None:
    """The readings that the relation adds. `taken` marks the mentions that have had their titles read."""
    names = [each.name for each in passage.types]
    is_value, is_entity = (
        (passage.mentions.type == names.index(kind)) & ~np.logical_or(*passage.cut_ends)
        for kind in (relation.value, relation.entity)
    )
    is_value &= ~passage.is_first_of_two
    tokens, starts = passage.tokens, passage.mentions.start
    own = relation.nouns | relation.verbs | relation.starts | relation.ends
    seeded = [
        each
        for seed in relation.seeds
        for each in _seeded(passage, relation, *seed, is_value, is_entity, taken)
    ]
    cues = tokens.places_of(*{phrase.split()[0] for phrase in own})
    for present in (is_value, is_entity) if len(cues) else ():
        cues = cues[tokens.in_sentence_with(cues, starts.compress(present))]
    if not len(cues) and not seeded:
        return None
    rules = grammar(relation.link_words + _TYPE_WORDS)
    units = with_dates(
        units_of(passage, rules, np.append(cues, [each.place for each in seeded]).astype(np.intp)), rules
    )
    rows, edges = _linked(_typed(units, rules, is_value, is_entity), rules, relation)
    found = {frozenset([row.value, row.entity]): number for number, row in enumerate(rows)}
    for row in seeded:
        # The seed says which way round the pair is, and the rule when.
        if (number := found.setdefault(frozenset([row.value, row.entity]), len(rows))) < len(rows):
            rows[number] = row._replace(context=rows[number].context)
        else:
            rows.append(row)
    readings = Readings.of(rows)
    # In "former Acme parent Borex", it is the link that is former.
    of_bodies = passage.has_kind(readings.start, Kind.BODY) & (
        passage.mention_kind[readings.value] == Kind.BODY
    )
    readings.context[of_bodies & tokens.among("former", "onetime", at=readings.start - 1)] = "past"
    return readings, edges, units


def _typed(units: Units, rules: Grammar, is_value: np.ndarray, is_entity: np.ndarray) -> Units:
    named = np.flatnonzero((units.kind >= Kind.NAME) & (units.kind <= Kind.PLACE))
    mention = units.mention(named)
    groups = np.array([0, *map(rules.alphabet.group.__getitem__, (_AS_VALUE, _AS_ENTITY, _AS_EITHER))])
    symbol = units.symbol.copy()
    symbol[named] = groups[is_value[mention] + 2 * is_entity[mention]] * len(Kind) + units.kind[named]
    return replace(units, symbol=symbol)


def _linked(units: Units, rules: Grammar, relation: Relation) -> tuple[list[Reading], list[Edge]]:
    stage, passage = rules["links"], units.passage
    found = stage.match(units.symbol)
    rows: list[Reading] = []
    edges = []
    for number, says in enumerate(stage.says(found)):
        anchor, pair = found.anchor[number], [found.parts[name][number] for name in ("subject", "object")]
        if says == "mutual" and not relation.symmetric:
            continue
        first, last = units.breaks[units.breaks.searchsorted(anchor) - 1 :][:2].tolist()
        document = int(passage.document[units.mention(pair[0])])
        sentence = Sentence(units, rules, first, last, document)
        word, verb, context = sentence.text[anchor - first], int(anchor - first), ""
        if relation.symmetric and word not in relation.nouns:
            pair.sort(reverse=True)  # the first to be named is the entity, as in a seed
        value, entity = units.mention(np.array(pair)).tolist()
        ends = sorted(int(each - first) for each in (*pair, anchor))
        if word in relation.nouns:
            kept = list(range(int(found.start[number] - first), ends[2] + 1))
        else:
            kept = sorted({*ends, *sentence.helpers(verb), *range(verb, ends[2])})
            forms = verb_forms(word.split()[0], relation.verbs | relation.starts | relation.ends)
            mood = sentence.mood(verb, ends[0], forms)
            event = "takes_office" if word in relation.starts else "leaves" if word in relation.ends else ""
            if {"is", "are", "been"}.intersection(
                sentence.text[ends[0] : verb]
            ) and word in relation.verbs - relation.starts:
                event = ""
            when = when_of(sentence, mood, ends[0], verb, ends[2] + 1) if event else None
            edges += [Edge(len(rows), event, when.date, when.slack)] if when else []
            if mood == Mood.UNREAL or (mood == Mood.PLANNED and event != "leaves"):
                context = "unreal"
            elif mood == Mood.PAST and not is_recent(sentence, when):
                context = "past"
        slots = {value: VALUE, entity: ENTITY}
        pattern = " ".join(
            each
            for unit in kept
            if sentence.kind[unit] != Kind.DATE
            for each in passage.pattern_words(sentence.start[unit], sentence.end[unit], slots)
        )
        role = english.role(word) if word in relation.nouns else ""
        place, span = int(passage.mentions.start[value]), (sentence.start[ends[0]], sentence.end[ends[2]])
        rows.append(
            Reading(
                value, entity, Whose.STATED, role, role, pattern.replace(" ' ", " 's "), context, place, *span
            )
        )
    return rows, edges


def _of_type(passage: Passage, slot: str) -> np.ndarray:
    name = patterns.type_name(slot)
    return np.array([each.name == name for each in passage.types])[passage.mentions.type]


def _seeded(
    passage: Passage,
    relation: Relation,
    seed: str,
    words: Words,
    is_value: np.ndarray,
    is_entity: np.ndarray,
    taken: np.ndarray,
) -> list[Reading]:
    """Where a seed stands word for word, and no title that the rules have read lies within it."""
    tokens, mentions = passage.tokens, passage.mentions
    entity_at, value_at = patterns.positions(" ".join(words), relation.entity, relation.value)
    wanted = {entity_at: is_entity, value_at: is_value}
    opening = min(wanted)
    if not all(patterns.is_mention(word) or tokens.has_word(word) for word in words):
        return []
    is_title = relation.is_titled and not english.words("title").isdisjoint(words)
    if is_title:  # the rules have read this title, or found it to be someone else's
        wanted[value_at] = is_value & ~taken
    first = np.flatnonzero(wanted[opening])
    if not patterns.is_mention(words[opening + 1]):  # few mentions pass this
        first = first[tokens.among(words[opening + 1], at=mentions.end[first])]
    found = {opening: first, max(wanted): first}
    start, end = mentions.start[first] - opening, mentions.start[first] - opening
    alive = start >= 0
    for place, word in enumerate(words):
        if place and place in wanted and words[place - 1] != "the":
            end = end + tokens.among("the", at=end)
        if patterns.is_mention(word):
            here = passage.mention_at[end]
            alive &= (here >= 0) & (wanted[place] if place in wanted else _of_type(passage, word))[here]
            found[place], following = here, mentions.end[here]
        else:
            alive &= tokens.among(word, at=end) & ~passage.in_mention[end]
            following = end + 1
        alive &= ~tokens.opens[end] | (place == 0)
        if not alive.any():
            return []
        start, end = start[alive], following[alive]
        found, alive = {key: each[alive] for key, each in found.items()}, alive[alive]
    role = next(
        iter(
            english.read_title(
                " ".join(w for w in words if w in english.words("title", "title_part", "portfolio"))
            ).roles
        ),
        "",
    )
    if is_title:
        # The rules have read this title with all the words around it.
        beside = partial(tokens.among, *english.words("title", "qualifier", "title_part"), "'s", "of")
        after, before = beside(at=np.stack([end, start - 1]))
        alive &= ~after & ~(before & ~tokens.opens[start])
    else:
        # In "a unit of Acme parent Borex", Acme only says which Borex.
        alive &= ~tokens.among("'s", *relation.nouns, at=end)
        if patterns.is_mention(words[-1]):  # in "a Lima-based Acme analyst", it is not Acme that is in Lima
            describes = tokens.flags[end] & (lx.TITLE | lx.LOWER) == lx.TITLE | lx.LOWER
            describes |= tokens.among(*_PARTS, at=end) | tokens.among("its", at=start - 1)
            alive &= ~describes | (passage.mention_kind[found[max(wanted)]] != Kind.BODY)
        role = next(
            (english.role(noun) for noun in sorted(relation.nouns) if f" {noun} " in f" {' '.join(words)} "),
            "",
        )
    slots = dict(zip(patterns.slots(relation.entity, relation.value), (ENTITY, VALUE), strict=True))
    pattern = " ".join(slots.get(word, word) for word in seed.split(" "))
    rows = zip(
        *(each[alive].tolist() for each in (found[value_at], found[entity_at], start, end)), strict=True
    )
    return [
        Reading(value, entity, Whose.STATED, role, role, pattern, "", int(mentions.start[value]), *span)
        for value, entity, *span in rows
    ]
