"""What the package knows of English: titles, hedges, and the verbs that start and end a term."""

from tfwin_kb.english.events import Handover, handovers
from tfwin_kb.english.titles import Title, gathered, is_office, kind_of_role, read_title, role, wordings
from tfwin_kb.english.vocabulary import inflected, phrases, spelled_out, spellings, words

__all__ = [
    "Handover",
    "Title",
    "gathered",
    "handovers",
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
