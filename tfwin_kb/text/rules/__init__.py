"""The rules by which sentences are read. They stand in the TOML files here; this package compiles them."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tfwin_kb import english
from tfwin_kb.english.vocabulary import BASE, FORMS
from tfwin_kb.text.rules.alphabet import Alphabet, Kind
from tfwin_kb.text.rules.notation import Node, read_form, read_phrases, words_in
from tfwin_kb.text.rules.stage import Matches, Rule, Stage
from tfwin_kb.time.spellings import words_beside_months

__all__ = ["Grammar", "Kind", "Matches", "Rule", "Stage", "all_rules", "grammar", "verb_forms"]

OwnWords = tuple[tuple[str, frozenset[str]], ...]


class Grammar:
    """The rules, with the words that an attribute adds to the classes of `[words]`."""

    def __init__(self, own: OwnWords) -> None:
        classes = _classes() | {name: _classes()[name] | words for name, words in own}
        used = (word for _, rule in all_rules() for side in rule.form for word in words_in(side))
        self.classes = classes
        self.alphabet = Alphabet([*used, *(f"<{name}>" for name in classes)], classes)
        # A sentence without one of these words has nothing for the stages that read offices.
        telling = english.words("title", "does", "undergoes", "succession", "handing", "vote_for")
        telling |= english.words("noun") | classes["own_title"] | classes["own_verb"] | classes["leading"]
        telling |= classes["in_office"] | classes["mandate"]
        self.cues = frozenset(phrase.split()[0] for phrase in telling) - {"in", "at"} | {"office", "power"}
        self._stages: dict[str, Stage] = {}

    def __getitem__(self, stage: str) -> Stage:
        if stage not in self._stages:
            self._stages[stage] = Stage([rule for name, rule in all_rules() if name == stage], self.alphabet)
        return self._stages[stage]


@lru_cache(maxsize=64)
def grammar(own: OwnWords = ()) -> Grammar:
    return Grammar(own)


@lru_cache(maxsize=1 << 12)
def verb_forms(word: str, own: frozenset[str] = frozenset()) -> frozenset[str]:
    """The forms that a word may be of a verb that the rules know, or that is among an attribute's `own`."""
    bases = _verbs().union(phrase.split()[0] for phrase in own)
    return frozenset(
        form
        for base in bases
        if base[0] == word[:1]
        for form, each in zip(FORMS, english.inflected(base), strict=True)
        if each == word
    )


@cache
def _verbs() -> frozenset[str]:
    listed = (each.text.split()[0] for each in english.phrases() if each.form == BASE)
    return frozenset(listed).union(re.findall(r"(\w+)\*", " ".join(_declared()["words"].values())))


@cache
def all_rules() -> list[tuple[str, Rule]]:
    """Each rule with its stage, in the order of the files."""
    phrases = read_phrases(_declared()["phrases"])
    return [*_rules("titles.toml", phrases), *_rules("clauses.toml", phrases)]


def _rules(file: str, phrases: Mapping[str, Node]) -> Iterator[tuple[str, Rule]]:
    for stage, rules in _declared(file).items():
        for name, rule in rules.items():
            try:
                form = read_form(rule["reads"], phrases)
            except ValueError as error:
                raise ValueError(f"{file}, rule {stage}.{name}: {error}") from None
            yield stage, Rule(name, form, rule.get("says", ""), rule["examples"])


@cache
def _classes() -> dict[str, frozenset[str]]:
    return {
        name: frozenset(
            phrase.text
            for entry in " ".join(listed.split()).split(", ")
            for phrase in english.spelled_out(entry)
            if entry
        )
        for name, listed in _declared()["words"].items()
    } | {"in_a_date": words_beside_months()}


@cache
def _declared(file: str = "words.toml") -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(file).read_text("utf-8"))
