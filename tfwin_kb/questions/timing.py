"""What a clause says of time: its dates, its verbs of starting and ending, and its links to other terms."""

from dataclasses import replace

from tfwin_kb.errors import QuestionError
from tfwin_kb.questions import choices
from tfwin_kb.questions.clauses import Clause, Link
from tfwin_kb.questions.meaning import (
    ATTRIBUTE,
    END,
    ENTITY,
    HELD,
    START,
    TERM,
    VALUE,
    Order,
    Period,
    Relation,
    Terms,
)
from tfwin_kb.questions.periods import spoken


def wanted_edge(clause: Clause, terms: Terms) -> str:
    """What "when" asks for: the start, the end or the span."""
    dated, free = _edges(clause, asks_when=True)
    edges = set(free or ([edge for _, edge in dated if edge != HELD] if terms.values else ()))
    edges |= {
        edge for edge, words in ((START, "since|from"), (END, "until|to")) if clause.find(f"(?:{words}) when")
    }
    return edges.pop() if len(edges) == 1 and len(clause.all("when")) == 1 else "span"


def without_handover_date(link: Link, context: Terms) -> Clause:
    """An anchor's clause. In "Who succeeded X in 2006?" the date is the handover's, and the link keeps it."""
    clause = link.anchor
    if (
        link.kind in ("before", "after")
        and clause.find("^ (?:name? role)? name (?:SMALL|role|name)* period (?:SMALL|role|name)* $")
        and _names_holder(clause, context)
    ):
        link.dates = clause.all("period")
        clause.tokens = [token for token in clause.tokens if token.kind != "period"]
    return clause


def _names_holder(clause: Clause, context: Terms) -> bool:
    kinds = {attribute.value for attribute in context.attributes}
    return any(kinds & each.item.types for token in clause.all("name") for each in token.candidates)


def placed_in_time(
    clause: Clause, terms: Terms, anchors: list[Terms], wanted: str, is_many: bool
) -> tuple[Terms, str]:
    """The terms with their periods and relations, and the edge that neither took."""
    asks_when = wanted in (START, END, "span")
    clause.tokens += [token for link in clause.links for token in link.dates]
    dated, free = _edges(clause, asks_when)
    if asks_when and not (terms.values and clause.links) or wanted == "anchor":
        free = []
    if len(set(free)) > 1 and not asks_when:
        raise QuestionError("the question speaks of both a start and an end, without saying when")
    edge = free[0] if len(set(free)) == 1 else HELD
    periods = [_period(period, each, clause, wanted, is_many) for period, each in dated]
    points = [period.edge for period in periods if period.first and period.last]
    if len(points) > len(set(points)):
        raise QuestionError("ask about one time at a time")
    relations = [
        _relation(clause, link, terms, anchor, wanted, is_many, edge)
        for link, anchor in zip(clause.links, anchors, strict=True)
    ]
    if (
        relations
        and relations[0].kind in ("next", "previous")
        and len(periods) == 1
        and periods[0].edge == HELD
    ):
        # The date of a handover is that on which the later term starts.
        handover, relation = periods[0]._replace(edge=START), relations[0]
        if relation.kind == "next" and (clause.links[0].is_verb or clause.links[0].dates):
            periods = [handover]
        elif relation.kind == "previous" and (clause.links[0].is_verb or clause.links[0].dates):
            anchor = replace(relation.anchor, periods=(*relation.anchor.periods, handover))
            periods, relations = [], [replace(relation, anchor=anchor)]
    return replace(terms, periods=tuple(periods), relations=tuple(relations)), HELD if relations else edge


def _edges(clause: Clause, asks_when: bool) -> tuple[list[tuple[Period, str]], list[str]]:
    """Each period with the edge that it dates, and the edges that have no date."""
    dated: list[tuple[Period, str]] = []
    free: list[str] = []
    is_state = clause.all("be", "be_now", "hold")  # "was married" is no wedding
    for token in clause.tokens:
        edge = token.kind if token.kind in (START, END) else token.entry.edge
        if edge and not (is_state and token.entry.edge == START) and edge not in free[-1:]:
            free.append(edge)
        elif token.period:
            dated.append((token.period, free.pop() if free else HELD))
    if len(free) == len(dated) == 1 and dated[0][1] == HELD and not asks_when and not clause.links:
        return [(dated[0][0], free[0])], []  # "In 2006, who took office?"
    if (
        END in free
        and any(edge == START for _, edge in dated)
        and clause.find("end")
        and not asks_when
        and not clause.links
    ):
        raise QuestionError("the question speaks of an end without saying when")
    return dated, free


def _period(period: Period, edge: str, clause: Clause, wanted: str, is_many: bool) -> Period:
    is_range = period.text.startswith("from")
    is_one = not is_many and not choices.chooses(clause)
    if edge == HELD:
        if period.preposition == "from" and is_range and wanted == "truth":
            return period._replace(preposition="throughout")
        if period.preposition in ("from", "until") and not is_range and is_one:
            edge = START if period.preposition == "from" else END
            return period._replace(edge=edge)
        if period.preposition == "by" and is_one and wanted in (VALUE, ENTITY):
            return period._replace(first=period.last, text=spoken(period.last))
        if period.preposition == "after" and clause.all("first", "ordinal"):
            edge = START
    if period.preposition == "until":
        period = period._replace(first=None, text=f"up to {period.last}")
    elif period.preposition == "from" and not is_range:
        period = period._replace(last=None, text=f"since {period.first}")
    return period._replace(edge=edge)


def _relation(
    clause: Clause, link: Link, terms: Terms, anchor: Terms, wanted: str, is_many: bool, edge: str
) -> Relation:
    free = _edges(link.anchor, asks_when=True)[1]
    dated = [each for _, each in _edges(link.anchor, asks_when=True)[0] if each != HELD]
    if len(set(free)) > 1:
        raise QuestionError("the question speaks of both a start and an end")
    anchor_edge = free[0] if free else dated[0] if dated and anchor.values else HELD
    is_same_attribute = bool(set(terms.attributes) & set(anchor.attributes))
    is_same_type = bool(
        {each.entity for each in terms.attributes} & {each.entity for each in anchor.attributes}
    )
    if link.kind not in ("before", "after"):
        is_implied = (
            not terms.entities and not terms.values and (not is_same_attribute or anchor_edge != HELD)
        )
        is_implied = is_implied and wanted != ENTITY
        shared: tuple[str, ...] = (
            (ENTITY,) if is_same_type and (is_implied or link.kind in ("under", "alongside")) else ()
        )
        if not anchor.values and not anchor.choice and not anchor.relations and not anchor.periods:
            shared = (VALUE,)  # "Who was X's wife while at Chelsea?"
            if not terms.values:
                raise QuestionError("say whose term the question counts from")
        return Relation("during", anchor, shared, edge, anchor_edge, link.kind == "same_year")

    is_one_career = bool(terms.values) and (
        anchor.values == terms.values
        or not (anchor.values or anchor.choice or anchor.relations or anchor.periods)
    )
    is_elsewhere = terms.entities and anchor.entities and terms.entities != anchor.entities
    is_one_line = is_one_career or (is_same_attribute and not is_elsewhere)
    shared = (VALUE,) if is_one_career else (ENTITY, ATTRIBUTE)
    is_whole = anchor_edge in (HELD, START if link.kind == "before" else END)
    nearest = clause.all("last" if link.kind == "before" else "first")
    is_nearest = wanted != "truth" and not link.is_open and not is_many and not choices.chooses(clause)
    if (
        is_one_line
        and is_whole
        and (link.is_direct or is_nearest or (nearest and not clause.all("number") and edge != END))
    ):
        if not link.is_direct or nearest:
            clause.tokens = [token for token in clause.tokens if token not in nearest]
        return Relation("previous" if link.kind == "before" else "next", anchor, shared)
    if link.is_direct or is_nearest:
        raise QuestionError(
            f"the two terms are not in one line of succession; ask for all, the first or the last {link.kind}"
        )
    if not is_one_line or (terms.values and not is_one_career):
        shared = ()
    if is_one_line and is_whole and edge in (HELD, START) and (shared or anchor_edge == HELD):
        edge = anchor_edge = HELD
    elif anchor_edge == HELD:
        anchor_edge = (
            edge
            if not link.anchor.find("AUXILIARY|term|tenure|role")
            else START
            if link.kind == "before"
            else END
        )
    if (
        link.kind == "before"
        and wanted != "truth"
        and anchor.values
        and not anchor.choice
        and not is_one_career
    ):
        anchor = replace(anchor, choice=Order("first", TERM, anchor))  # before her first term, if she had two
    return Relation(link.kind, anchor, shared, edge, anchor_edge)
