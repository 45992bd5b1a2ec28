from pathlib import Path

import pytest

from tfwin_kb import Attribute, KnowledgeBase

SHIPPED = ("capital", "ceo", "coach", "foreign_minister", "player", "president", "prime_minister", "spouse")
# A user's own attributes: one with nothing but its name, and one that pairs two people.
MAYOR = {"name": "mayor", "entity": "CITY", "value": "PERSON", "seeds": ["$CITY mayor $PERSON"]}
MENTOR = {
    "name": "mentor",
    "entity": "PERSON",
    "value": "PERSON",
    "seeds": ["$PERSON 's mentor $PERSON2"],
    "wikidata": {"property": "P1066", "subject": "entity"},
    "wording": {"nouns": ["mentor", "teacher"], "verbs": ["mentor", "teach"]},
}


@pytest.fixture(scope="session")
def world():
    """Well-known terms, with some left out, blurred or undated on purpose."""
    attributes = [*SHIPPED, *map(Attribute.from_dict, (MAYOR, MENTOR))]
    return KnowledgeBase.build(Path(__file__).with_name("world.csv"), attributes)
