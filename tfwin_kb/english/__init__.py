"""What the package knows of English: titles, hedges, and the verbs that start and end a term."""

from tfwin_kb.english.events import Handover, edge_of, handovers
from tfwin_kb.english.titles import (
    Title,
    gathered,
    head_of,
    is_office,
    kind_of_role,
    read_title,
    role,
    wordings,
)
from tfwin_kb.english.vocabulary import inflected, phrases, spelled_out, spellings, words

__all__ = [
    "Handover",
    "Title",
    "edge_of",
    "gathered",
    "handovers",
    "head_of",
    "inflected",
    "is_office",
    "kind_of_role",
    "phrases",
    "read_title",
    "role",
    "spelled_out",
    "spellings",
    "wordings",
    "words",
]
