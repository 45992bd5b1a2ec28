"""Cutting our own Turtle into small graphs that the shapes can check one by one."""

import re
from collections import defaultdict
from collections.abc import Iterator

_STATEMENTS = 1000  # in a part, unless more must be compared with each other
_STATEMENT = re.compile(rb"(\S+) p:(\S+) statement:.*\n.*\n.*\n +ps:\S+ (\S+)")
_LABEL = re.compile(rb"^((\S+) rdfs:label .*) [;.]$", re.MULTILINE)
_TIME_VALUE = re.compile(rb"value:[-\d]+")
# A fifth of a statement's triples. No literal can fit these, since each ends with a line.
_UNREAD = [
    re.compile(rb", wikibase:BestRank(?= ;\n)"),
    re.compile(rb' ; wdt:P\d+ [^\s"]+(?= \.\n)'),
    re.compile(rb"\n    tfwin:(?:firstYear|startSource|endSource) .* ;(?=\n)"),
]


def parts(turtle: bytes) -> Iterator[list[bytes]]:
    """Each part's blocks: statements with their attributes, labels and time values. Then all time values.

    Statements that share a subject or an object under one property stay together, as invariants compare them.
    What no shape reads is left out: what references say, best ranks, direct claims and estimates.
    """
    prefixes, *blocks = turtle.split(b"\n\n")
    head, statements, times = [prefixes], {}, {}
    labels: dict[bytes, bytes] = {}
    for block in blocks:
        if found := _STATEMENT.match(block):
            statements[block] = found.groups()
        elif block.startswith(b"value:"):
            times[block.partition(b" ")[0]] = block
        elif b" a tfwin:Attribute " in block.partition(b"\n")[0]:
            head.append(block)
        elif not block.startswith(b"reference:"):
            labels.update((node, line + b" .") for line, node in _LABEL.findall(block))
    for part in _filled(_connected(statements)):
        text = b"\n".join(part)
        for unread in _UNREAD:
            text = unread.sub(b"", text)
        items = {node for block in part for node in statements[block]}
        yield [
            *head,
            text,
            *(labels[node] for node in items if node in labels),
            *(times.get(node, b"") for node in set(_TIME_VALUE.findall(text))),
        ]
    yield [prefixes, *times.values()]


def _connected(statements: dict[bytes, tuple[bytes, ...]]) -> list[list[bytes]]:
    leaders: dict[bytes, bytes] = {}

    def leader(node: bytes) -> bytes:
        while (above := leaders.setdefault(node, node)) != node:
            leaders[node] = node = leaders[above]
        return node

    for subject, claim, object_ in statements.values():
        leaders[leader(claim + subject)] = leader(claim + object_)
    groups = defaultdict(list)
    for block, (_, claim, object_) in statements.items():
        groups[leader(claim + object_)].append(block)
    return list(groups.values())


def _filled(groups: list[list[bytes]]) -> Iterator[list[bytes]]:
    part: list[bytes] = []
    for group in sorted(groups, key=len, reverse=True):
        part += group
        if len(part) >= _STATEMENTS:
            yield part
            part = []
    yield part
