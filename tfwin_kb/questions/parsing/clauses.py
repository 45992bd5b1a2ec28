"""A question's tokens as a main clause, with the clauses that place it in time.

The rules bring the many ways of saying one thing ("X's successor", "who did X come before", "X was followed
by whom") to one order: subject, link, anchor.
"""

from dataclasses import dataclass, field, replace

from tfwin_kb.errors import QuestionError
from tfwin_kb.questions.parsing.patterns import find, is_a, without
from tfwin_kb.questions.parsing.tokens import Token

_DEEPEST = 3


@dataclass
class Clause:
    tokens: list[Token]
    links: list["Link"] = field(default_factory=list)

    def find(self, pattern: str) -> list[list[Token]] | None:
        return find(pattern, self.tokens)

    def all(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def has_form(self, form: str) -> bool:
        return any(form in token.entry.forms for token in self.tokens)


@dataclass
class Link:
    kind: str  # before, after, longer_than, shorter_than, or a kind of overlap
    anchor: Clause
    is_direct: bool = False  # "succeeded", "just before": nobody came between
    is_verb: bool = False
    is_open: bool = False  # "since X", "X's successors": not only the nearest
    dates: list[Token] = field(default_factory=list)  # those of the handover

    @property
    def keeps_attribute(self) -> bool:
        """Whether the anchor is a term of the same attribute, unless it says otherwise."""
        return self.kind not in ("during", "under", "same_year")


def structure(tokens: list[Token]) -> tuple[Clause, Clause]:
    """The main clause, and any closing "..., and when?". The tokens are tidied ones."""
    tokens, closing = without_closing(_conjunctions(tokens))
    tokens = _unfronted(tokens)
    for relative in (
        "(?:NOUN | it name) comma? (who|whose) (?=.)",
        "(?:ASKING|list) .*? (?:type|role) SMALL? (what) (?=name|pronoun|AUXILIARY|VERB)",
        "(comma)",
    ):
        tokens = without(relative, tokens)
    return _clause(_handovers(_in_a_term(tokens)), 0), Clause(closing)


def _conjunctions(tokens: list[Token]) -> list[Token]:
    """Tell the "when" that joins two clauses from the one that asks."""
    for place, token in enumerate(tokens):
        before, after = tokens[:place], tokens[place + 1 :]
        if token.text != "when" or not after or find("^(?:AUXILIARY|SMALL|until|and|comma)", after):
            continue
        is_fronted = not before and find("ASKING | comma AUXILIARY", after)
        if before and before[-1].kind == "when":  # "the date when ..."
            return _conjunctions(before + after)
        if is_fronted or (
            find("name|role|ASKING", before) and not find("(?:from|until|since|to|and) $", before)
        ):
            tokens = [*before, replace(token, kind="during"), *after]
    return tokens


def without_closing(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    found = find(
        "((?:and|comma)+ (?:SMALL|until|since|between)* (?:when | how_long | who (?=AUXILIARY pronoun))"
        " (?:AUXILIARY|SMALL|VERB|pronoun|it|term|tenure|when|how_long|until|and|comma|last|all)*) $",
        tokens,
    )
    return (found[0], found[1]) if found and find("name|role", found[0]) else (tokens, [])


def _unfronted(tokens: list[Token]) -> list[Token]:
    """Move "While X was president, ..." to the end."""
    found = find(
        "^(directly? (?:OVERLAP|after|before) (?!ASKING) .+?) (?=SMALL? (?:ASKING|list) | comma AUXILIARY)",
        tokens,
    )
    return found[2] + found[1] if found else tokens


def _in_a_term(tokens: list[Token]) -> list[Token]:
    """Read "in the Clinton years" as "during" them."""
    found = find(
        "role .*? (preposition) name possessive? (?:first|last|ordinal)? (years|term|tenure|role) $", tokens
    )
    if not found or found[1][0].text != "in" or "noun" in found[2][0].entry.forms:
        return tokens
    return [replace(token, kind="during") if token is found[1][0] else token for token in tokens]


def _handovers(tokens: list[Token]) -> list[Token]:
    """Join "took over ... from X" and "to whom ... handed over" into one verb."""
    for edge, preposition, kind in (("start", "from", "succeed"), ("end", "to", "precede")):
        middle = "((?:SMALL|role|name|office|possessive|period)*?)"
        apart = find(f"({edge}) {middle} {preposition} (?=name|who)", tokens)
        fronted = find(f"^{preposition} (who .*?) ({edge})", tokens)
        if apart and _hands_over(apart[1][0]):
            return [*apart[0], *apart[2], replace(apart[1][0], kind=kind), *apart[3]]
        if fronted and _hands_over(fronted[2][0]):
            return [*fronted[1], replace(fronted[2][0], kind=kind), *fronted[3]]
    return tokens


def _hands_over(verb: Token) -> bool:
    return verb.text.endswith(" over") or verb.text.startswith(("hand", "inherit"))


def _clause(tokens: list[Token], depth: int) -> Clause:
    if depth > _DEEPEST:
        raise QuestionError("the question nests too many clauses")
    if found := find("between (name) and (name)", tokens):
        ends = {"after": found[1], "before": found[2]}
        return Clause(found[0] + found[3], [Link(kind, Clause(ends[kind]), is_open=True) for kind in ends])
    if found := find("(name) and (name) (.*?) (together|during) ((?:SMALL|hold|role|name|all)*) $", tokens):
        anchor = Clause(found[2] + [token for token in found[3] if token.kind == "role"])
        kind = "alongside" if found[4][0].text == "together" else "during"
        return Clause(found[0] + found[1] + found[3] + found[5], [Link(kind, anchor)])
    if found := find("(longer_than|shorter_than) (?=name|role)", tokens):
        return Clause(found[0], [Link(found[1][0].kind, _clause(found[2], depth + 1))])
    tokens = _possessives(tokens)
    found = find("(SEQUENCE | OVERLAP | (?:since|until) (?=name|role|pronoun))", tokens)
    if not found:
        return Clause(tokens)
    subject, (word,), rest = found
    if not is_a(word, "OVERLAP"):
        return _sequence(subject, word, rest, depth)
    if word.text in ("during", "under") and find("^ASKING", rest):  # "during which years"
        return _clause(subject + rest, depth)
    subject, rest = _returned(subject, rest, word)
    return Clause(subject, [Link(word.kind, _clause(rest, depth + 1))])


def _possessives(tokens: list[Token]) -> list[Token]:
    """Read "X's successor" as "the one who is the successor of X"."""
    found = find(
        "((?:(?:name possessive?)? role)? name) ((?:possessive directly? (?:successor|predecessor))+) (.*)",
        tokens,
    )
    if not found or find("SEQUENCE|OVERLAP", found[0]):
        return tokens
    before, named, nouns, rest, _ = found
    if len(named) > 2 and find("^AUXILIARY $", before) and not find("name", rest[2:]):
        before, named = before + named[:1], named[1:]  # "Was X President Y's successor?"
    return [*before, *rest, Token("anyone"), *without("(possessive|directly)", nouns[::-1]), *named]


def _sequence(subject: list[Token], word: Token, anchor: list[Token], depth: int) -> Clause:
    is_verb, is_noun = word.kind in ("succeed", "precede"), word.kind in ("successor", "predecessor")
    is_forwards = word.kind in ("succeed", "successor", "after", "since")
    if is_verb and (agent := find("^((?:(?!name). | (?:of|preposition) name)*?) by (.*)", anchor)):
        is_forwards, anchor = not is_forwards, agent[2] + agent[1]
    elif is_verb:
        is_passive = word.text.endswith("ed") and find("when be (?:role|SMALL|name)+ $", subject)
        is_forwards ^= bool(is_passive or find("^by", subject))
    elif is_noun:
        is_forwards ^= bool(find("whose", subject))
    has_object = find("^(?:of|to|AUXILIARY)? (?!ASKING|SMALL|period) .", anchor)
    names_someone = find("name", without("(of|preposition) name", anchor))
    hands_over_a_thing = is_verb and word.text.startswith("hand") and not names_someone  # "the presidency"
    if hands_over_a_thing or find("ASKING", anchor):
        has_object = None
    if has_object or find("^(?:of|preposition) role (?:of name)? name", anchor):
        subject, anchor = _returned(subject, without("^(of|to|AUXILIARY)", anchor), word)
    else:
        subject, anchor = _swapped(subject, word, anchor)
        is_forwards = not is_forwards
    is_plural = is_noun and word.entry.is_plural
    link = Link(
        "after" if is_forwards else "before",
        _clause(anchor, depth + 1),
        is_direct=is_verb or (is_noun and not is_plural) or bool(find("directly|next|previous", subject)),
        is_verb=is_verb,
        is_open=is_plural or word.kind == "since",
    )
    return Clause(without("(directly|next|previous|by)", subject), [link])


def _swapped(subject: list[Token], word: Token, rest: list[Token]) -> tuple[list[Token], list[Token]]:
    """In "Who did X succeed?" the anchor stands first."""
    place = find("SMALL name (?:(?!name).)* $", subject)
    end = len(place[0]) if place and find("name", place[0]) else len(subject)
    named = find(
        "((?:name? role)? name (?:possessive (?:first|last|ordinal)? (?:term|tenure|role))?)"
        " (?=(?:(?!name).)* $)",
        subject[:end],
    )
    if not named:
        raise QuestionError(f'"{word.text}" needs someone to go with it')
    return named[0] + named[2] + subject[end:] + rest, named[1]


def _returned(subject: list[Token], anchor: list[Token], word: Token) -> tuple[list[Token], list[Token]]:
    """Give the main verb back: in "When did the successor of X leave?" it is not X who leaves."""
    lacks_verb = find("(?:do|do_now) (?:(?!VERB).)* $", subject) and not Clause(subject).has_form("verb")
    if word.kind in ("successor", "predecessor") or (lacks_verb and word.kind not in ("succeed", "precede")):
        found = find("name .*? ((?:VERB|have) (?:(?!SEQUENCE|OVERLAP|VERB name).)*) $", anchor)
        if found and not find("AUXILIARY", anchor[: -len(found[1])]):
            return subject + found[1], anchor[: -len(found[1])]
    return subject, anchor
