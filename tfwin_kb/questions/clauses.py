"""A question's tokens as a main clause, with the clauses that place it in time.

The rules are regular expressions over the tokens' kinds. They bring the many ways of saying one thing
("X's successor", "who did X come before", "X was followed by whom") to one order: subject, link, anchor.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cache

from tfwin_kb.errors import QuestionError
from tfwin_kb.questions import lexicon
from tfwin_kb.questions.tokens import Token

_DEEPEST = 3
_KINDS = [*lexicon.kinds(), "name", "period", "number", "ordinal", "role", "type", "comma"]
_CLASSES = {
    "ASKING": "who whose what where when how_long how_many how_often",
    "AUXILIARY": "be be_now do do_now have",
    "SEQUENCE": "succeed precede successor predecessor after before",
    "OVERLAP": "during under alongside same_year",
    "VERB": "hold start end come",
    "NOUN": "role type anyone everyone term tenure office it",
    "SMALL": "of to by from with preposition",
}
_FORWARDS = ("succeed", "successor", "after")


@dataclass
class Clause:
    tokens: list[Token]
    links: list["Link"] = field(default_factory=list)

    def find(self, pattern: str) -> list[list[Token]] | None:
        """The tokens before the first match, those of each group, and those after."""
        return _find(pattern, self.tokens)

    def all(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]


@dataclass
class Link:
    kind: str  # before, after, or a kind of overlap
    anchor: Clause
    is_direct: bool = False  # "succeeded", "just before": nobody came between
    is_verb: bool = False
    is_open: bool = False  # "since X", "X's successors": not only the nearest
    dates: list[Token] = field(default_factory=list)  # those of the handover


def structure(tokens: list[Token]) -> tuple[Clause, list[Token]]:
    """The main clause, and the tokens of a closing "..., and when?"."""
    for token in tokens:
        if token.kind == "refused":
            raise QuestionError(f'"{token.text}" asks for something that terms and their dates do not tell')
    tokens = [replace(t, kind="type") if t.kind.isupper() else t for t in tokens if t.kind != "filler"]
    tokens = _rewritten(r"^(comma+)|(comma+)$", tokens)
    tokens = (
        _rewritten(r"(during) comma* $", tokens) if tokens and tokens[-1].text == "at the time" else tokens
    )
    tokens = _retagged(r"(whether) (?=before|after)", tokens, "directly")
    tokens = _retagged(r"(come to)", tokens, "start")
    tokens, closing = _without_closing(_conjunctions(tokens))
    tokens = _unfronted(_rewritten(r"(?:NOUN) comma? (who|whose) (?=.)", tokens))
    tokens = _rewritten(
        r"(?:ASKING|list) .*? (?:type|role) SMALL? (what) (?=name|pronoun|AUXILIARY|VERB)", tokens
    )
    tokens = _rewritten("(comma)", tokens)
    return _clause(_handovers(tokens), 0), closing


def _conjunctions(tokens: list[Token]) -> list[Token]:
    """Tell the "when" that joins two clauses from the one that asks."""
    asks = [n for n, token in enumerate(tokens) if token.kind in _CLASSES["ASKING"].split()]
    for place in asks:
        before, after = tokens[:place], tokens[place + 1 :]
        if tokens[place].text != "when" or not _find(
            "^(?:name|role|pronoun|it|first|last|ordinal|type)", after
        ):
            continue
        is_fronted = not before and _find("ASKING | comma (?:AUXILIARY)", after)
        is_embedded = _find("name|role|ASKING", before) and not _find("(?:from|until|since|to|and) $", before)
        if is_fronted or is_embedded:
            tokens = [*before, replace(tokens[place], kind="during"), *after]
    return tokens


def _without_closing(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    found = _find(
        r"((?:and|comma)+ (?:SMALL|until|since|between)* (?:when|how_long|who (?=AUXILIARY pronoun))"
        r" (?:AUXILIARY|SMALL|VERB|pronoun|it|term|tenure|when|how_long|until|and|comma|last|all)*) $",
        tokens,
    )
    return (found[0], found[1]) if found and _find("name|role", found[0]) else (tokens, [])


def _unfronted(tokens: list[Token]) -> list[Token]:
    """Move "While X was president, ..." to the end."""
    found = _find(
        r"^(directly? (?:OVERLAP|after|before) (?!ASKING) .+?) (?=(?:SMALL)? (?:ASKING|list) | comma (?:AUXILIARY))",
        tokens,
    )
    return found[2] + found[1] if found else tokens


def _handovers(tokens: list[Token]) -> list[Token]:
    """ "Took over as president from X" says "succeeded X as president"."""
    found = _find(
        r"(start) ((?:SMALL|role|name|office|possessive|period)*? role (?:SMALL|name|period)*?) (from) (?=name)",
        tokens,
    )
    if found and "over" in found[1][0].text:
        return [*found[0], *found[2], Token("succeed", "took over from"), *found[4]]
    return tokens


def _clause(tokens: list[Token], depth: int) -> Clause:
    if depth > _DEEPEST:
        raise QuestionError("the question nests too many clauses")
    if found := _find(r"between (name) and (name)", tokens):
        links = [
            Link(kind, Clause(name), is_open=True)
            for kind, name in (("after", found[1]), ("before", found[2]))
        ]
        return Clause(found[0] + found[3], links)
    if found := _find(r"(name) and (name) (.*?) (together|during) ((?:SMALL|hold|role|name|all)*) $", tokens):
        anchor = Clause(found[2] + [token for token in found[3] if token.kind == "role"])
        kind = "alongside" if found[4][0].text == "together" else "during"
        return Clause(found[0] + found[1] + found[3] + found[5], [Link(kind, anchor)])
    tokens = _possessives(tokens)
    found = _find(r"(SEQUENCE | OVERLAP | (?:since|until) (?=name|role|pronoun))", tokens)
    if not found:
        return Clause(tokens)
    subject, (word,), anchor = found
    if word.kind in _CLASSES["OVERLAP"].split():
        if word.text == "during" and _find("^ASKING", anchor):  # "during which years"
            return _clause(subject + anchor, depth)
        subject, anchor = _returned(subject, anchor, word)
        return Clause(subject, [Link(word.kind, _clause(anchor, depth + 1))])
    return _sequence(subject, word, anchor, depth)


def _possessives(tokens: list[Token]) -> list[Token]:
    """ "X's successor" says "the successor of X"."""
    found = _find(
        r"((?:(?:name possessive?)? role)? name) ((?:possessive directly? (?:successor|predecessor))+) (.*)",
        tokens,
    )
    if not found or _find("SEQUENCE|OVERLAP", found[0]):
        return tokens
    nouns = [token for token in reversed(found[2]) if token.kind != "possessive"]
    before, owner = found[0], found[1]
    if len(owner) > 2 and _find("^(?:AUXILIARY) $", before) and not _find("name", found[3][2:]):
        before, owner = before + owner[:1], owner[1:]  # "Was X President Y's successor?"
    return [*before, *found[3], Token("anyone"), *(t for t in nouns if t.kind != "directly"), *owner]


def _sequence(subject: list[Token], word: Token, anchor: list[Token], depth: int) -> Clause:
    is_forwards = word.kind in (*_FORWARDS, "since")
    is_verb = word.kind in ("succeed", "precede")
    is_noun = word.kind in ("successor", "predecessor")
    if is_verb and (agent := _find(r"^((?:(?!name).|(?:of|preposition) name)*?) by (.*)", anchor)):
        is_forwards, anchor = not is_forwards, agent[2] + agent[1]
    elif (is_verb and _find(r"^by", subject)) or (is_noun and _find("whose", subject)):
        is_forwards = not is_forwards
    elif is_verb and word.text.endswith("ed") and _find(r"when be (?:role|SMALL|name)+ $", subject):
        is_forwards = not is_forwards  # "When was X replaced?"
    has_object = _find(r"^(?:of|to|AUXILIARY)? (?!ASKING|SMALL|period) .", anchor) and not _find(
        "ASKING", anchor
    )
    if not has_object and not _find(r"^(?:of|preposition) role (?:of name)? name", anchor):
        # "Who did X succeed?": the anchor stands first.
        owner = _find(
            r"((?:name? role)? name (?:possessive (?:first|last|ordinal)? (?:term|tenure|role))?) (?=(?:(?!name).)*$)",
            subject[: _end_of_owner(subject)],
        )
        if not owner:
            raise QuestionError(f'"{word.text}" needs someone to go with it')
        rest = owner[2] + subject[_end_of_owner(subject) :]
        subject, anchor, is_forwards = owner[0] + rest + anchor, owner[1], not is_forwards
    else:
        subject, anchor = _returned(subject, _rewritten(r"^(of|to|AUXILIARY)", anchor), word)
    is_direct = (
        is_verb or (is_noun and not word.entry.is_plural) or bool(_find("directly|next|previous", subject))
    )
    link = Link("after" if is_forwards else "before", _clause(anchor, depth + 1), is_direct, is_verb)
    link.is_open = word.kind == "since" or (is_noun and word.entry.is_plural)
    return Clause(_rewritten("(directly|next|previous|by)", subject), [link])


def _end_of_owner(tokens: list[Token]) -> int:
    """Where a subject ends, without "as president of X" after it."""
    found = _find(r"(?:SMALL) name (?:(?!name).)* $", tokens)
    return len(found[0]) if found and _find("name", found[0]) else len(tokens)


def _returned(subject: list[Token], anchor: list[Token], word: Token) -> tuple[list[Token], list[Token]]:
    """Give the main verb back: in "When did the successor of X leave?" it is not X who leaves."""
    lacks_verb = _find("do|do_now", subject) and not _find("(?:do|do_now) .* (?:VERB)", subject)
    lacks_verb = lacks_verb and not any("verb" in token.entry.forms for token in subject)
    if word.kind in ("successor", "predecessor") or (lacks_verb and word.kind not in ("succeed", "precede")):
        found = _find(r"name .*? ((?:VERB|have) (?:(?!SEQUENCE|OVERLAP|VERB name).)*) $", anchor)
        if found and not _find("AUXILIARY", anchor[: -len(found[1])]):
            return subject + found[1], anchor[: -len(found[1])]
    return subject, anchor


def _rewritten(pattern: str, tokens: list[Token]) -> list[Token]:
    """The tokens without those that a group of the pattern matches."""
    return _retagged(pattern, tokens, "")


def _retagged(pattern: str, tokens: list[Token], kind: str) -> list[Token]:
    for match in reversed(list(_compiled(pattern).finditer(_spelled(tokens)))):
        start, end = match.span(match.lastindex or 0)
        tokens = tokens[:start] + ([replace(tokens[start], kind=kind)] if kind else []) + tokens[end:]
    return tokens


def _find(pattern: str, tokens: list[Token]) -> list[list[Token]] | None:
    match = _compiled(pattern).search(_spelled(tokens))
    if not match:
        return None
    groups = [tokens[slice(*match.span(number))] for number in range(1, match.re.groups + 1)]
    return [tokens[: match.start()], *groups, tokens[match.end() :]]


def _letter(kind: str) -> str:
    """One character for each kind, so that a place in the text is a place in the tokens."""
    return chr(0x4E00 + _KINDS.index(kind))


def _spelled(tokens: list[Token]) -> str:
    return "".join(_letter(token.kind) for token in tokens)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def letters(word: re.Match[str]) -> str:
        return f"[{''.join(map(_letter, _CLASSES.get(word[0], word[0]).split()))}]"

    return re.compile(re.sub(r"[A-Za-z_]+", letters, pattern).replace(" ", ""))
