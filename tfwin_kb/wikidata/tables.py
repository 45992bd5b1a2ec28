"""The tables that validation leaves in a knowledge base, and the words in them."""

from tfwin_kb.tables import Schema

CONFIRMED = "confirmed"
HANDOVER = "handover"
DATES_DIFFER = "dates_differ"
CONTRADICTED = "contradicted"
NEW = "new"
UNLINKED = "unlinked"
NOT_CHECKED = "not_checked"
VERDICT_NAMES = (CONFIRMED, HANDOVER, DATES_DIFFER, CONTRADICTED, NEW, UNLINKED, NOT_CHECKED)

# In the note of a `new` term: Wikidata knows of the claim and does not make it, so no edit proposes it.
REJECTED = "it has this holder then only in a deprecated statement, or in another office"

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

VERDICTS: Schema = {
    # A verdict stands only while all of these are as they were when it was given.
    "term": "str",
    "start": "str",
    "end": "str",
    "start_latest": "str",
    "end_earliest": "str",
    "entity_qid": "str",
    "office_qid": "str",
    "value_qid": "str",
    # The verdict itself.
    "verdict": "str",  # one of VERDICT_NAMES
    "verdict_note": "str",  # its reason, in words
}

# Wikidata's terms for our entities: one row per mandate, however many properties record it.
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
