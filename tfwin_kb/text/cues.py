"""The words that make a sentence worth reading, as expressions that Arrow runs over the bytes of a text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, groupby
from typing import NamedTuple, Self

from tfwin_kb import english, patterns
from tfwin_kb.english.events import EVENTS
from tfwin_kb.english.vocabulary import PARTICIPLE
from tfwin_kb.text.relations import Relation, Words
from tfwin_kb.text.rules import grammar

ACCENTED = r"[\xc3-\xdf][\x80-\xbf]"  # a letter of two bytes


class Cues(NamedTuple):
    """An expression is empty if there is no such word."""

    titles: str  # those that are sought, and the other words of their attributes
    other_titles: str  # of the offices that are not sought
    links: str  # the words of the attributes that are no titles
    handovers: str
    any_word: str  # fits wherever `titles` or `handovers` does, and is much sooner tried than the two

    @classmethod
    def of(cls, relations: Sequence[Relation], every_office: bool) -> Self:
        offices = english.words("office", "office_role")
        titled = [each for each in relations if each.is_titled]
        roles = {role for each in titled for role in each.roles} | (offices if every_office else set())
        titles = _titles(roles)
        own = {cue for each in titled for cue in _own_words(each) if titles.isdisjoint([cue, *_parts(cue)])}
        links = {cue for each in relations if not each.is_titled for cue in _own_words(each)}
        sought = "|".join(filter(None, [_any_of(titles), _any_of_own(own), _victories(roles)]))
        any_word = "|".join(
            filter(None, [_any_of(titles | _votes(roles) | _handover_words()), _any_of_own(own)])
        )
        return cls(sought, _any_of(_titles(offices) - titles), _any_of_own(links), _handovers(), any_word)


def _titles(roles: Iterable[str]) -> set[str]:
    """An office's last word is enough: "minister" also finds a "minister of trade and finance"."""
    heads = {role: english.head_of(role) for role in roles}
    sought = {*heads, *filter(english.is_office, heads.values())}
    return {wording for role in sought for wording in english.wordings(role)}


def _own_words(relation: Relation) -> Iterator[str]:
    yield from relation.titles | relation.nouns | relation.verbs | relation.starts | relation.ends
    yield from (_longest_run(words) for _, words in relation.seeds)


def _longest_run(seed: Words) -> str:
    runs = groupby(seed, lambda word: word[0].isalnum() and not patterns.is_mention(word))
    return max((" ".join(run) for is_plain, run in runs if is_plain), key=len, default="")


def _votes(roles: set[str]) -> set[str]:
    return {word for word, title in english.spellings("vote_for").items() if english.role(title) in roles}


def _victories(roles: set[str]) -> str:
    """ "X wins the mayoral election" has no title."""
    votes = _votes(roles)
    return rf"{_any_of(english.words('winning'))}(?s:.*){_any_of(votes)}" if votes else ""


@cache
def _handovers() -> str:
    """The clauses that need no title. Most of their verbs have other uses, so the words beside them count."""
    classes = grammar().classes
    participles = (each.text for each in english.phrases("undergoes") if each.form == PARTICIPLE)
    nouns = _any_of(english.words("noun"))
    return "|".join(
        [
            _any_of(_sure_verbs()),  # "X resigns"
            rf"(?:{_any_of(classes['being'])}|,|\band)\s+(?:\w+ly\s+)?{_any_of(participles)}",  # "is fired"
            rf"{_any_of(english.words('undergoes'))}\s+(?:[A-Z]|him\b|her\b)",  # "fired X"
            rf"(?:'|’)s?\s+{nouns}|{nouns}\s+of\s+[A-Z]",
            rf"{_any_of(classes['mandate'])}\s[\w\s]*{_any_of(english.words('expiring'))}",
            rf"{_any_of(classes['in_office'] | classes['leading'])}\s+(?:\w+\s+){{0,2}}(?:since|until)\b",
        ]
    )


def _handover_words() -> frozenset[str]:
    """Each of those clauses has one of these."""
    return _sure_verbs() | english.words("undergoes", "noun", "expiring") | {"since", "until"}


def _sure_verbs() -> frozenset[str]:
    needing_more = ("undergoes", "noun", "becoming", "arriving", "announcing", "winning", "expiring")
    return english.words(*EVENTS, "handing") - english.words(*needing_more)


def _any_of(phrases: Iterable[str]) -> str:
    needed = _needed(phrases)
    return rf"(?i:\b{_choice(needed, re.escape)}\b)" if needed else ""


def _any_of_own(phrases: Iterable[str]) -> str:
    """An attribute's words are listed without their accents, so any letter may have one in the text."""

    def spelled(word: str) -> str:
        return "".join(f"(?:{re.escape(letter)}|{ACCENTED})" for letter in word)

    needed = _needed(phrases)
    return rf"(?i:(?:^|\W){_choice(needed, spelled)}(?:\W|$))" if needed else ""


def _needed(phrases: Iterable[str]) -> list[list[str]]:
    """The phrases that hold no other. Arrow builds its automaton for each batch, so each word costs time."""
    listed = set(phrases)
    return [each.split() for each in sorted(listed) if listed.isdisjoint(_parts(each))]


def _parts(phrase: str) -> Iterator[str]:
    words = phrase.split()
    spans = combinations(range(len(words) + 1), 2)
    return (" ".join(words[start:end]) for start, end in spans if end - start < len(words))


def _choice(phrases: list[list[str]], spelled: Callable[[str], str]) -> str:
    """The sorted phrases, with one branch for first words that go on alike. An empty one always fits."""
    branches: dict[str, list[str]] = defaultdict(list)
    for first, same in groupby(phrases, lambda words: words[:1]):
        rest = [words[1:] for words in same if words[1:]]
        branches[rf"\W+{_choice(rest, spelled)}" if rest else ""].append("".join(map(spelled, first)))
    return "(?:" + "|".join(f"(?:{'|'.join(words)}){rest}" for rest, words in branches.items()) + ")"
