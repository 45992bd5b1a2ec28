"""What a main clause asks for, and the checks that it asks nothing more."""

from tfwin_kb.errors import QuestionError
from tfwin_kb.questions.meaning import END, ENTITY, START, TERM, VALUE, Order, Terms, side_type
from tfwin_kb.questions.parsing import choices, times
from tfwin_kb.questions.parsing.clauses import Clause
from tfwin_kb.questions.parsing.tokens import Token

_SECOND_QUESTION = "when|how_long|what|where|end|until|SMALL (?:when|what|how_long)"
# Each pattern's group is a word that is left without a part to play.
_STRAYS = (
    "(than|together|directly|next|previous|both|new|installed|place|numbered|senior|junior)",
    "(?<!number|anyone|most) (apart)",  # "the non-consecutive president"
    "(?<!name) (or)",  # "president or prime minister"
    "(or) (?!SMALL? name)",
    "^(?:(?!end|when).)* (from) (?!when|how_many)",  # "the president from Texas"
    "(since|until|between) (?!when)",  # with no date after it
    f"name (and) (?!SMALL? name|start|{_SECOND_QUESTION})",  # "who led Chile and served longest"
    f"role (and) (?!{_SECOND_QUESTION})",  # "who was president and prime minister"
    "(?:who|whose) .* (who|how_many|how_often)",  # "who succeeded whom"
    "how_many .* (who|what|when|how_many|how_long|longest|shortest|most|fewest)",
    "name (list)",
    "come (to)",  # "when did Fox come to Chile"
    "(independent) (?!name)",  # "the independent president"
)


def refuse_strays(clause: Clause) -> None:
    for pattern in _STRAYS:
        if found := clause.find(pattern):
            raise QuestionError(f'"{found[1][0].text}" is not understood here')


def wanted(clause: Clause, terms: Terms) -> str:
    word = _question_word(clause)
    if word.kind in ("how_many", "how_often"):
        return "count"
    if word.kind == "how_long":
        return "length"
    if word.kind == "which_number":
        if len(terms.values) != 1 or clause.links or choices.chooses(clause):
            raise QuestionError("say whose number is meant")
        return "rank"
    if clause.all("change") and word.kind in ("who", "what", "where", "") and not terms.entities:
        return ENTITY
    if not word.kind and (clause.all("whether") or clause.find("^(?:period|SMALL)* AUXILIARY")):
        return _wanted_side(clause, terms, word) if clause.all("or") else "truth"
    is_about_a_term = (
        word.kind in ("what", "")
        and len(terms.values) == 1
        and not (clause.all("type", "office", "period") or clause.links)
        and (
            clause.all("years", "term", "tenure")
            or clause.has_form("tenure")
            or (not word.kind and clause.all(START, END))
        )
    )
    if word.kind == "when" or is_about_a_term:
        return times.wanted_edge(clause, terms)
    is_statement = not word.kind and terms.values and not clause.all("list", "type", "office", "or")
    if is_statement and (terms.entities or clause.all("period") or clause.links):
        return "truth" if clause.all("role", "hold", START, END) or clause.links else "position"
    return _wanted_side(clause, terms, word)


def _question_word(clause: Clause) -> Token:
    # "What was the length of ...", "What is the start date of ..."
    inner = clause.find(
        "^(?:(?!ASKING).)* what (?:be|be_now|possessive) .*? (?<!and|SMALL|until) (how_long|how_many|when)"
    )
    found = inner or clause.find("(ASKING)")
    return found[1][0] if found else Token("")


def _wanted_side(clause: Clause, terms: Terms, word: Token) -> str:
    if clause.all("or"):
        return VALUE if len(terms.values) > 1 else ENTITY
    has_role = bool(clause.all("role"))
    if word.kind != "who" and clause.all("office") and terms.values and not has_role:
        return "position"
    noun = None
    if word.kind in ("what", ""):
        noun = clause.find("what (?:all|of|name|first|last|former|other)* (?=type|role)")
        noun = noun or clause.find("(?=type (?!of? name))")
    side = choices.counted_part(noun[1], terms) if noun else ""
    if side in ("", TERM):
        if terms.values and not has_role:
            is_about_place = clause.all(START, END) or (
                word.kind == "where" and clause.find("VERB|period|do|be")
            )
            return ENTITY if word.kind in ("where", "who") and is_about_place else "position"
        is_where = word.kind == "where" and not terms.attributes[0].value_type.is_place
        is_entity = not terms.entities and (terms.values or is_where or clause.find("SMALL what"))
        side = ENTITY if is_entity else VALUE
    is_person = all(side_type(each, side).is_person for each in terms.attributes)
    is_place = all(side_type(each, side).is_place for each in terms.attributes)
    if (
        terms.named(side)
        or (word.kind == "where" and is_person)
        or (word.kind == "who" and is_place and terms.values)
    ):
        raise QuestionError(f'it is not clear what "{word.text or "the question"}" asks for')
    return side


def counted(clause: Clause, terms: Terms) -> str:
    """The part of a term that "how many" counts."""
    found = clause.find("how_many")
    if not found:
        return TERM
    if clause.all("change") and not clause.find("how_many type"):
        return TERM
    part = VALUE if clause.find("how_many AUXILIARY") else choices.counted_part(found[1], terms)
    if not part or (clause.all("office") and not clause.all("term") if part == TERM else terms.named(part)):
        raise QuestionError("it is not clear what should be counted")
    return part


def is_about_the_present(clause: Clause, terms: Terms, asked: str) -> bool:
    """Whether the present tense, or the lack of any, is all that says when: "Who is president of France?"."""
    if clause.links or choices.chooses(clause) or clause.all("period", "all", "former", "change"):
        return False
    if asked in (START, END, "length"):  # "When did the president take office?"
        is_ongoing = asked == START or clause.find("be_now | do_now | have .* hold")
        return bool(is_ongoing and terms.entities) and not (terms.values or is_plural(clause))
    if asked not in (VALUE, ENTITY, "truth") or clause.all("be", "do", START, END):
        return False
    if clause.find("(?:have|possessive) hold"):
        return False
    verb = clause.find("(?:who|type) (role|hold)")
    if verb and verb[1][0].entry.is_plural:
        return "verb" in verb[1][0].entry.forms or verb[1][0].kind == "hold"
    is_bare = asked == VALUE and not (clause.find("VERB|have") or clause.has_form("verb") or terms.values)
    return bool(is_bare or clause.find("be_now | do_now | ^(?:who|what) possessive")) and not is_plural(
        clause
    )


def is_plural(clause: Clause) -> bool:
    verb = clause.find("who (role)")
    nouns = [each for each in clause.all("role", "type") if not (verb and each is verb[1][0])]
    return bool(clause.find("everyone | other | change | (?:list|who|AUXILIARY) all")) or any(
        token.entry.is_plural and token.entry.forms != {"verb"} for token in nouns
    )


def check_topic(clause: Clause, terms: Terms, asked: str) -> None:
    """Without a word for an attribute, the rest must show that terms are meant, unlike "What is Chile?"."""
    if clause.all("role") or clause.links:
        return
    if terms.values:
        is_journey = (
            terms.entities
            and terms.attributes[0].entity_type.is_place
            and clause.find("(?:start|end) name $")
        )
        is_clear = not is_journey or any(token.entry.event for token in clause.tokens)
    else:
        is_clear = bool(clause.all("who", "whose") or asked == "count") and bool(
            clause.find("VERB|office|term|type .* period")
        )
        is_clear = is_clear and bool(terms.entities or clause.all("period") or choices.measures(clause))
    if not is_clear:
        raise QuestionError("the question does not say which attribute it is about")


def refuse_rules(clause: Clause, terms: Terms, asked: str) -> None:
    """ "How long does the president serve?" is about the office's rules, and not about its latest holder."""
    if terms.values or clause.links or clause.all("period") or choices.chooses(clause):
        return
    is_present = clause.all("do_now") or (asked == "length" and clause.all("be_now"))
    is_about_rules = is_present and asked in (START, END, "span", "length")
    if is_about_rules or clause.find("^what do_now .* do_now $ | ^what be_now .* called"):
        raise QuestionError("the graph has the holders of an office, and not its rules, duties or titles")


def check_length(clause: Clause, terms: Terms) -> None:
    """Refuse "How long after X did Y start?" and "How long was X president under Y?"."""
    is_part_of_term = terms.values and (clause.all(START, END) or clause.links)
    if is_part_of_term or clause.links[1:] or (clause.links and clause.find("how_long $")):
        raise QuestionError("only the length of whole terms, or of those in a period, can be given")


def lacks_an_entity(clause: Clause, terms: Terms, asked: str) -> bool:
    """Whether one holder is asked for, with nothing to say of what: "Who was president in 2005?"."""
    is_placed = terms.entities or terms.values or clause.links or clause.all(START, END)
    return not (is_placed or asked in ("count", ENTITY) or is_plural(clause) or choices.measures(clause))


def speaks_of_mandates(clause: Clause) -> bool:
    """A "term" is one mandate, whereas a "time" or a "stint" runs until the holder leaves."""
    is_apart = clause.all("apart") or any(token.text == "separate" for token in clause.tokens)
    return not is_apart and any(token.text.startswith(("term", "mandate")) for token in clause.all("term"))


def check_lists(clause: Clause, terms: Terms, asked: str) -> None:
    """Two entities, or two values, are understood only as "A and B" in a list, or "A or B" in a choice."""
    several = [items for items in (terms.entities, terms.values) if len(items) > 1]
    if clause.all("or") and not several:
        raise QuestionError('"or" is not understood here')
    for items in several:
        is_choice = clause.all("or") and asked in (VALUE, ENTITY)
        is_list = (
            clause.find("name and SMALL? name")
            and asked not in ("truth", "count")
            and not terms.relations
            and (not terms.choice or (isinstance(terms.choice, Order) and items == terms.entities))
        )
        if not (is_choice or is_list) or len(several) > 1:
            raise QuestionError(f"ask about {items[0].label} and {items[1].label} one at a time")
