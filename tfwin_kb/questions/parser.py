"""From clauses to a question's meaning. Each token must play a part, or the question is refused."""

from dataclasses import replace

from tfwin_kb.errors import QuestionError
from tfwin_kb.mapping import ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions import choices, resolution, timing
from tfwin_kb.questions.clauses import Clause, Link, structure
from tfwin_kb.questions.graph import Graph
from tfwin_kb.questions.meaning import (
    END,
    ENTITY,
    START,
    TERM,
    VALUE,
    Order,
    Question,
    Terms,
)
from tfwin_kb.questions.naming import EXACT, Candidate
from tfwin_kb.questions.tokens import Token

_TIMES = (START, END, "span")
# Each pattern finds a word that is left without a part to play.
_STRAYS = (
    "(than|together|directly|next|previous|both)",
    "(?<!name) (or) | (or) (?!SMALL? name)",
    "^ (?:(?!end|when).)* (from) (?!when|how_many)",
    "(since|until|between) (?!when)",
    "(name) and (?!SMALL? name|when|how_long|what|where|end|start|SMALL (?:when|what|how_long)|until)",
    "(role) and (?!when|how_long|what|where|end|SMALL (?:when|what|how_long)|until)",
    "(?:who|whose) .* (who|how_many|how_often) | how_many .* (who|what|when|how_many|how_long)",
)


def parse(tokens: list[Token], graph: Graph, notes: list[str]) -> Question:
    clause, closing = structure(tokens)
    return _Parser(graph, notes).question(clause, Clause(closing))


class _Parser:
    def __init__(self, graph: Graph, notes: list[str]) -> None:
        self.graph, self.notes = graph, notes

    def question(self, clause: Clause, closing: Clause) -> Question:
        terms, anchors = self._names(clause, None, None)
        wanted = _wanted(clause, terms)
        if wanted in _TIMES and closing.all("when"):
            wanted = "span"
        is_about_today = bool(clause.all("now")) and not clause.all("period")
        if _is_present(clause, terms, wanted):
            clause.tokens.append(Token("now", "now"))
        counted = ""
        if wanted == "count":
            found = clause.find("how_many")
            counted = choices.counted_part(found[1], terms) if found else TERM
            if (
                not counted
                or (counted != TERM and terms.named(counted))
                or clause.all("office")[: counted == TERM]
            ):
                raise QuestionError("it is not clear what should be counted")
        if wanted == "length" and terms.values and (clause.all("period", START, END) or clause.links):
            raise QuestionError("only the length of whole terms can be given")
        terms = self._described(clause, terms, anchors, wanted)
        if (
            wanted in _TIMES
            and terms.relations
            and clause.links[0].is_verb
            and not clause.all(START, END, "hold")
        ):
            wanted = START if terms.relations[0].kind == "next" else END
        _check_lists(clause, terms, wanted)
        with_length = bool(clause.all("how_long") or closing.all("how_long"))
        if not (terms.entities or terms.values or terms.relations or clause.all("role", "period")):
            raise QuestionError("the question names nothing in this graph")
        return Question(wanted, terms, counted, with_length, is_about_today)

    def _names(self, clause: Clause, context: Terms | None, link: Link | None) -> tuple[Terms, list[Terms]]:
        """What a clause names, and its anchors in full."""
        named = resolution.named_attributes(self.graph, clause)
        self._owner_as_anchor(clause, named)
        for pattern in _STRAYS:
            if found := clause.find(pattern):
                stray = next(group[0] for group in found[1:] if group)
                raise QuestionError(f'"{stray.text}" is not understood here')
        if context and (pronouns := clause.all("pronoun")):
            self._refer(clause, pronouns[0], context)
        inherits = (
            context and link and (link.kind in ("before", "after", "alongside") or not clause.all("name"))
        )
        attributes = named or self._likely(clause, context.attributes if context and inherits else ())
        terms = resolution.resolve(self.graph, clause, attributes, context, self.notes)
        if context and not clause.all("name") and not clause.links:
            terms = replace(terms, entities=context.entities)
        anchors = [self._anchor(each, terms) for each in clause.links]
        for each, anchor in zip(clause.links, anchors, strict=True):
            common = tuple(attribute for attribute in terms.attributes if attribute in anchor.attributes)
            is_same_holder = terms.values and terms.values == anchor.values
            if common and each.kind in ("before", "after", "alongside") and not is_same_holder:
                terms = replace(terms, attributes=common)
        return terms, anchors

    def _anchor(self, link: Link, context: Terms) -> Terms:
        clause = link.anchor
        if stray := clause.find("(ASKING|whether|list)"):
            raise QuestionError(f'"{stray[1][0].text}" is not understood here')
        terms, anchors = self._names(clause, context, link)
        if not (
            terms.values or clause.links or choices.chooses(clause) or clause.all("period") or context.values
        ):
            raise QuestionError("say whose term the question counts from")
        if len(terms.values) > 1 or len(terms.entities) > 1:
            raise QuestionError("a question can count from only one name")
        return self._described(timing.without_handover_date(link, context), terms, anchors, "anchor")

    def _likely(self, clause: Clause, inherited: tuple[Attribute, ...]) -> list[Attribute]:
        """The attributes of a clause that has no word for one."""
        known = list(self.graph.attributes.values())

        def has_terms(attribute: Attribute) -> bool:
            return all(
                any(name == attribute.name for each in token.candidates for name, _ in each.item.roles)
                for token in clause.all("name")
            )

        # Nobody who asks what someone held means a marriage, nor a capital by "who".
        posts = [each for each in known if each.value == "PERSON" != each.entity]
        is_about_people = clause.all("who") and not clause.links
        for attributes in (inherited, posts, [] if is_about_people and posts else known):
            if fitting := [*filter(has_terms, attributes)]:
                return fitting
        return list(inherited) or posts or known

    def _owner_as_anchor(self, clause: Clause, attributes: list[Attribute] | None) -> None:
        """ "Chirac's prime minister" served under him."""
        found = clause.find("(name) possessive (?=(?:first|last|ordinal|longest|hold)* (role))")
        if found and attributes and "noun" in found[2][0].entry.forms:  # noqa: SIM102
            if not resolution.may_be_entity(found[1][0], attributes) and not clause.links:
                clause.tokens = found[0] + found[3]
                clause.links.append(Link("under", Clause(found[1])))

    def _refer(self, clause: Clause, pronoun: Token, context: Terms) -> None:
        people = [item for item in context.values + context.entities if "PERSON" in item.types]
        if len(people) == 1 and not clause.find("name .* pronoun"):
            name = Token("name", candidates=(Candidate(EXACT, people[0]),))
            clause.tokens = [name if token is pronoun else token for token in clause.tokens]
        elif not clause.find("name .* pronoun"):
            raise QuestionError(f'it is not clear whom "{pronoun.text}" means')

    def _described(self, clause: Clause, terms: Terms, anchors: list[Terms], wanted: str) -> Terms:
        _settle_words(clause, terms, wanted)
        is_many = wanted == "count" or _is_plural(clause)
        terms, edge = timing.placed_in_time(clause, terms, anchors, wanted, is_many)
        if clause.all("former") and not clause.find("former role name"):
            if not is_many and wanted != "truth":
                raise QuestionError(f'"{clause.all("former")[0].text}" does not say which one is meant')
            terms = replace(terms, has_ended=True)
        if clause.all("other") and not (terms.relations and not clause.links[0].is_direct):
            raise QuestionError(f'"{clause.all("other")[0].text}" is not understood here')
        if not choices.chooses(clause):
            return replace(terms, has_ended=True) if edge == END else terms
        choice = choices.read_choice(clause, terms, wanted, edge)
        if isinstance(choice, Order):
            return self._ordered(
                terms, choice, wanted, is_many or any("verb" in t.entry.forms for t in clause.tokens)
            )
        return replace(terms, choice=choice)

    def _ordered(self, terms: Terms, order: Order, wanted: str, may_be_several: bool) -> Terms:
        is_exclusive = terms.obeys(ONE_VALUE_AT_A_TIME)
        if order.kind == "current":
            if wanted == "truth":
                terms = replace(terms, has_ended=False)
            if order.among == VALUE and not is_exclusive and (may_be_several or wanted == "truth"):
                return replace(terms, has_ended=False)
            if not (terms.entities or terms.values) and may_be_several:
                return replace(terms, has_ended=False)
        if not (terms.entities or terms.values or terms.relations or terms.periods):
            kinds = {attribute.entity.lower() for attribute in terms.attributes}
            if not (only := self.graph.only_entity(terms.attributes[0])) or len(kinds) > 1:
                raise QuestionError(f"say which {' or '.join(sorted(kinds))} is meant")
            terms, order = (
                replace(terms, entities=only),
                replace(order, rivals=replace(order.rivals, entities=only)),
            )
        return replace(terms, choice=order)


def _wanted(clause: Clause, terms: Terms) -> str:
    asking = clause.find("(ASKING)")
    word = asking[1][0] if asking else Token("")
    # "What was the length of ...", "what is the start date of ..."
    if word.kind == "what" and (
        found := clause.find("what (?:be|be_now|possessive) .*? (how_long|how_many|when)")
    ):
        word = found[1][0] if not clause.find("(?:and|SMALL|until) (?:how_long|when)") else word
    if word.kind in ("how_many", "how_often"):
        return "count"
    if word.kind == "how_long":
        return "length"
    speaks_of_time = clause.all("years", "term", "tenure") or any(
        "tenure" in t.entry.forms for t in clause.tokens
    )
    if not word.kind and (clause.all("whether") or clause.find("^ (?:period|SMALL)* AUXILIARY")):
        return (
            VALUE if len(terms.values) > 1 and clause.all("or") else ENTITY if clause.all("or") else "truth"
        )
    if word.kind == "when" or (
        word.kind in ("what", "")
        and len(terms.values) == 1
        and (speaks_of_time or (not word.kind and clause.all(START, END)))
        and not clause.all("type", "office", "period")
        and not clause.links
    ):
        return timing.wanted_edge(clause, terms)
    if not word.kind and terms.values and not clause.all("list", "type", "office", "or"):  # noqa: SIM102
        if terms.entities or clause.all("period") or clause.links:
            return "truth" if clause.all("role", "hold", START, END) or clause.links else "position"
    return _wanted_side(clause, terms, word)


def _wanted_side(clause: Clause, terms: Terms, word: Token) -> str:
    if clause.all("or"):
        return VALUE if len(terms.values) > 1 else ENTITY
    if word.kind != "who" and clause.all("office") and terms.values and not clause.all("role"):
        return "position"
    noun = (
        clause.find("what (?:all|of|name|first|last|former|other)* (?=type|role)")
        if word.kind == "what"
        else None
    )
    side = choices.counted_part(noun[1], terms) if noun else ""
    if not side and word.kind in ("what", "") and (kind := clause.find("(?=type (?!of? name))")):
        side = choices.counted_part(kind[1], terms)
    if side == TERM:
        side = ""
    if not side and terms.values and not clause.all("role"):
        return (
            ENTITY if word.kind == "where" or (word.kind == "who" and clause.all(START, END)) else "position"
        )
    if not side and not terms.entities:
        side = ENTITY if terms.values or clause.find("SMALL what") else ""
        if word.kind == "where" and terms.attributes[0].value != "CITY":
            side = ENTITY
    side = side or VALUE
    is_person = {getattr(each, side) == "PERSON" for each in terms.attributes}
    if terms.named(side) or (word.kind == "where" and is_person == {True}):
        raise QuestionError(f'it is not clear what "{word.text or "the question"}" asks for')
    return side


def _is_present(clause: Clause, terms: Terms, wanted: str) -> bool:
    """Whether the present tense is all that says when: "Who is the president of France?"."""
    if wanted not in (VALUE, ENTITY, "truth") or clause.links or choices.chooses(clause):
        return False
    if clause.all("period", "all", "former", "be", "do", START, END) or clause.find("have|possessive hold"):
        return False
    is_verb = clause.find("(?:who|type) (role|hold)")
    if is_verb and is_verb[1][0].entry.is_plural:
        return bool(is_verb[1][0].entry.forms & {"verb"}) or is_verb[1][0].kind == "hold"
    return bool(clause.all("be_now", "do_now") or clause.find("^ who possessive")) and not _is_plural(clause)


def _is_plural(clause: Clause) -> bool:
    nouns = [token for token in clause.all("role", "type") if token.entry.forms != {"verb"}]
    if found := clause.find("who (role)"):
        nouns = [token for token in nouns if token is not found[1][0]]
    return bool(clause.all("everyone", "other") or clause.find("(?:list|who|AUXILIARY) all")) or any(
        token.entry.is_plural for token in nouns
    )


def _settle_words(clause: Clause, terms: Terms, wanted: str) -> None:
    """Decide the words that have two uses."""
    tokens = clause.tokens
    for place, token in enumerate(tokens):
        is_last_a_verb = (
            token.text == "last"
            and (wanted == "length" or bool(Clause(tokens[:place]).find("term|tenure")))
            and not choices.counted_part(tokens[place + 1 :], terms)
            and not Clause(tokens[place + 1 :]).find("^(?:tenure|VERB|number)")
        )
        is_then = token.text in ("still", "incumbent") and (clause.all("period") or clause.links)
        if is_last_a_verb or is_then:
            tokens[place] = replace(token, kind="hold")
    if clause.all("now") and clause.all("period"):
        raise QuestionError("the question names two times")


def _check_lists(clause: Clause, terms: Terms, wanted: str) -> None:
    """Two entities, or two values, are understood only as "A and B" in a list, or "A or B" in a choice."""
    for items in (terms.entities, terms.values):
        if len(items) < 2:
            continue
        is_choice = clause.all("or") and wanted in (VALUE, ENTITY)
        is_list = (
            clause.find("name and SMALL? name") and wanted not in ("truth", "count") and not terms.relations
        )
        is_list = is_list and (
            not terms.choice or (isinstance(terms.choice, Order) and items == terms.entities)
        )
        if not (is_choice or is_list) or len(terms.entities) > 1 < len(terms.values):
            raise QuestionError(f"ask about {items[0].label} and {items[1].label} one at a time")
    if clause.all("or") and len(terms.entities) < 2 > len(terms.values):
        raise QuestionError('"or" is not understood here')
