"""Which attributes a clause is about, which item each name means, and on which side of a term it stands."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tfwin_kb import english
from tfwin_kb.english.grammar import abridged, joined, plural, with_article
from tfwin_kb.errors import QuestionError
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import Fit, countries, fold, significant_words
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.meaning import ENTITY, VALUE, Item, Terms, opposite
from tfwin_kb.questions.parsing.candidates import Candidate
from tfwin_kb.questions.parsing.clauses import Clause
from tfwin_kb.questions.parsing.tokens import Token

_LISTED_CANDIDATES = 10


class _Name(NamedTuple):
    token: Token
    side: str  # where the grammar puts it, if it says
    is_firm: bool = False


def sides_of_type(token: Token, attribute: Attribute) -> list[str]:
    """The sides to which a word such as "country" may refer."""
    return [side for side in (VALUE, ENTITY) if getattr(attribute, side) in token.entry.types]


def named_attributes(graph: Graph, clause: Clause) -> list[Attribute] | None:
    """The attributes that fit all of a clause's words for one. None if it has no such word."""
    roles = clause.all("role")
    if clause.all("term", "tenure") or clause.has_form("tenure"):
        roles = [token for token in roles if token.text not in ("run", "ran", "runs")]  # terms run, too
    # A title says who is meant, not what is asked: "When was President Chirac prime minister?"
    titles = [role for role, name in pairwise(clause.tokens) if _is_title(graph, role, name)]
    for chosen in (roles, [token for token in roles if not any(token is title for title in titles)]):
        names = set(graph.attributes).intersection(*(token.entry.attributes for token in chosen))
        if chosen and names:
            return [graph.attributes[name] for name in sorted(names)]
    if len(roles) == 1:
        raise QuestionError(f'no attribute of this graph goes with "{roles[0].text}"')
    if roles:
        raise QuestionError(f"ask about one of {joined([token.text for token in roles])} at a time")
    return None


def likely_attributes(graph: Graph, clause: Clause, inherited: Sequence[Attribute]) -> list[Attribute]:
    """The attributes of a clause that has no word for one. `inherited` are those of its main clause."""
    known = list(graph.attributes.values())
    known = [
        each for each in known if all(sides_of_type(token, each) for token in clause.all("type"))
    ] or known
    if clause.all("who", "whose"):
        known = [each for each in known if each.entity_type.is_person or each.value_type.is_person] or known
    if not clause.all("name") and any(link.keeps_attribute for link in clause.links):
        return list(inherited) or known  # the anchor will tell

    def has_terms(attribute: Attribute) -> bool:
        return all(
            attribute.name in _nearest_attributes(token, [*inherited] or known)
            for token in clause.all("name")
        )

    for attributes in (inherited, known):
        if fitting := [*filter(has_terms, attributes)]:
            # Nobody who asks what someone held means a marriage.
            posts = [each for each in fitting if each.value_type.is_person and not each.entity_type.is_person]
            return posts or fitting
    return list(inherited) or known


def _nearest_attributes(name: Token, attributes: Sequence[Attribute]) -> set[str]:
    """The attributes of a name's nearest candidates, among those that have terms of the given ones."""
    given = {attribute.name for attribute in attributes}
    options = [(distance, {each for each, _ in item.sides}) for distance, item in name.candidates]
    options = [each for each in options if each[1] & given] or options
    least = min(distance for distance, _ in options)
    return {each for distance, names in options if distance == least for each in names}


def may_be_entity(token: Token, attributes: Sequence[Attribute]) -> bool:
    return any(each.entity in item.types for each in attributes for _, item in token.candidates)


def resolve(
    graph: Graph, clause: Clause, attributes: Sequence[Attribute], context: Terms | None, notes: list[str]
) -> Terms:
    """A clause's terms, by its names alone. `context` is the clause that this one places in time."""
    given = _names_in(clause)
    fitting = {}
    for attribute in attributes:
        placed = _placed(given, attribute, context)
        if all(placed) and all(sides_of_type(token, attribute) for token in clause.all("type")):
            fitting[attribute] = placed
    if not fitting:
        nouns = joined([each.noun for each in attributes], "or")
        words = joined([f'"{token.text}"' for token in clause.all("name", "type")])
        raise QuestionError(f"{words} cannot stand there in a question about {with_article(nouns)}")
    pools = [
        _pool(name.token, [each for placed in fitting.values() for each in placed[n]], list(fitting))
        for n, name in enumerate(given)
    ]
    named: dict[str, list[Item]] = {ENTITY: [], VALUE: []}
    for place, (name, pool) in enumerate(zip(given, pools, strict=True)):
        others = [each for n, other in enumerate(pools) if n != place for each in other]
        others += [(ENTITY, Candidate(0, item)) for item in (context.entities if context else ())]
        side, item = _chosen(graph, name.token, pool, others, list(fitting))
        if name.token.generation and len({each.item for _, each in pool}) == 1:
            raise QuestionError(f'the graph does not say whether {item.label} is "{name.token.generation}"')
        if item in named[side] and name.token.text and side == VALUE:
            # Two parts of a name that do not make it up together: "George" and "W. Bush".
            raise QuestionError(f"the graph has {item.label}, but not under the name in the question")
        named[side].append(item)
        if name.token.text not in (fold(item.label), ""):
            notes.append(f'Read "{name.token.text}" as {item.label}.')
    entities, values = (tuple(dict.fromkeys(named[side])) for side in (ENTITY, VALUE))
    kept = [
        each
        for each in fitting
        if all(getattr(each, side) in item.types for side in named for item in named[side])
    ]
    for side in (VALUE, ENTITY):
        kept = [each for each in kept if all((each.name, side) in item.sides for item in named[side])] or kept
    for token in clause.all("type"):  # a country is a "state" only where no state is meant
        kept = [each for each in kept if token.text in _own_nouns(each)] or kept
    if not kept:
        raise QuestionError(f"{joined([item.label for item in entities + values])} do not go together")
    return Terms(tuple(kept), entities, values)


def by_own_title(clause: Clause, terms: Terms) -> Terms:
    """A country's "president" is not that of its central bank, though both offices may have the title."""
    roles = {token.entry.role for token in clause.all("role")}
    own = tuple(
        each
        for each in terms.attributes
        if english.role(each.noun) in roles
        and all((each.name, ENTITY) in item.sides for item in terms.entities)
    )
    return replace(terms, attributes=own) if own and terms.entities else terms


def _own_nouns(attribute: Attribute) -> set[str]:
    nouns = (attribute.entity_type.noun, attribute.value_type.noun)
    return {*nouns, *map(plural, nouns)}


_Placed = tuple[str, Candidate]


def _placed(given: list[_Name], attribute: Attribute, context: Terms | None) -> list[list[_Placed]]:
    """Each name's candidates that have the type of one of the attribute's sides."""
    placed = []
    for place, name in enumerate(given):
        sides = [name.side] if name.is_firm else [ENTITY, VALUE]
        if attribute.entity == attribute.value:
            sides = [_side_among_equals(given, place, attribute, context)]
        placed.append(
            [
                (side, each)
                for each in name.token.candidates
                for side in sides
                if getattr(attribute, side) in each.item.types
            ]
        )
    return placed


def _side_among_equals(given: list[_Name], place: int, attribute: Attribute, context: Terms | None) -> str:
    if context and attribute in context.attributes and len(given) == 1 and not given[0].side:
        return VALUE if context.entities else ENTITY  # "X's wife before Y"
    if attribute.symmetric:
        firm = next((n for n, name in enumerate(given) if name.is_firm), 0)
        return ENTITY if place == firm else VALUE
    stated = [name.side for name in given if name.side]
    return given[place].side or (opposite(stated[0]) if stated else VALUE)


def _pool(token: Token, placed: list[_Placed], attributes: list[Attribute]) -> list[_Placed]:
    """The nearest candidates. Unless the name is misspelt, those with such terms come first."""
    least = min(candidate.distance for _, candidate in placed)
    nearest = list(dict.fromkeys(each for each in placed if each[1].distance == least))
    if least >= Fit.MISSPELT:
        return nearest

    def has_terms(each: _Placed) -> bool:
        return any((attribute.name, each[0]) in each[1].item.sides for attribute in attributes)

    # One person may stand under a short name in one office, and under a fuller one in another.
    fuller = [each for each in placed if each[1].distance < Fit.MISSPELT and each[1].item.is_person]
    fuller = list(dict.fromkeys(fuller)) if " " in token.text else []
    return [*filter(has_terms, nearest)] or [*filter(has_terms, fuller)] or nearest


def _chosen(
    graph: Graph, token: Token, pool: list[_Placed], others: list[_Placed], attributes: list[Attribute]
) -> tuple[str, Item]:
    def fits_others(side: str, item: Item) -> bool:
        return any(
            graph.share_a_term(attribute, *((item, other.item) if side == VALUE else (other.item, item)))
            for other_side, other in others
            if other_side != side
            for attribute in attributes
        )

    options = [(side, candidate.item) for side, candidate in pool]
    if len(options) > 1 and pool[0][1].distance < Fit.MISSPELT:
        options = [each for each in options if fits_others(*each)] or options
        # A body's own label beats another's alias.
        options = [each for each in options if _is_label(token.text, each[1])] or options
        # One word is a surname sooner than a given name.
        options = [each for each in options if _is_surname(token.text, each[1])] or options
        options = [each for each in options if _is_at_home(graph, each[1])] or options
        options = _by_generation(graph, token, options, attributes)
    labels = sorted(item.label for item in {item for _, item in options})
    if len(labels) > 1:
        meant = joined(abridged(labels, _LISTED_CANDIDATES), "or")
        raise QuestionError(f'"{token.text}" may mean {meant}')
    return options[0]


def _is_label(text: str, item: Item) -> bool:
    return not item.is_person and fold(item.label) == text


def _is_surname(word: str, item: Item) -> bool:
    return item.is_person and word in significant_words(item.label)[-1:]


def _is_at_home(graph: Graph, item: Item) -> bool:
    """In a graph about the United States, "the Senate" is the "Senate of the United States"."""
    country = countries.canonical(item.label.rpartition(" of ")[2].removeprefix("the "))
    home = graph.home if country and " of " in item.label else None
    return home is not None and countries.canonical(home.label) == country


def _by_generation(
    graph: Graph, token: Token, options: list[tuple[str, Item]], attributes: list[Attribute]
) -> list[tuple[str, Item]]:
    """Of two namesakes in one office, "senior" is the one who held it first."""
    if not token.generation or len(options) != 2:
        return options
    terms = graph.rows(attributes, {VALUE: [item.number for _, item in options]})
    first_names = {significant_words(item.label)[0] for _, item in options}
    offices = [{row.entity for row in terms if row.value == item.number} for _, item in options]
    if len(first_names) > 1 or offices[0].isdisjoint(offices[1]):
        return options
    return [each for each in options if (each[1].number == terms[0].value) == (token.generation == "senior")]


def _names_in(clause: Clause) -> list[_Name]:
    found = []
    padded = [Token(""), Token(""), *clause.tokens, Token(""), Token("")]
    for place, token in enumerate(padded):
        if token.kind != "name":
            continue
        earlier, before, after = padded[place - 2], padded[place - 1], padded[place + 1 : place + 3]
        is_passive = any(each.kind == "by" for each in clause.tokens)
        if before.kind == "by":
            found.append(_Name(token, VALUE, True))
        elif _is_verb(before, padded[: place - 1]) or (
            before.kind in ("of", "to", "with", "preposition") and earlier.entry.forms - {"tenure"}
        ):
            found.append(_Name(token, ENTITY, True))
        elif is_passive or (
            after[0].kind == "possessive" and "noun" in _next_role(padded[place:]).entry.forms
        ):
            found.append(_Name(token, ENTITY, after[0].kind == "possessive" and not is_passive))
        else:
            found.append(_Name(token, ""))
    return found


def _next_role(tokens: list[Token]) -> Token:
    skipped = ("first", "last", "ordinal", "now", "former", "all")
    return next(token for token in tokens[2:] if token.kind not in skipped)


def _is_verb(token: Token, earlier: list[Token]) -> bool:
    """Whether a word such as "coach" or "head" is the verb here, and takes the next name as its object."""
    forms = token.entry.forms
    return bool(forms & {"verb", "state"}) and ("noun" not in forms or earlier[-1].kind in ("who", "to"))


def _is_title(graph: Graph, role: Token, name: Token) -> bool:
    attributes = [graph.attributes[each] for each in role.entry.attributes]
    return "noun" in role.entry.forms and name.kind == "name" and not may_be_entity(name, attributes)
