"""The one place that folds, compares and looks up the names of people, bodies and places."""

from tfwin_kb.names.bodies import acronyms, core, may_shorten_body, spells_out, without_legal_form
from tfwin_kb.names.comparison import likeness
from tfwin_kb.names.degrees import BODIES, PEOPLE, PLACES, Likeness, Style
from tfwin_kb.names.folding import fold, readable, words
from tfwin_kb.names.index import Fit, Match, NameIndex
from tfwin_kb.names.people import (
    are_told_apart,
    generation,
    has_slipped,
    person_key,
    share_a_surname,
    significant_words,
    without_strays,
)
from tfwin_kb.names.spelling import full_forms, skeleton, sound
from tfwin_kb.names.vocabulary import CONNECTIVES, GENERATIONS, LEGAL_FORMS, PARTICLES

__all__ = [
    "BODIES",
    "CONNECTIVES",
    "GENERATIONS",
    "LEGAL_FORMS",
    "PARTICLES",
    "PEOPLE",
    "PLACES",
    "Fit",
    "Likeness",
    "Match",
    "NameIndex",
    "Style",
    "acronyms",
    "are_told_apart",
    "core",
    "fold",
    "full_forms",
    "generation",
    "has_slipped",
    "likeness",
    "may_shorten_body",
    "person_key",
    "readable",
    "share_a_surname",
    "significant_words",
    "skeleton",
    "sound",
    "spells_out",
    "without_legal_form",
    "without_strays",
    "words",
]
