"""Two questions in one: "the first president and prime minister of India", "who ... and who ...?"."""

from collections.abc import Iterator

from tfwin_kb.questions.parsing.clauses import without_closing
from tfwin_kb.questions.parsing.patterns import find
from tfwin_kb.questions.parsing.tokens import Token

_ORDER = "(?:first|last|ordinal|now|penultimate)"
_OFFICE = f"{_ORDER}? name? role (?:SMALL name)? period?"
_TIMED = f"period | {_ORDER} | be_now | OVERLAP | SEQUENCE | longest | shortest"


def splits(tokens: list[Token]) -> Iterator[list[list[Token]]]:
    """Ways to read tidied tokens as two questions. Without a time, "A and B" could mean one who was both."""
    if find("both", tokens):
        return
    whole = find("^(.*? (?:name|role) .*?) comma? and (SMALL? ASKING .*? name .*) $", tokens)
    if whole and not without_closing(tokens)[1]:
        yield [whole[1], whole[2]]
    if found := find(f"({_ORDER}) and ({_ORDER}) (?=name? role)", tokens):
        yield _each(found)
    if found := find("(SEQUENCE) and (SEQUENCE)", tokens):
        yield _each(found)
    if not find(_TIMED, tokens):
        return
    if found := find("(role) and (role)", tokens):
        yield _each(found)
    if (found := find(f"({_OFFICE}) and ({_OFFICE})", tokens)) and all(
        find("name", each) for each in found[1:3]
    ):
        first, second = found[1:3]
        # A time that is said once, at the end, is of both.
        shared = second[-1:] if second[-1].period and not find(_TIMED, first) else []
        yield _each([found[0], first + shared, second, found[3]])
    if found := find("(name period) and (name period)", tokens):
        yield _each(found)
    found = find("(period) and (period)", tokens)
    if found and find("^(?:who|what)", tokens) and all(map(_is_one_date, found[1] + found[2])):
        yield _each(found)


def _each(found: list[list[Token]]) -> list[list[Token]]:
    before, first, second, after = found
    return [before + first + after, before + second + after]


def _is_one_date(token: Token) -> bool:
    return token.period is not None and token.period.first == token.period.last
