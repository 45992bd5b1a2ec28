"""The explorer's search: how often it finds a person whose surname is typed with one slip."""

import random
from collections.abc import Callable
from pathlib import Path
from string import ascii_lowercase

from benchmarks.harness import shared_folder
from tfwin_kb import KnowledgeBase, names
from tfwin_kb.terminal import table
from tfwin_kb.web.catalog import Catalog

PEOPLE, SHORTEST = 500, 4
# Each takes a word, a place in it that is not the last, and a letter.
SLIPS: dict[str, Callable[[str, int, str], str]] = {
    "letter left out": lambda word, at, _: word[:at] + word[at + 1 :],
    "letter added": lambda word, at, letter: word[:at] + letter + word[at:],
    "wrong letter": lambda word, at, letter: word[:at] + letter + word[at + 1 :],
    "letters swapped": lambda word, at, _: word[:at] + word[at + 1] + word[at] + word[at + 2 :],
}


def main(shared: Path) -> None:
    folder = shared / "data/questions"
    attributes = ["president", "prime_minister", "foreign_minister", *folder.glob("*.toml")]
    catalog = Catalog(KnowledgeBase.build(folder / "facts.csv", attributes).snapshot())
    people = catalog.items[catalog.items["side"] == "value"].sort_values("id")
    surnames = {row.id: names.significant_words(row.label)[-1] for row in people.itertuples()}
    chance = random.Random(0)
    sample = chance.sample([each for each in surnames.items() if len(each[1]) >= SHORTEST], PEOPLE)
    rows = []
    for kind, slip in SLIPS.items():
        places = []
        for person, surname in sample:
            typed = surname
            while typed == surname:
                typed = slip(surname, chance.randrange(len(surname) - 1), chance.choice(ascii_lowercase))
            found = [item for _, item in catalog.search(typed).items]
            places.append(found.index(person) if person in found else None)
        listed = [place for place in places if place is not None]
        rows.append((kind, len(listed) / PEOPLE, sum(place < 10 for place in listed) / PEOPLE))
    print(table([f"{PEOPLE} of {len(people):,} people", "found", "among the first ten"], rows))


if __name__ == "__main__":
    main(shared_folder())
