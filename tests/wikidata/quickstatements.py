"""What a batch of QuickStatements does to an item, as read from the source of its two runners."""

import copy
from dataclasses import dataclass, field

# Which of several statements with one item, property and value each runner adds to after a forced line.
RUNNERS = {"browser": -1, "background": 0}


@dataclass
class Statement:
    claim: tuple
    qualifiers: list = field(default_factory=list)
    references: list = field(default_factory=list)


def carry_out(text, statements, runner):
    statements = copy.deepcopy(list(statements))
    for line in text.splitlines():
        item, name, value, *cells = line.split("\t")
        claim, forced = (item, name.lstrip("!"), value), name.startswith("!")
        if forced or all(each.claim != claim for each in statements):
            statements.append(Statement(claim))
        target = [each for each in statements if each.claim == claim][RUNNERS[runner] if forced else 0]
        pairs = [(key.lstrip("!"), cell) for key, cell in zip(cells[::2], cells[1::2], strict=True)]
        target.qualifiers += [pair for pair in pairs if pair[0][0] == "P" and pair not in target.qualifiers]
        # All the sources of a line become one reference, and Wikibase keeps no reference twice.
        sources = [pair for pair in pairs if pair[0][0] == "S"]
        if sources and sources not in target.references:
            target.references.append(sources)
    return statements
