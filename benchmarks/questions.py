"""`ask` and `check` as whole processes: on 50,000 terms, and on 3,000 terms of one office.

Then the accuracy of `ask` on other people's questions.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import COMMAND, Cost, cost, invented_facts, scratch, shared_folder
from tfwin_kb import KnowledgeBase
from tfwin_kb.terminal import table

TERMS, IN_ONE_OFFICE = 50_000, 3_000
QUESTIONS = {
    "holder in a year": "Who was president of {entity} in {year}?",
    "misspelt name": "When was {misspelt} president?",
    "length": "How long was {value} president?",
    "successor": "Who succeeded {value}?",
    "first": "Who was the first president of {entity}?",
    "third": "Who was the third president of {entity}?",
    "longest": "Who was the longest-serving president of {entity}?",
    "count": "How many presidents has {entity} had?",
    "join in time": "Who was president of {other} while {value} was president of {entity}?",
    "yes or no": "Was {value} president of {other} in {year}?",
    "all entities in a year": "Who took office in 1855?",
    "holders of all entities in a year": "Who were the presidents in 1900?",
    "longest of all terms": "Who was the longest-serving president?",
    "all who served twice": "Who served more than one term?",
    "all who served long": "Who was president for more than 4 years?",
    "all at the time of one": "Who was president while {value} was president?",
    "count of all": "How many presidents were there?",
}


def main(shared: Path) -> None:
    with scratch() as folder:
        many = invented_facts(folder / "many.txt", TERMS)
        sizes = [dict(_costs(facts)) for facts in (many, _one_office(many, folder / "one.csv"))]
    rows = [(kind, *first, *sizes[1][kind]) for kind, first in sizes[0].items()]
    print(table(["", f"{TERMS:,} terms: s", "CPU s", "MB", "one office: s", "CPU s", "MB"], rows), flush=True)
    subprocess.run([sys.executable, shared / "tools/score_questions.py"], check=True)


def _one_office(facts: Path, path: Path) -> Path:
    """Some of the same holders, one after another in one country, for four months each."""
    holders = [line.split("\t")[3] for line in facts.read_text().splitlines()[:IN_ONE_OFFICE]]
    days = [f"{1000 + turn // 3}-{1 + turn % 3 * 4:02d}-01" for turn in range(IN_ONE_OFFICE + 1)]
    rows = (f"chile,{holder},{days[turn]},{days[turn + 1]}\n" for turn, holder in enumerate(holders))
    path.write_text("entity,value,start,end\n" + "".join(rows))
    return path


def _costs(facts: Path) -> Iterator[tuple[str, Cost]]:
    path = facts.with_suffix("")
    subprocess.run([*COMMAND, "build", facts, "--attribute", "president", "--out", path], check=True)
    terms = KnowledgeBase.open(path).terms
    term, other = terms.iloc[len(terms) // 2], terms.iloc[0]
    value = term["value_label"]
    names = {
        "entity": term["entity_label"],
        "other": other["entity_label"],
        "value": value,
        "misspelt": value[:-2] + value[-1] + value[-2],
        "year": term["start"][:4],
    }
    commands = {kind: [*COMMAND, "ask", path, text.format(**names)] for kind, text in QUESTIONS.items()}
    yield "first question after the build", cost(commands["holder in a year"], runs=1)
    yield from ((kind, cost(command)) for kind, command in commands.items())
    yield "count of all, with every term as JSON", cost([*commands["count of all"], "--json"])
    (more := facts.with_name("more.txt")).write_text("utopia\t1901\t1904\tana_vera\n")
    subprocess.run([*COMMAND, "add", path, more], check=True, stdout=subprocess.DEVNULL)
    yield "first after an add", cost(commands["holder in a year"], runs=1)
    shutil.rmtree(path / ".cache")
    yield "first after the cache is deleted", cost(commands["holder in a year"], runs=1)
    yield "check", cost([*COMMAND, "check", path], runs=1)


if __name__ == "__main__":
    main(shared_folder())
