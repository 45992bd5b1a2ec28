"""Who is who: the stage between reading and inference, which needs the whole corpus."""

from tfwin_kb.identity.judgements import Judgement
from tfwin_kb.identity.resolution import SCHEMA, Resolved, resolve

__all__ = ["SCHEMA", "Judgement", "Resolved", "resolve"]
