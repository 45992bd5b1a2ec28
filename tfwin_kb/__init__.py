"""Dated text in, a temporal knowledge graph out."""

from tfwin_kb.errors import (
    InputError,
    KnowledgeBaseError,
    LossError,
    QueryError,
    QuestionError,
    ServiceError,
    TfwinError,
)
from tfwin_kb.knowledge_base import KnowledgeBase
from tfwin_kb.mapping import Attribute
from tfwin_kb.version import __version__

__all__ = [
    "Attribute",
    "InputError",
    "KnowledgeBase",
    "KnowledgeBaseError",
    "LossError",
    "QueryError",
    "QuestionError",
    "ServiceError",
    "TfwinError",
    "__version__",
]
