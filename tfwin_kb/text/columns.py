"""What an observation keeps of its reading, so that the corpus-wide steps can be taken again."""

EXTRA_COLUMNS = {
    "fingerprint": "int64",  # of the document's words; 0 if the observation is not from a document
    "position": "int32",  # of the pair in its document
    "traits": "int16",
    "read_types": "category",  # the entity's and the value's, with a space between them
    "read_pattern": "category",
    "read_entity": "category",
    "read_alias": "category",  # what the document also calls the entity, joined by "|"
    "read_value": "category",
}


class Trait:
    """The bits of `traits`."""

    SEED = 1  # its pattern is a seed
    ON_TOPIC = 2  # its role is an office, or it has one of an attribute's own words
    TIED = 4  # one phrase or clause gives the value a role of the entity
    UNPLACED = 8  # its sentence names no entity; `read_entity` is the document's, or empty
    SHORT_NAME = 16  # the value is part of a person's name
    HEADLINE = 32  # the value's name is from a headline, where its end is hard to tell
    BORROWED_NAME = 64  # the text has part of a name, and the value is the document's one bearer of it
    GIVEN = 128  # UNPLACED, but another phrase of the document gives this person the entity
    NARRATED = 256  # in an article, and nothing beside the title shows that it is of the present
    RIVALLED = 512  # UNPLACED, and the document has much to say of others than `read_entity`
    INCIDENTAL = 1024  # its sentence is of a kind that keeps old titles: a story, an obituary, a verdict
