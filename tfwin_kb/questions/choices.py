"""Words that choose among terms: first, last, current, longest, most, more than."""

from dataclasses import replace

from tfwin_kb.errors import QuestionError
from tfwin_kb.questions.clauses import Clause
from tfwin_kb.questions.meaning import ENTITY, HELD, TERM, VALUE, Measure, Order, Terms
from tfwin_kb.questions.resolution import sides_of_type
from tfwin_kb.questions.tokens import Token

_KINDS = ("first", "last", "penultimate", "ordinal", "now", "longest", "shortest", "most", "fewest", "number")
_COMPARISONS = {
    "more_than": ">",
    "longer_than": ">",
    "at_least": ">=",
    "less_than": "<",
    "shorter_than": "<",
    "at_most": "<=",
}
_PAIR = (ENTITY, VALUE)


def chooses(clause: Clause) -> bool:
    return bool(clause.all(*_KINDS, *_COMPARISONS) or _single(clause))


def compared_with(terms: Terms, kind: str, other: Terms) -> Measure:
    """ "Longer than X"."""
    return Measure("years", _PAIR, terms, _COMPARISONS[kind], than=other)


def counted_part(tokens: list[Token], terms: Terms) -> str:
    """The part of a term to which the next noun refers, or "" if no noun comes next."""
    for token in tokens:
        if token.kind == "type":
            sides = sides_of_type(token, terms.attributes[0])
            return next((side for side in sides if not terms.named(side)), sides[0])
        if token.kind in ("term", "office") or "tenure" in token.entry.forms:
            return TERM
        if token.kind in ("anyone", "everyone", "to") or "noun" in token.entry.forms:
            return VALUE
        if token.kind not in ("name", "possessive", "all", "former", "other", "of", "hold"):
            break
    return ""


def read_choice(clause: Clause, terms: Terms, wanted: str, edge: str) -> Order | Measure:
    """The one choice that a clause makes. `edge` is that of "the last to leave"."""
    places = [
        n
        for n, token in enumerate(clause.tokens)
        if token.kind in (*_KINDS, *_COMPARISONS) or token in _single(clause)
    ]
    words, rest = [clause.tokens[place] for place in places], clause.tokens[places[-1] + 1 :]
    if places != list(range(places[0], places[-1] + 1)):
        raise QuestionError(f'ask about one of "{words[0].text}" and "{words[-1].text}" at a time')
    part = counted_part(rest, terms)
    number = max(token.number for token in words) or 1
    match ["number" if token.kind == "anyone" else token.kind for token in words]:
        case ["first" | "last" | "now" | "penultimate" | "ordinal" as kind, *more] if more in (
            [],
            ["number"],
            ["last"],
        ):
            is_backwards = kind in ("last", "penultimate") or more == ["last"]
            if more and (more == ["number"]) == (kind in ("first", "last")) or not more:
                kind = "current" if kind == "now" else "last" if is_backwards else "first"
                rank = 2 if words[0].kind == "penultimate" else number
                return _order(
                    clause, terms, wanted, part, Order(kind, "", terms, rank, more == ["number"], edge)
                )
        case ["longest" | "shortest" as kind] | ["ordinal", "longest" | "shortest" as kind]:
            is_single = any(
                token.kind == "term" and "time" not in token.text and "period" not in token.text
                for token in clause.tokens
            )
            is_single |= bool(
                terms.values and terms.entities and wanted != "truth" and len(terms.values) == 1
            )
            rivals = _rivals(
                terms, wanted, part or (ENTITY if clause.all("type") and terms.values else VALUE)
            )
            return Measure(
                "years",
                (TERM,) if is_single else _PAIR,
                rivals,
                "most" if kind == "longest" else "least",
                number,
            )
        case ["most" | "fewest" as kind] | ["ordinal", "most" | "fewest" as kind] if part or clause.all(
            "how_often"
        ):
            per = _per(part, wanted)
            return Measure(
                part, per, _rivals(terms, wanted, per[-1]), "most" if kind == "most" else "least", number
            )
        case [*comparison, "number"] if comparison in ([], *([each] for each in _COMPARISONS)):
            test = _COMPARISONS.get(words[0].kind, "=")
            if rest and rest[0].kind == "years" or rest and rest[0].text == "year":
                return Measure("years", _PAIR, terms, test, number)
            if part == TERM or (part and len(words) == 2):
                return Measure(part, _per(part, wanted), terms, test, number)
    raise QuestionError(f'"{" ".join(token.text for token in words)}" is not understood here')


def _single(clause: Clause) -> list[Token]:
    """The "one" of "one term", which is a number, unlike that of "the one who"."""
    found = clause.find("(anyone) (?:term|role|type|when)")
    return [token for token in (found[1] if found else ()) if token.number]


def _order(clause: Clause, terms: Terms, wanted: str, part: str, order: Order) -> Order:
    is_adverb = bool(clause.find("(?:first|last) (?:VERB|role)")) and part != VALUE
    if not terms.values or len(terms.values) > 1:
        among = ENTITY if len(terms.entities) > 1 and wanted == ENTITY else VALUE
        if part == TERM and (order.rank > 1 or not terms.entities):
            raise QuestionError("say whose term is meant")
    elif part == ENTITY or (wanted == ENTITY and part != TERM):
        among = ENTITY
    else:
        among = VALUE if wanted == "truth" and part != TERM and not is_adverb else TERM
    rivals = _rivals(terms, wanted, among)
    if wanted == "truth" and (among == TERM or not terms.values):
        rivals = replace(rivals, periods=())  # "Did her second term end in 2018?" counts all her terms
    return replace(order, among=among, rivals=rivals, edge=order.edge if order.kind != "current" else HELD)


def _rivals(terms: Terms, wanted: str, part: str) -> Terms:
    """Who competes. In "Was X the first?", X is the claim, and competes with everyone."""
    if wanted != "truth" or part == TERM:
        return terms
    return terms.naming(part, ())


def _per(counted: str, wanted: str) -> tuple[str, ...]:
    if counted == TERM:
        return (ENTITY,) if wanted == ENTITY else _PAIR
    return (ENTITY,) if counted == VALUE else (VALUE,)
