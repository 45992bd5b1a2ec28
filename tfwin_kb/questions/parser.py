"""From clauses to a question's meaning. Each token must play a part, or the question is refused."""

from dataclasses import replace

from tfwin_kb.errors import QuestionError
from tfwin_kb.mapping import ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions import asking, choices, resolution, timing
from tfwin_kb.questions.clauses import Clause, Link, structure
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.meaning import (
    END,
    ENTITY,
    START,
    VALUE,
    Item,
    Order,
    Question,
    Terms,
    has_many_at_once,
)
from tfwin_kb.questions.naming import EXACT, Candidate
from tfwin_kb.questions.tokens import Token


def parse(tokens: list[Token], graph: Graph, notes: list[str]) -> Question:
    """`notes` receives a line for each name that is read as another spelling."""
    return _Parser(graph, notes).question(*structure(tokens))


class _Parser:
    def __init__(self, graph: Graph, notes: list[str]) -> None:
        self.graph, self.notes = graph, notes

    def question(self, clause: Clause, closing: Clause) -> Question:
        terms, anchors = self._names(clause, None, ())
        wanted = asking.wanted(clause, terms)
        asking.check_topic(clause, terms, wanted)
        if wanted in (START, END) and closing.all("when"):
            wanted = "span"
        is_about_today = bool(clause.all("now")) and not clause.all("period") and not clause.links
        if asking.is_about_the_present(clause, wanted):
            clause.tokens.append(Token("now", "now"))
        counted = asking.counted(clause, terms) if wanted == "count" else ""
        is_part_of_term = terms.values and (clause.all("period", START, END) or clause.links)
        if wanted == "length" and (
            is_part_of_term or clause.links[1:] or (clause.links and clause.find("how_long $"))
        ):
            raise QuestionError("only the length of whole terms can be given")
        is_unplaced = not (terms.entities or terms.values or clause.links or clause.all(START, END))
        if (
            is_unplaced
            and wanted not in ("count", ENTITY)
            and not asking.is_plural(clause)
            and not choices.measures(clause)
        ):
            terms = replace(terms, entities=self._only_entity(terms))  # "Who was president in 2005?"
        terms = self._described(clause, terms, anchors, wanted)
        if wanted == "span" and terms.relations and clause.links[0].is_verb and not clause.all("hold"):
            wanted = START if terms.relations[0].kind == "next" else END  # "When did X succeed Y?"
        asking.check_lists(clause, terms, wanted)
        with_length = bool(clause.all("how_long") or closing.all("how_long"))
        return Question(wanted, terms, counted, with_length, is_about_today)

    def _names(
        self, clause: Clause, context: Terms | None, inherited: tuple[Attribute, ...]
    ) -> tuple[Terms, list[Terms]]:
        """What a clause names, and its anchors in full. `context` is the clause whose anchor this is."""
        named = resolution.named_attributes(self.graph, clause)
        if named and not clause.links:
            _link_companion(clause, named)
        asking.refuse_strays(clause)
        if context:
            _refer(clause, context)
        attributes = named or resolution.likely_attributes(self.graph, clause, inherited)
        terms = resolution.resolve(self.graph, clause, attributes, context, self.notes)
        if context and not clause.all("name") and not clause.links:
            terms = replace(terms, entities=context.entities)
        anchors = [self._anchor(link, terms) for link in clause.links]
        for link, anchor in zip(clause.links, anchors, strict=True):
            common = tuple(attribute for attribute in terms.attributes if attribute in anchor.attributes)
            if link.kind in ("before", "after") and not terms.values:
                common = tuple(each for each in common if not has_many_at_once(each)) or common
            if common and link.keeps_attribute and not (terms.values and terms.values == anchor.values):
                terms = replace(terms, attributes=common)
            if link.kind == "alongside" and not self._may_share_entity(terms, anchor):
                link.kind = "during"  # "the French president alongside Reagan"
        return terms, anchors

    def _may_share_entity(self, terms: Terms, anchor: Terms) -> bool:
        return not (terms.entities and anchor.values) or any(
            self.graph.share_a_term(each, anchor.values[0], terms.entities[0]) for each in anchor.attributes
        )

    def _anchor(self, link: Link, context: Terms) -> Terms:
        clause = link.anchor
        if stray := clause.find("(ASKING|whether|list)"):
            raise QuestionError(f'"{stray[1][0].text}" is not understood here')
        inherits = link.keeps_attribute or not clause.all("name")
        terms, anchors = self._names(clause, context, context.attributes if inherits else ())
        is_described = (
            clause.links or choices.chooses(clause) or (clause.all("period") and clause.find("NOUN"))
        )
        if not (terms.values or is_described or (context.values and clause.find("name|role"))):
            raise QuestionError("say whose term the question counts from")
        if len(terms.values) > 1 or len(terms.entities) > 1:
            raise QuestionError("a question can count from only one name")
        if (
            link.kind in ("before", "after")
            and clause.find("^(?:SMALL|role|name)* period (?:SMALL|role|name)* $")
            and terms.values
        ):
            # In "Who succeeded X in 2006?" the date is the handover's, not that of X's term.
            link.dates = clause.all("period")
            clause.tokens = [token for token in clause.tokens if token.kind != "period"]
        return self._described(clause, terms, anchors, "anchor")

    def _described(self, clause: Clause, terms: Terms, anchors: list[Terms], wanted: str) -> Terms:
        _settle_words(clause, terms, wanted)
        if clause.links and clause.links[0].kind in ("longer_than", "shorter_than"):
            if choices.chooses(clause) or clause.all("period", START, END, "former"):
                raise QuestionError("only whole terms can be compared by length")
            return replace(terms, choice=choices.compared_with(terms, clause.links[0].kind, anchors[0]))
        is_many = wanted == "count" or asking.is_plural(clause)
        terms, edge = timing.placed_in_time(clause, terms, anchors, wanted, is_many)
        if clause.all("former") and not (terms.values and clause.find("former name? role name")):
            if not is_many and wanted != "truth":
                raise QuestionError(f'"{clause.all("former")[0].text}" does not say which one is meant')
            terms = replace(terms, has_ended=True)
        if clause.all("other") and not (terms.relations and not clause.links[0].is_direct):
            raise QuestionError(f'"{clause.all("other")[0].text}" is not understood here')
        if not choices.chooses(clause):
            return replace(terms, has_ended=True) if edge == END else terms
        choice = choices.read_choice(clause, terms, wanted, edge)
        if isinstance(choice, Order):
            return self._ordered(terms, choice, wanted, is_many or clause.has_form("verb"))
        return replace(terms, choice=choice)

    def _ordered(self, terms: Terms, order: Order, wanted: str, may_be_several: bool) -> Terms:
        is_named = bool(terms.entities or terms.values)
        if order.rank > 1 and order.among == VALUE:
            timing.require_a_line(terms)
        if order.kind == "current":
            is_one_of_many = order.among == VALUE and not terms.obeys(ONE_VALUE_AT_A_TIME)
            if wanted == "truth":
                terms = replace(terms, has_ended=False)
            if (may_be_several and (is_one_of_many or not is_named)) or (
                wanted == "truth" and is_one_of_many
            ):
                return replace(terms, has_ended=False)
        if not (is_named or terms.relations or terms.periods):
            only = self._only_entity(terms)
            terms, order = (
                replace(terms, entities=only),
                replace(order, rivals=replace(order.rivals, entities=only)),
            )
        return replace(terms, choice=order)

    def _only_entity(self, terms: Terms) -> tuple[Item, ...]:
        """A graph of one country needs no word on which is meant."""
        if len(terms.attributes) == 1 and (only := self.graph.only_entity(terms.attributes[0])):
            return only
        kinds = sorted({attribute.entity.lower() for attribute in terms.attributes})
        raise QuestionError(f"say which {' or '.join(kinds)} is meant")


def _link_companion(clause: Clause, attributes: list[Attribute]) -> None:
    """A person in the entity's place is a companion: "X's prime minister", "played with X"."""
    owner = clause.find("(name) possessive (?=(?:first|last|ordinal|longest|hold)* (role))")
    mate = clause.find("(role) (?:SMALL name)? with? (name)")
    if owner and "noun" in owner[2][0].entry.forms:
        name, kind = owner[1][0], "under"
    elif (
        mate
        and "verb" in mate[1][0].entry.forms
        and (mate[1][0].text.endswith(" with") or clause.all("with"))
    ):
        name, kind = mate[2][0], "alongside"
    else:
        return
    if not resolution.may_be_entity(name, attributes):
        clause.tokens = [token for token in clause.tokens if token is not name]
        clause.links.append(Link(kind, Clause([name])))


def _refer(clause: Clause, context: Terms) -> None:
    """Put the main clause's person in the place of an anchor's "he" or "she"."""
    found = clause.find("(pronoun)")
    if not found or clause.find("name .* pronoun"):
        return
    people = [item for item in context.values + context.entities if "PERSON" in item.types]
    if len(people) != 1:
        raise QuestionError(f'it is not clear whom "{found[1][0].text}" means')
    clause.tokens = [*found[0], Token("name", candidates=(Candidate(EXACT, people[0]),)), *found[2]]


def _settle_words(clause: Clause, terms: Terms, wanted: str) -> None:
    """Decide the words that may or may not choose among terms: a term can "last", and be "still" held."""
    tokens = clause.tokens
    for place, token in enumerate(tokens):
        before, after = Clause(tokens[:place]), Clause(tokens[place + 1 :])
        is_verb = (
            token.text == "last"
            and (wanted == "length" or before.all("term", "tenure") or before.has_form("tenure"))
            and not choices.counted_part(after.tokens, terms)
            and not after.find("^(?:tenure|VERB|number)")
        )
        if is_verb or (token.text in ("still", "incumbent") and (clause.all("period") or clause.links)):
            tokens[place] = replace(token, kind="hold")
    if clause.all("now") and clause.all("period"):
        raise QuestionError("the question names two times")
