"""Words that choose among terms: first, last, current, longest, most, more than."""

from dataclasses import replace

from tfwin_kb.errors import QuestionError
from tfwin_kb.questions.meaning import ENTITY, HELD, SPELL, TERM, VALUE, Measure, Order, Terms
from tfwin_kb.questions.parsing.clauses import Clause
from tfwin_kb.questions.parsing.resolution import sides_of_type
from tfwin_kb.questions.parsing.tokens import Token

_ORDERS = ("first", "last", "penultimate", "ordinal", "now", "number")
_DIRECTIONS: dict[tuple[str, ...], str] = {
    **dict.fromkeys([("first",), ("ordinal",), ("first", "number")], "first"),
    **dict.fromkeys([("last",), ("penultimate",), ("ordinal", "last"), ("last", "number")], "last"),
    ("number", "first"): "first",
    ("number", "last"): "last",
    ("now",): "current",
}
_COMPARISONS = {
    "more_than": ">",
    "longer_than": ">",
    "at_least": ">=",
    "less_than": "<",
    "shorter_than": "<",
    "at_most": "<=",
}
_MEASURES = ("longest", "shortest", "most", "fewest", *_COMPARISONS)
_PAIR = (ENTITY, VALUE)


def chooses(clause: Clause) -> bool:
    return bool(clause.all(*_ORDERS) or measures(clause))


def measures(clause: Clause) -> bool:
    return bool(clause.all(*_MEASURES) or _single(clause) or clause.find("number apart? (?:term|years)"))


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
        if token.kind not in ("name", "possessive", "all", "former", "other", "of", "hold", "apart"):
            break
    return ""


def read_choice(clause: Clause, terms: Terms, wanted: str, edge: str) -> Order | Measure:
    """The one choice that a clause makes. `edge` is that of "the last to leave"."""
    chosen = [*clause.all(*_ORDERS, *_MEASURES), *_single(clause)]
    places = [place for place, token in enumerate(clause.tokens) if token in chosen]
    words, rest = [clause.tokens[place] for place in places], clause.tokens[places[-1] + 1 :]
    if places != list(range(places[0], places[-1] + 1)):
        raise QuestionError(f'ask about one of "{words[0].text}" and "{words[-1].text}" at a time')
    part, number = counted_part(rest, terms), max(token.number for token in words) or 1
    kinds = tuple("number" if token.kind == "anyone" else token.kind for token in words)
    if kind := _DIRECTIONS.get(kinds):
        rank = 2 if kinds == ("penultimate",) else number
        return _order(clause, terms, wanted, part, Order(kind, "", terms, rank, "number" in kinds, edge))
    quantity = SPELL if part == TERM and clause.all("apart") else part
    match kinds:
        case ["longest" | "shortest"] | ["ordinal", "longest" | "shortest"]:
            test = "most" if kinds[-1] == "longest" else "least"
            rivals = _rivals(
                terms, wanted, part or (ENTITY if clause.all("type") and terms.values else VALUE)
            )
            return Measure("years", _lengths_per(clause, terms, wanted), rivals, test, number)
        case ["most" | "fewest"] | ["ordinal", "most" | "fewest"] if part:
            per, test = _per(part, wanted), "most" if kinds[-1] == "most" else "least"
            return Measure(quantity, per, _rivals(terms, wanted, per[-1]), test, number)
        case [*comparison, "number"] if comparison in ([], *([each] for each in _COMPARISONS)):
            test = _COMPARISONS.get(kinds[0], "=")
            if rest and rest[0].text in ("year", "years"):
                return Measure("years", _PAIR, terms, test, number)
            if part == TERM or (part and comparison):
                return Measure(quantity, _per(part, wanted), terms, test, number)
    raise QuestionError(f'"{" ".join(token.text for token in words)}" is not understood here')


def _lengths_per(clause: Clause, terms: Terms, wanted: str) -> tuple[str, ...]:
    """The longest "term" is one term; who served longest may have had several."""
    names_term = any(token.text not in ("time", "period") for token in clause.all("term"))
    is_one_pair = len(terms.values) == len(terms.entities) == 1 and wanted != "truth"
    return (TERM,) if names_term or is_one_pair else _PAIR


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
    elif part == VALUE and order.kind == "first" and order.rank > 1 and not order.up_to:
        # "When did X become the 16th president?" sets X against the others.
        return replace(order, among=VALUE, rivals=_rivals(terms, "truth", VALUE))
    elif part == ENTITY or (wanted == ENTITY and part != TERM):
        among = ENTITY
    else:
        among = VALUE if wanted == "truth" and part != TERM and not is_adverb else TERM
    rivals = _rivals(terms, wanted, among)
    if wanted == "truth" and (among == TERM or not terms.values):
        rivals = replace(rivals, timings=())  # "Did her second term end in 2018?" counts all her terms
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
