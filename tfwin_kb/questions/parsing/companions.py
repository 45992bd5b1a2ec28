"""People who stand for a term without holding it: "X's prime minister", and the "he" of a later clause."""

from collections.abc import Sequence
from dataclasses import replace

from tfwin_kb import english
from tfwin_kb.errors import QuestionError
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import Fit
from tfwin_kb.questions import offices
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.meaning import VALUE, Terms
from tfwin_kb.questions.parsing import resolution
from tfwin_kb.questions.parsing.candidates import Candidate
from tfwin_kb.questions.parsing.clauses import Clause, Link
from tfwin_kb.questions.parsing.tokens import Token


def link_companion(graph: Graph, clause: Clause, attributes: list[Attribute]) -> None:
    """A person in the entity's place is a companion: "X's prime minister", "played with X"."""
    superior = clause.find("(name) possessive (?=(?:first|last|ordinal|longest|hold)* (role))")
    mate = clause.find("(role) (?:SMALL name)? with? (name)")
    served = clause.find("(role) (?:of|to|preposition|with) (name)")
    if superior and "noun" in superior[2][0].entry.forms:
        name, kind = superior[1][0], "under"
    elif (
        mate
        and "verb" in mate[1][0].entry.forms
        and (mate[1][0].text.endswith(" with") or clause.all("with"))
    ):
        name, kind = mate[2][0], "alongside"
    elif served and served[1][0].entry.forms == {"noun"} and not any(map(_serves_nobody, attributes)):
        name, kind = served[2][0], "under"  # "vice president to X"
    else:
        return
    if not resolution.may_be_entity(name, attributes):
        clause.tokens = [token for token in clause.tokens if token is not name]
        name = as_colleague(graph, name, attributes)
        for link in clause.links:
            if not link.anchor.all("name"):
                link.anchor.tokens = [name if each.kind == "pronoun" else each for each in link.anchor.tokens]
        clause.links.append(Link(kind, Clause([name])))


def as_colleague(graph: Graph, name: Token, attributes: Sequence[Attribute]) -> Token:
    """Of namesakes, those who led the same type of entity, or else held a post there.

    No governor has a foreign minister, and no foreign minister has a vice president.
    """
    if resolution.may_be_entity(name, attributes):
        return name
    types = {each.entity for each in attributes}
    posts = [each for each in graph.attributes.values() if each.entity in types]
    nearest = min((each.distance for each in name.candidates), default=0)
    for held in ([each for each in posts if offices.leads(each)], posts):
        sides = {(each.name, VALUE) for each in held}
        fitting = tuple(each for each in name.candidates if sides & each.item.sides)
        if fitting and min(each.distance for each in fitting) == nearest:
            return replace(name, candidates=fitting)
    return replace(name, candidates=fitting) if fitting else name


def _serves_nobody(attribute: Attribute) -> bool:
    return (
        english.role(attribute.noun) in english.words("head_of_state") or not attribute.entity_type.is_place
    )


def refer(clause: Clause, context: Terms) -> None:
    """Put the main clause's person in the place of an anchor's "he" or "she"."""
    found = clause.find("(pronoun)")
    if not found or clause.find("name .* pronoun"):
        return
    people = [item for item in context.values + context.entities if item.is_person]
    if len(people) != 1:
        raise QuestionError(f'it is not clear whom "{found[1][0].text}" means')
    clause.tokens = [*found[0], Token("name", candidates=(Candidate(Fit.EXACT, people[0]),)), *found[2]]
