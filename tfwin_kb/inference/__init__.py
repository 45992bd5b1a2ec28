"""From observations to terms. Nothing here knows of RDF or Wikidata."""

import importlib
from dataclasses import replace

import pandas as pd

from tfwin_kb import tables
from tfwin_kb.inference.interface import Inference, Method, Task
from tfwin_kb.inference.misdated import without_misdated
from tfwin_kb.mapping import Attribute
from tfwin_kb.settings import Settings


def solve(task: Task) -> Inference:
    """The findings for several attributes. Those for one do not depend on which others are asked for."""
    if not task.attributes:
        return Inference.of(lambda _, schema: tables.empty(schema))
    module = "timeline" if task.settings.method == "timeline" else "papers"
    method: Method = importlib.import_module(f"{__name__}.{module}").infer
    found = method(task)
    conformed = Inference.of(lambda name, schema: tables.conform(getattr(found, name), schema))
    return replace(conformed, selection=found.selection)


def infer(observations: pd.DataFrame, attribute: Attribute, settings: Settings) -> Inference:
    """The findings for one attribute, with nothing decided beforehand."""
    return solve(Task(without_misdated(observations), [attribute], settings, tables.empty(tables.DECISIONS)))
