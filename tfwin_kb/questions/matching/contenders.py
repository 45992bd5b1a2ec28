"""The terms that can matter to a total over the whole graph, found in the index without reading the rest."""

from dataclasses import replace

from tfwin_kb.questions.index import rows
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.matching.totals import STATED, TESTS
from tfwin_kb.questions.meaning import ATTRIBUTE, SPELL, TERM, Measure, Terms

# Where no term of a group is odd, its total is a plain sum or count. Any other is null.
_ODD = rows.REPEAT | rows.CONTINUES
_LENGTH = f"iif(min(flags & {STATED | rows.REPEAT} = {STATED}), sum(years), NULL)"
_NUMBER = f"iif(max(flags & {_ODD}), NULL, count(*))"
_PLAIN_TOTALS = {"years": _LENGTH, TERM: _NUMBER, SPELL: _NUMBER}
_ROUNDING = 6  # decimal places; a sum may differ from `totals`' in its last bits


def contenders(graph: Graph, terms: Terms) -> list[int] | None:
    """Their ids: all but those whose plain totals lose, and lose by more than the runner-up's does.

    None unless the description compares totals, and names only attributes.
    """
    measure = terms.choice
    if not isinstance(measure, Measure) or measure.than or measure.test == "=":
        return None
    if not measure.rivals == replace(terms, choice=None) == Terms(terms.attributes):
        return None
    total = _PLAIN_TOTALS.get(measure.quantity, f"count(DISTINCT {measure.quantity})")
    parts = ", ".join("id" if part == TERM else part for part in (*measure.per, ATTRIBUTE))
    groups = graph.select(f"{total}, group_concat(id)", terms.attributes, {}, f"NOT is_copy GROUP BY {parts}")
    amounts = {amount: round(amount, _ROUNDING) for amount in {each for each, _ in groups} - {None}}
    runner_up = []
    if measure.test in TESTS:
        test = TESTS[measure.test]
        losing = {each for each in amounts if not test(each, measure.number)}
        losing = {each for each in losing if each == measure.number or amounts[each] != measure.number}
    else:
        is_most = measure.test == "most"
        leading = sorted(set(amounts.values()), reverse=is_most)[: measure.number]
        losing = {each for each, near in amounts.items() if near not in leading}
        best = (max if is_most else min)(losing, default=None)
        runner_up = [next(ids for amount, ids in groups if amount == best)] if losing else []
    kept = [ids for amount, ids in groups if amount not in losing] + runner_up
    return [int(each) for ids in kept for each in ids.split(",")]
