"""`ask` as a whole process on 50,000 terms, for each kind of question."""

import subprocess
from pathlib import Path

from benchmarks.harness import COMMAND, cost, invented_facts, scratch, shared_folder
from tfwin_kb import KnowledgeBase
from tfwin_kb.terminal import table

TERMS = 50_000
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
}


def main(shared: Path) -> None:
    with scratch() as folder:
        facts, path = invented_facts(folder / "facts.txt", TERMS), folder / "kb"
        subprocess.run([*COMMAND, "build", facts, "--attribute", "president", "--out", path], check=True)
        kb = KnowledgeBase.open(path)
        term, other = kb.terms.iloc[TERMS // 2], kb.terms.iloc[0]
        value = term["value_label"]
        names = {
            "entity": term["entity_label"],
            "other": other["entity_label"],
            "value": value,
            "misspelt": value[:-2] + value[-1] + value[-2],
            "year": term["start"],
        }
        commands = {kind: [*COMMAND, "ask", path, text.format(**names)] for kind, text in QUESTIONS.items()}
        kb.query("ASK {}")  # makes the store

        def forget_index() -> None:
            for index in kb.snapshot().cache.glob("questions-*"):
                index.unlink()

        rows = [
            (
                "first question, which makes the index",
                *cost(commands["holder in a year"], before=forget_index),
            )
        ]
        rows += [(kind, *cost(command)) for kind, command in commands.items()]
        print(table(["question", "seconds", "MB"], rows))


if __name__ == "__main__":
    main(shared_folder())
