"""The tables that validation leaves in a knowledge base, and the words in them."""

from tfwin_kb.tables import STATEMENTS, Schema

CONFIRMED = "confirmed"
HANDOVER = "handover"
DATES_DIFFER = "dates_differ"
CONTRADICTED = "contradicted"
NEW = "new"
UNDATED = "undated"
UNLINKED = "unlinked"
NOT_CHECKED = "not_checked"
VERDICT_NAMES = (CONFIRMED, HANDOVER, DATES_DIFFER, CONTRADICTED, NEW, UNDATED, UNLINKED, NOT_CHECKED)

# Why no edit may rest on a verdict, each with its words for "Left out 3 terms ...".
REJECTED, UNCLEAR, NAMESAKE = "rejected", "unclear", "namesake"
DOUBTS = {
    REJECTED: "that Wikidata has deprecated, or holds for another office",
    UNCLEAR: "that cannot be told from a statement on Wikidata",
    NAMESAKE: "whose value may be a namesake; to confirm a link, empty its suggested_qid in links.csv",
}

ROLES = ("entity", "office", "value")

LINKS: Schema = {
    "attribute": "str",
    "role": "str",  # what is linked: the entity, its office, or one of its values
    "entity": "str",  # as the terms spell it
    "value": "str",  # empty unless the role is "value"
    "year": "int16",  # where one name is several people: a year of the term that is meant; else 0
    "qid": "str",  # the link in force; empty for none
    "label": "str",  # Wikidata's label for it; empty until an edited link has been validated
    "merged_into": "str",  # where Wikidata has merged an edited qid into another item: that item
    "edited": "bool",  # a person set or cleared the qid
    "suggested_qid": "str",  # the linker's own choice
    "suggested_label": "str",
    "reason": "str",  # why the linker chose it, or abstained
    "runners_up": "str",  # the other candidates, best first, in words
    "note": "str",  # a person's own words
}
LINK_KEY = ["attribute", "role", "entity", "value", "year"]

# What a verdict was given for. It stands only while all of these are as they were.
JUDGED = ["term", "start", "end", "start_latest", "end_earliest", "entity_qid", "office_qid", "value_qid"]
# The same, but format version 1 did not judge these, so its verdicts do not hang on them.
ALSO_JUDGED = ["start_earliest", "end_latest", "held_from", "held_until", "ended", "acting", "joint"]

VERDICTS: Schema = {
    **{name: STATEMENTS[name] for name in (*JUDGED, *ALSO_JUDGED)},
    "verdict": "str",  # one of VERDICT_NAMES
    "verdict_note": "str",  # its reason, in words
    "judged_in_full": "bool",  # false for a verdict of format version 1, which has none of the following
    "doubt": "str",  # one of DOUBTS, or empty
    # Wikidata's statements, of any rank or time, with the item, property and value that an edit would have.
    "like_statements": "int16",
}

# Wikidata's mandates for our entities: one row for each, however many properties record it.
# Join on `attribute` and `entity_qid`.
WIKIDATA_TERMS: Schema = {
    "attribute": "str",
    "entity_qid": "str",
    "entity_label": "str",
    "office_qid": "str",  # empty where the attribute is no office, or only P35 or P6 records the term
    "value_qid": "str",
    "value_label": "str",
    "start": "str",  # ISO at its precision; empty where missing, unknown or vaguer than a year
    "end": "str",
    "ongoing": "bool",  # it has no end, and nothing shows that it ended
    "incumbent": "bool",  # it is ongoing, and ranked as preferred or said to have no end
    "first_year": "int16",  # the years to draw and to score; both 0 where the term has no date
    "last_year": "int16",  # without an end: the year of the check, a successor or a death; else the first
    "acting": "bool",
    "properties": "str",  # those that record it, such as "P39 P35"
    "statement": "str",  # id of the statement with the mapping's own property; empty where there is none
    "missing": "str",  # the qualifiers that this statement does not have at all: "P580 P582"
    "lacking": "bool",  # no term of ours matches it
    "disagreement": "str",  # how Wikidata disagrees with itself here, in words; mostly empty
}
