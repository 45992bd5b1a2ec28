"""Questions as people type them, brought to the tokens that the grammar expects."""

import re
from dataclasses import replace
from typing import NamedTuple

from tfwin_kb.errors import QuestionError
from tfwin_kb.questions.lexicon import Entry
from tfwin_kb.questions.meaning import Timing
from tfwin_kb.questions.parsing.patterns import find, retagged, without
from tfwin_kb.questions.parsing.tokens import Token
from tfwin_kb.time.dates import Date

# Phrases that stand for two tokens.
_EXPANSIONS = {
    "at_start": ("during", "start"),
    "at_end": ("during", "end"),
    "first_year": ("when", "start"),
    "last_year": ("when", "end"),
    "first_start": ("first", "start"),
    "last_end": ("last", "end"),
}


class _Retag(NamedTuple):
    """The pattern's group becomes a token of another kind, or is dropped if there is none."""

    example: str
    pattern: str
    kind: str
    only: str = ""  # the word that the group must be


# In the order in which they apply.
_RETAGS = (
    _Retag("the president called Fox", "(called) (?=.)", ""),
    _Retag("who led France at the time", "(during) $", "", only="at the time"),
    _Retag("a president named Fox", "NOUN (installed) (?=name)", "", only="named"),
    _Retag("the president's name", "(?:name|role|possessive) (list) $", "", only="name"),
    _Retag(
        "who succeeded Fox after he resigned",
        "succeed (?:role|name)+ (?:SMALL role)? ((?:after|when|during|preposition) pronoun be? end hold?) $",
        "",
    ),
    _Retag("the past three presidents", "(former) (?=number)", "last", only="past"),
    _Retag("state the presidents of Chile", "^(type)", "list", only="state"),
    _Retag("right after Fox", "(whether) (?=before|after)", "directly"),
    _Retag("over ten years", "(preposition) (?=number|anyone)", "more_than", only="over"),
    _Retag("under ten years", "(under) (?=number|anyone)", "less_than"),
    _Retag("when was his term over", "(?:term|tenure|role) (preposition) $", "end", only="over"),
    _Retag(
        "what was the year that Fox left", "^(?:what (?:be|be_now|possessive) | list) (same_year)", "when"
    ),
    _Retag("the year that Fox left", "^(same_year) (?=(?:(?!ASKING|comma).)* $)", "when"),
    _Retag(
        "when was Fox sworn in",
        "(?:be|be_now|hold|start) (?:name|pronoun|role|SMALL|first|last|ordinal|now)* (installed)",
        "start",
    ),
    _Retag("the new president in 2006", "(new) (?=name? role .* period)", "start"),
    _Retag(
        "who is the new president",
        "(?:be_now|possessive|^) (?:name possessive?)? (new) (?=name? role)",
        "now",
    ),
    _Retag("the previous president", "(previous) (?=name? role (?:(?!SEQUENCE|OVERLAP).)* $)", "penultimate"),
)


def tidied(read: list[Token]) -> list[Token]:
    """Drop the fillers, and settle the words whose kind depends on their neighbours."""
    tokens = without("^(comma+) | (comma+)$", _without_fillers(read))
    for step in (_said_once, _titles, _causes, _numbers, _generations, _superior, _decades):
        tokens = step(tokens)
    for rule in _RETAGS:
        tokens = retagged(rule.pattern, tokens, rule.kind, rule.only)
    if find("period", tokens):  # "the current president in 2011" was typed in 2011
        tokens = [each for each in tokens if each.kind != "now" or each.text in ("still", "incumbent")]
    if found := find("(start) (name) place", tokens):  # "took Fox's place"
        tokens = [*found[0], replace(found[1][0], kind="succeed"), *found[2], *found[3]]
    if found := find("(number|anyone) (?:years|when) (after|before|period)", tokens):  # "two years after Fox"
        _, (amount,), (time,), _ = found
        if not time.period or time.period.preposition in ("before", "after"):
            raise QuestionError(f'a time cannot be counted as "{amount.text}" years before or after another')
    return tokens


def _without_fillers(read: list[Token]) -> list[Token]:
    """Also refuse the words that ask for more than terms, and expand the phrases that stand for two."""
    tokens: list[Token] = []
    for token in read:
        # "What was Fox's first year?" asks for a date, and "Who served in Fox's first year?" does not.
        is_misplaced = token.kind in ("first_year", "last_year") and not find(
            "^(?:(?:what|when) (?:be|be_now|possessive) | list)? (?:role? name)? $", tokens
        )
        if token.kind == "refused" or is_misplaced:
            raise QuestionError(f'"{token.text}" asks for something that terms and their dates do not tell')
        is_passive = token.entry.edge or token.kind in ("installed", "ousted", "shot")
        if is_passive and tokens and tokens[-1].text in ("get", "gets", "got", "getting"):
            got = tokens.pop()  # "got divorced" is no start
            tokens += [] if token.entry.edge else [replace(got, kind="be")]
        if token.kind != "filler":
            tokens += [replace(token, kind=kind) for kind in _EXPANSIONS.get(token.kind, [token.kind])]
    return tokens


def _said_once(tokens: list[Token]) -> list[Token]:
    """Drop what is said twice: "the first first president", "the current leader today"."""
    kept: list[Token] = []
    for token in tokens:
        is_echo = kept and token.text == kept[-1].text and token.kind == kept[-1].kind != "name"
        if not (is_echo or (token.kind == "now" and find("now", kept))):
            kept.append(token)
        elif token.text == "still":
            kept = [*without("(now)", kept), token]
    return kept


def _titles(tokens: list[Token]) -> list[Token]:
    """Drop the words that only say what a name is: "Senator Kerry", "the state of Ohio"."""
    kept = []
    for place, token in enumerate(tokens):
        before, after = tokens[:place], tokens[place + 1 :]
        if token.kind == "title":
            if not (after and any(each.item.is_person for each in after[0].candidates)):
                raise QuestionError(f'no attribute of this graph goes with "{token.text}"')
            continue
        if token.kind == "type" and not token.entry.is_plural and not find("(?:what|how_many) $", before):
            named = find("^of? (name)", after) if find("(?:SMALL|^) $", before) else None
            if after and "noun" in after[0].entry.forms:  # "Ohio's first state governor"
                named = find("(name)", tokens)
            elif not named and find("(?:SMALL|role) name $", before):  # "governor of Washington state"
                named = find("(name) $", before)
            if named and (fitting := [c for c in named[1][0].candidates if c.item.types & token.entry.types]):
                kept.append(replace(token, kind="filler", candidates=tuple(fitting)))
                continue
        kept.append(token)
    return without("(filler of?)", [_narrowed(token, kept) for token in kept])


def _narrowed(name: Token, tokens: list[Token]) -> Token:
    """A name, with only the candidates that a dropped word such as "state" allows."""
    allowed = {each for token in tokens if token.kind == "filler" for each in token.candidates}
    fitting = tuple(each for each in name.candidates if each in allowed)
    return replace(name, candidates=fitting) if fitting else name


def _causes(tokens: list[Token]) -> list[Token]:
    """ "Was ousted" and "was shot" are ends, like "died". Who ousted whom, the graph does not tell."""
    tokens = [
        replace(each, kind="ousted", entry=Entry("", event="dies")) if each.kind == "shot" else each
        for each in tokens
    ]
    tokens = retagged(
        "(?:be|be_now|hold) (?:name|pronoun|role|SMALL|first|last|ordinal)* (ousted)", tokens, "end"
    )
    if found := find("(ousted)", tokens):
        raise QuestionError(f'"{found[1][0].text}" is not understood here')
    return tokens


def _generations(tokens: list[Token]) -> list[Token]:
    """Make "senior" or "junior" part of the name before it."""
    while found := find("(name) (senior|junior)", tokens):
        tokens = [*found[0], replace(found[1][0], generation=found[2][0].kind), *found[3]]
    return tokens


def _decades(tokens: list[Token]) -> list[Token]:
    """Read "the 1970s and 80s" as one range. Its preposition is "each", since it names each of them."""
    found = find("(period (?:comma? period)*) comma? and (period)", tokens)
    named = [each for each in found[1] + found[2] if each.period] if found else []
    times = [each.period for each in named if each.period]
    if not (found and times[0].first and times[0].first.year % 10 == 0):
        return tokens
    first = times[0].first
    for place, (token, time) in enumerate(zip(named, times, strict=True)):
        if not (time.preposition == "in" and time.first and time.last == Date(time.first.year + 9)):
            return tokens
        gap = first.year + 10 * place - time.first.year
        if gap if re.search(r"\d{4}", token.text) else gap % 100:  # "the 1880s and 90s" stays in its century
            return tokens
    last = Date(first.year + 10 * len(times) - 1)
    whole = Timing(first, last, "each", f"between {first} and {last}")
    return [*found[0], Token("period", " and ".join(each.text for each in named), period=whole), *found[3]]


def _superior(tokens: list[Token]) -> list[Token]:
    """Read "Which president did X serve under?" as "Which president served alongside X?"."""
    found = find("^(under?) (what role) do (name) hold (under?) $", tokens)
    if not found or len(found[1] + found[4]) != 1:
        return tokens
    return [*found[2], *found[1], *found[4], *found[3]]


def _numbers(tokens: list[Token]) -> list[Token]:
    """Read "the 13 president" and "president number 13" as ordinals."""
    if found := find("(role (?:SMALL name)?)? numbered (number)", tokens):
        ordinal = replace(found[2][0], kind="ordinal")
        tokens = [*found[0], ordinal, *found[1], *found[3]]
    found = find("(?<!first|last|more_than|at_least|less_than|at_most) (number) (name? role)", tokens)
    if found and not found[2][-1].entry.is_plural and "noun" in found[2][-1].entry.forms:
        tokens = [*found[0], replace(found[1][0], kind="ordinal"), *found[2], *found[3]]
    return tokens
