"""What a clause says of time: its dates, its verbs of starting and ending, and its links to other terms."""

from dataclasses import replace
from typing import NamedTuple

from tfwin_kb.english.grammar import plural, with_article
from tfwin_kb.errors import QuestionError
from tfwin_kb.questions.meaning import (
    ATTRIBUTE,
    CHANGE,
    END,
    ENTITY,
    HELD,
    START,
    TERM,
    VALUE,
    Order,
    Relation,
    Terms,
    Timing,
    has_many_at_once,
)
from tfwin_kb.questions.parsing import choices
from tfwin_kb.questions.parsing.clauses import Clause, Link
from tfwin_kb.time.periods import spoken


class _Reading(NamedTuple):
    """What is known of a clause by the time its links are read."""

    clause: Clause
    terms: Terms
    wanted: str
    is_many: bool
    edge: str

    @property
    def is_one(self) -> bool:
        """Whether it speaks of "the president", with nothing else to say which."""
        return not self.is_many and not choices.chooses(self.clause)


def wanted_edge(clause: Clause, terms: Terms) -> str:
    """What "when" asks for: the start, the end or the span."""
    if clause.all(CHANGE):
        return START
    edges = _spoken_edges(clause, terms)
    edges |= {
        edge for edge, words in ((START, "since|from"), (END, "until|to")) if clause.find(f"(?:{words}) when")
    }
    return edges.pop() if len(edges) == 1 else "span"


def placed_in_time(
    clause: Clause, terms: Terms, anchors: list[Terms], wanted: str, is_many: bool
) -> tuple[Terms, str]:
    """The terms with their periods and relations, and the edge that neither took."""
    clause.tokens += [token for link in clause.links for token in link.dates]
    dated, free = _edges(clause)
    if wanted in (START, END, "span", "anchor"):
        # The edge is what is asked for, or what the main clause counts from.
        free = free if terms.values and clause.links and len(free) == 1 and wanted != "anchor" else set()
    elif len(free) == len(dated) == 1 and dated[0][1] == HELD and not clause.links:
        dated, free = [(dated[0][0], free.pop())], set()  # "In 2006, who took office?"
    elif len(free) > 1:
        raise QuestionError("the question speaks of both a start and an end, without saying when")
    reading = _Reading(clause, terms, wanted, is_many, free.pop() if free else HELD)
    periods = [_period(period, edge, reading) for period, edge in dated]
    if clause.all(CHANGE) and wanted != START:
        if clause.links or [period.edge for period in periods] != [CHANGE]:
            raise QuestionError("say in which period the changes are sought")
        if wanted == "count" and not clause.find("how_many type"):  # each change is one term's start
            periods = [periods[0]._replace(edge=START)]
    bounded = [period.edge for period in periods if period.first and period.last]
    if len(bounded) > len(set(bounded)):
        raise QuestionError("ask about one time at a time, or give one range")
    relations = [
        (_in_sequence if link.kind in ("before", "after") else _overlapping)(reading, link, anchor)
        for link, anchor in zip(clause.links, anchors, strict=True)
    ]
    is_handover = (
        relations
        and relations[0].kind in ("next", "previous")
        and (clause.links[0].is_verb or clause.links[0].dates)
    )
    if is_handover and [period.edge for period in periods] == [HELD]:
        # The date of a handover is that on which the later term starts.
        periods = [periods[0]._replace(edge=START)]
        if relations[0].kind == "previous":
            later = replace(relations[0].anchor, timings=(*relations[0].anchor.timings, periods.pop()))
            relations = [replace(relations[0], anchor=later)]
    placed = replace(terms, timings=tuple(periods), relations=tuple(relations))
    return placed, HELD if relations else reading.edge


def require_a_line(terms: Terms) -> None:
    if attribute := next(filter(has_many_at_once, terms.attributes), None):
        entity, values = with_article(attribute.entity_type.noun), plural(attribute.noun)
        raise QuestionError(f"{entity} has many {values} at once, in no order of succession")


def _edges(clause: Clause) -> tuple[list[tuple[Timing, str]], set[str]]:
    """Each period with the edge that it dates, and the edges that have no date."""
    dated: list[tuple[Timing, str]] = []
    free: list[str] = []
    is_state = clause.all("be", "be_now", "hold")  # "was married" is no wedding
    for token in clause.tokens:
        edge = token.kind if token.kind in (START, END, CHANGE) else token.entry.edge
        if edge and not (is_state and token.entry.edge == START) and edge not in free[-1:]:
            free.append(edge)
        elif token.period:
            dated.append((token.period, free.pop() if free else HELD))
    return dated, set(free)


def _spoken_edges(clause: Clause, terms: Terms) -> set[str]:
    """The edges that a clause points at. In "the president who left in 2006", leaving only says who."""
    dated, free = _edges(clause)
    return free or {edge for _, edge in dated if edge != HELD and terms.values}


def _period(period: Timing, edge: str, reading: _Reading) -> Timing:
    preposition = period.preposition
    if preposition == "each" and reading.wanted == "truth":  # a term in just one of them would give "yes"
        raise QuestionError("ask about one decade at a time")
    if edge == HELD:
        if preposition == "from to" and reading.wanted == "truth":
            return period._replace(preposition="throughout")
        if preposition in ("from", "until") and reading.is_one:
            return period._replace(edge=START if preposition == "from" else END)
        if preposition == "by" and reading.is_one and reading.wanted in (VALUE, ENTITY):
            return period._replace(first=period.last, text=spoken(period.last))
        if preposition == "after" and reading.clause.all("first", "ordinal"):
            edge = START
    if preposition == "until":
        period = period._replace(first=None, text=f"up to {period.last}")
    elif preposition == "from":
        period = period._replace(last=None, text=f"since {period.first}")
    return period._replace(edge=edge)


def _anchor_edge(link: Link, anchor: Terms) -> str:
    edges = _spoken_edges(link.anchor, anchor)
    if len(edges) > 1:
        raise QuestionError("the question counts from both a start and an end")
    return edges.pop() if edges else HELD


def is_anonymous(anchor: Terms) -> bool:
    """Whether an anchor leaves its value to the main clause: "before Chelsea", "while at Chelsea"."""
    return not (anchor.values or anchor.choice or anchor.relations or anchor.timings)


def _overlapping(reading: _Reading, link: Link, anchor: Terms) -> Relation:
    terms, anchor_edge = reading.terms, _anchor_edge(link, anchor)
    is_same_type = bool(
        {each.entity for each in terms.attributes} & {each.entity for each in anchor.attributes}
    )
    # "Who was prime minister while X was president?" stays in X's country.
    is_implied = (
        not (terms.entities or terms.values)
        and reading.wanted != ENTITY
        and (set(terms.attributes).isdisjoint(anchor.attributes) or anchor_edge != HELD)
    )
    is_one_office = set(terms.attributes) <= set(anchor.attributes) and not (
        terms.values or link.kind == "same_year"
    )
    if (reading.edge, anchor_edge) == (START, END) and is_one_office and anchor.values and not terms.entities:
        # "Who took over when X left?" There may have been days in between.
        return Relation("next", anchor, (ENTITY, ATTRIBUTE))
    shared: tuple[str, ...] = ()
    if is_anonymous(anchor):
        shared = (VALUE,)
    elif is_same_type and (is_implied or link.kind in ("under", "alongside")):
        shared = (ENTITY,)
    return Relation("during", anchor, shared, reading.edge, anchor_edge, link.kind == "same_year")


def _in_sequence(reading: _Reading, link: Link, anchor: Terms) -> Relation:
    clause, terms, wanted, _, edge = reading
    is_before, anchor_edge = link.kind == "before", _anchor_edge(link, anchor)
    facing_edge = START if is_before else END
    is_one_career = bool(terms.values) and (anchor.values == terms.values or is_anonymous(anchor))
    is_elsewhere = terms.entities and anchor.entities and terms.entities != anchor.entities
    is_one_line = is_one_career or not (is_elsewhere or set(terms.attributes).isdisjoint(anchor.attributes))
    shared: tuple[str, ...] = (VALUE,) if is_one_career else (ENTITY, ATTRIBUTE)
    is_about_whole_terms = is_one_line and anchor_edge in (HELD, facing_edge)

    nearest = [] if clause.all("number") or edge == END else clause.all("last" if is_before else "first")
    means_nearest = link.is_direct or (reading.is_one and wanted != "truth" and not link.is_open)
    if is_about_whole_terms and (means_nearest or nearest):
        clause.tokens = [token for token in clause.tokens if token not in nearest]
        if not is_one_career:
            require_a_line(terms)
        return Relation("previous" if is_before else "next", anchor, shared)
    if means_nearest:
        raise QuestionError(
            f"the terms are not in one line of succession; ask for all, the first or the last {link.kind}"
        )

    if not is_one_line or (terms.values and not is_one_career):
        shared = ()
    if is_about_whole_terms and edge != END and (shared or anchor_edge == HELD):
        edge = anchor_edge = HELD
    elif anchor_edge == HELD:
        # "Did X leave before Y?" compares two ends; "... before Y was president?" does not.
        anchor_edge = facing_edge if link.anchor.find("be|term|tenure|role") else edge
    if is_before and wanted != "truth" and anchor.values and not anchor.choice and not is_one_career:
        anchor = replace(anchor, choice=Order("first", TERM, anchor))  # before her first term, if she had two
    return Relation(link.kind, anchor, shared, edge, anchor_edge)
