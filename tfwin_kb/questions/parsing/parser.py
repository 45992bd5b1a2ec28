"""From clauses to a question's meaning. Each token must play a part, or the question is refused."""

from collections.abc import Iterator
from dataclasses import replace

from tfwin_kb import english
from tfwin_kb.english.grammar import capitalised, joined
from tfwin_kb.errors import QuestionError
from tfwin_kb.mapping import ONE_VALUE_AT_A_TIME, Attribute
from tfwin_kb.questions import offices
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.meaning import (
    END,
    ENTITY,
    START,
    TERM,
    VALUE,
    Item,
    Order,
    Question,
    Terms,
    Timing,
    has_many_at_once,
)
from tfwin_kb.questions.parsing import choices, companions, intent, resolution, times
from tfwin_kb.questions.parsing.clauses import Clause, Link, structure
from tfwin_kb.questions.parsing.patterns import retagged, without
from tfwin_kb.questions.parsing.tokens import Token


def parse(tokens: list[Token], graph: Graph, notes: list[str]) -> Question:
    """The tokens are tidied ones. `notes` receives a line for each name or title that is read as another."""
    as_of = [token for token in tokens if token.kind == "as_of"]
    if as_of[1:]:
        raise QuestionError('the question says "as of" twice')
    clause, closing = structure([token for token in tokens if token not in as_of])
    return _Parser(graph, notes).question(clause, closing, as_of[0].period if as_of else None)


class _Parser:
    def __init__(self, graph: Graph, notes: list[str]) -> None:
        self.graph, self.notes = graph, notes
        self.remarks: list[str] = []

    def question(self, clause: Clause, closing: Clause, as_of: Timing | None) -> Question:
        terms, anchors = self._names(clause, None, ())
        wanted = intent.wanted(clause, terms)
        intent.check_topic(clause, terms, wanted)
        intent.refuse_rules(clause, terms, wanted)
        self.remarks += _assumptions(clause)
        if wanted in (START, END) and closing.all("when"):  # "When did X start, and until when?"
            wanted = "span"
        cut_off = _place_as_of(clause, wanted, as_of) if as_of else None
        is_about_today = bool(clause.all("now")) and not clause.all("period") and not clause.links
        if wanted == END and clause.find("when do_now") and not choices.chooses(clause):
            terms = replace(terms, has_ended=False)  # "When does her term end?"
        if intent.is_about_the_present(clause, terms, wanted):
            clause.tokens.append(Token("last" if cut_off else "now", "now"))
        counted = intent.counted(clause, terms) if wanted == "count" else ""
        if wanted == "length":
            intent.check_length(clause, terms)
        if intent.lacks_an_entity(clause, terms, wanted):
            terms = replace(terms, entities=self._only_entity(terms))
        terms = resolution.by_own_title(clause, terms)
        roles = clause.all("role")
        is_about_the_leader = wanted == VALUE and bool(roles) and all(each.entry.is_leading for each in roles)
        terms = replace(terms, end_cause=_cause(clause, terms))
        terms = self._described(clause, terms, anchors, wanted, cut_off)
        if wanted == "span" and terms.relations and clause.links[0].is_verb and not clause.all("hold"):
            wanted = START if terms.relations[0].kind == "next" else END  # "When did X succeed Y?"
        intent.check_lists(clause, terms, wanted)
        return Question(
            wanted,
            terms,
            counted,
            with_length=bool(clause.all("how_long") or closing.all("how_long")),
            is_about_today=is_about_today,
            is_about_the_leader=is_about_the_leader,
            counts_mandates=counted == TERM and intent.speaks_of_mandates(clause),
            remarks=tuple(self.remarks),
        )

    def _names(
        self, clause: Clause, context: Terms | None, inherited: tuple[Attribute, ...]
    ) -> tuple[Terms, list[Terms]]:
        """What a clause names, and its anchors in full. `context` is the clause whose anchor this is."""
        named = resolution.named_attributes(self.graph, clause)
        if named and all(link.kind == "during" for link in clause.links):
            companions.link_companion(self.graph, clause, named)
        intent.refuse_strays(clause)
        if context:
            companions.refer(clause, context)
        attributes = named or resolution.likely_attributes(self.graph, clause, inherited)
        terms = resolution.resolve(self.graph, clause, attributes, context, self.notes)
        terms = replace(terms, role=self._local_title(clause, terms), is_acting=bool(clause.all("acting")))
        if context and not clause.all("name") and not clause.links:
            terms = replace(terms, entities=context.entities)
        anchors = [self._anchor(link, terms, clause) for link in clause.links]
        for link, anchor in zip(clause.links, anchors, strict=True):
            common = tuple(attribute for attribute in terms.attributes if attribute in anchor.attributes)
            if link.kind in ("before", "after") and not terms.values:
                common = tuple(each for each in common if not has_many_at_once(each)) or common
            is_one_career = terms.values and (terms.values == anchor.values or times.is_anonymous(anchor))
            if (
                common
                and link.keeps_attribute
                and not (is_one_career and (named or anchor.values or not anchor.entities))
            ):
                terms = replace(terms, attributes=common)
            if not (named or clause.all("name") or link.keeps_attribute or link.kind == "under"):
                terms = replace(terms, attributes=anchor.attributes)  # no other office was spoken of
            if link.kind == "alongside" and not self._may_share_entity(terms, anchor):
                link.kind = "during"  # "the French president alongside Reagan"
        return terms, anchors

    def _local_title(self, clause: Clause, terms: Terms) -> str:
        """A title that is not the attribute's own, such as "chancellor". The answer says how it was read."""
        own = {english.role(each.noun) for each in terms.attributes}
        names = {each.name for each in terms.attributes}
        for token in clause.all("role"):
            role = token.entry.role
            is_other = role not in own and english.is_office(role) and names <= token.entry.attributes
            if is_other or not (role or token.entry.is_leading or token.entry.forms != {"noun"}):
                self.notes.append(
                    f'Read "{token.text}" as {joined([e.noun for e in terms.attributes], "or")}.'
                )
                return role
        return ""

    def _may_share_entity(self, terms: Terms, anchor: Terms) -> bool:
        return not (terms.entities and anchor.values) or any(
            self.graph.share_a_term(each, anchor.values[0], terms.entities[0]) for each in anchor.attributes
        )

    def _anchor(self, link: Link, context: Terms, main: Clause) -> Terms:
        clause = link.anchor
        if stray := clause.find("(ASKING|whether|list|^and|^or)"):
            raise QuestionError(f'"{stray[1][0].text}" is not understood here')
        is_at_home = link.kind == "during" and not (context.entities or context.values or clause.all("role"))
        if link.kind == "under" or is_at_home:
            clause.tokens = [
                companions.as_colleague(self.graph, each, context.attributes) for each in clause.tokens
            ]
        is_handover = main.all(START) and clause.all(END) and not (context.entities or context.values)
        inherits = link.keeps_attribute or is_handover or not clause.all("name")
        terms, anchors = self._names(clause, context, context.attributes if inherits else ())
        if link.kind == "under":  # in the years in which X led, not those in which X was a deputy
            others = tuple(each for each in terms.attributes if each not in context.attributes)
            leading = tuple(each for each in others if offices.leads(each))
            terms = replace(terms, attributes=leading or others or terms.attributes)
        terms = replace(terms, end_cause=self._anchors_cause(link, main, context))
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

    def _anchors_cause(self, link: Link, main: Clause, context: Terms) -> str:
        """A death is the end of a term where the question shows that it came in office, or the graph does."""
        verb = next((each for each in link.anchor.all(END) if each.entry.event in ("dies", "removed")), None)
        if not verb:
            return ""
        is_succession = link.kind in ("before", "after") or bool(main.all(START))
        is_in_office = link.anchor.find("end hold") or any(each.kind == "under" for each in main.links)
        # "Who was vice president when X died?" asks for X's own deputy.
        is_deputy = main.all("role") and not context.entities and offices.is_deputy(context.attributes[0])
        if verb.entry.event == "dies" and not (is_succession or is_in_office or is_deputy):
            return "dies"
        self.remarks.append(
            f'"{capitalised(verb.text)}" is read as the end of the term, whatever its cause'
            + ", and the question as one of succession" * is_succession
            + "."
        )
        return ""

    def _described(
        self, clause: Clause, terms: Terms, anchors: list[Terms], wanted: str, until: Timing | None = None
    ) -> Terms:
        _settle_words(clause, terms, wanted)
        if clause.links and clause.links[0].kind in ("longer_than", "shorter_than"):
            if choices.chooses(clause) or clause.all("period", START, END, "former"):
                raise QuestionError("only whole terms can be compared by length")
            return replace(terms, choice=choices.compared_with(terms, clause.links[0].kind, anchors[0]))
        is_many = wanted == "count" or intent.is_plural(clause)
        terms, edge = times.placed_in_time(clause, terms, anchors, wanted, is_many)
        if until:
            terms = replace(terms, timings=(*terms.timings, until))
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
            # However a tenure is divided, its first mandate starts with it and its last ends with it.
            is_outer = choice.rank == 1 and wanted == (START if choice.kind == "first" else END)
            if choice.among == TERM and choice.kind != "current" and not is_outer:
                choice = replace(choice, of_mandates=intent.speaks_of_mandates(clause))
            return self._ordered(terms, choice, wanted, is_many or clause.has_form("verb"))
        return replace(terms, choice=choice)

    def _ordered(self, terms: Terms, order: Order, wanted: str, may_be_several: bool) -> Terms:
        is_named = bool(terms.entities or terms.values)
        if order.rank > 1 and order.among == VALUE:
            times.require_a_line(terms)
        if order.kind == "current":
            is_one_of_many = order.among == VALUE and not terms.obeys(ONE_VALUE_AT_A_TIME)
            if wanted == "truth":
                terms = replace(terms, has_ended=False)
            if (may_be_several and (is_one_of_many or not is_named)) or (
                wanted == "truth" and is_one_of_many
            ):
                return replace(terms, has_ended=False)
        if not (is_named or terms.relations or any(each.preposition != "as of" for each in terms.timings)):
            only = self._only_entity(terms)
            terms, order = (
                replace(terms, entities=only),
                replace(order, rivals=replace(order.rivals, entities=only)),
            )
        return replace(terms, choice=order)

    def _only_entity(self, terms: Terms) -> tuple[Item, ...]:
        """A graph of one country needs no word on which is meant."""
        entities = {
            entity
            for attribute in terms.attributes
            for entity in self.graph.entities(attribute, -1 if terms.role else 2)
            if not terms.role or self.graph.has_title(attribute.name, entity.number, terms.role)
        }
        if len(entities) == 1:
            return tuple(entities)
        home = self.graph.home
        if home and self.graph.rows(terms.attributes, {ENTITY: [home.number]}):
            self.remarks.append(f"The question names no country, and is taken to mean {home.label}.")
            return (home,)
        kinds = sorted({attribute.entity_type.noun for attribute in terms.attributes})
        raise QuestionError(f"say which {' or '.join(kinds)} is meant")


def _assumptions(clause: Clause) -> Iterator[str]:
    """What the answer must say of words that are read in one of two ways, or passed over."""
    if clause.all("independent", "independence"):
        yield "The graph has no dates of independence, so all its terms count."
    is_the_last = clause.find("^who be last name? role") and clause.all("last")[0].text == "last"
    if is_the_last and not (clause.links or clause.all("period") or intent.is_plural(clause)):
        yield '"Last" is read as the latest; "previous" gives the one before.'


def _place_as_of(clause: Clause, wanted: str, as_of: Timing) -> Timing | None:
    """Make "as of" the clause's own time, or else return it as the time after which no term counts."""
    if _looks_back(clause, wanted):
        clause.tokens = retagged("(now)", clause.tokens, "last")  # current then, so last up to then
        return as_of._replace(first=None)
    clause.tokens = [
        *without("(now)", clause.tokens),
        Token("period", period=as_of._replace(preposition="in")),
    ]
    return None


def _looks_back(clause: Clause, wanted: str) -> bool:
    """Whether "as of" only cuts later terms off, as in "the longest-serving", or is the time asked about."""
    is_dated = clause.all("period", START, END, "former", "change", "all") or clause.find("have hold")
    return bool(is_dated or clause.links or choices.chooses(Clause(without("(now)", clause.tokens)))) or (
        wanted not in (VALUE, ENTITY, "truth", "position")
    )


def _cause(clause: Clause, terms: Terms) -> str:
    """The cause that a term's end must have. "When did X resign?" is content with any."""
    events = {token.entry.event for token in clause.all(END)}
    if not (terms.values or clause.all("period") or clause.links):
        return next(iter(events & {"dies", "removed", "resigns"}), "")
    return next(iter(events & {"dies", "removed"}), "")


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
