"""The one place that folds, compares and looks up the names of people and bodies."""

from tfwin_kb.names.folding import LEGAL_FORMS, fold, readable, words

__all__ = ["LEGAL_FORMS", "fold", "readable", "words"]
