"""The Jinja environment. It escapes everything that is not a drawing."""

import re
from typing import Any

import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from tfwin_kb.analysis.rows import records
from tfwin_kb.analysis.wording import post, span
from tfwin_kb.english.grammar import capitalised, counted
from tfwin_kb.names import readable
from tfwin_kb.version import __version__
from tfwin_kb.views import drawings
from tfwin_kb.views.comparison import source_name
from tfwin_kb.views.tracks import wikidata_span
from tfwin_kb.views.verdicts import VERDICTS

_ISO_DATE = re.compile(r"\b\d{4}-\d\d(?:-\d\d)?\b")


def environment(*packages: str) -> Environment:
    """For the templates of these packages, which may use the shared ones."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(name) for name in (*packages, "tfwin_kb.views")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(VERDICTS=VERDICTS, version=__version__)
    templates.filters.update(
        capitalised=capitalised,
        counted=counted,
        dated=_dated,
        decimal=_decimal,
        number="{:,}".format,
        post=post,
        readable=readable,
        records=records,
        score_plot=drawings.score_plot,
        source_name=source_name,
        span=span,
        verdict_bar=drawings.verdict_bar,
        wikidata_span=wikidata_span,
    )
    # A document's address is a stranger's text, and `javascript:` or `file:` must not become a link.
    templates.tests["web_address"] = re.compile(r"https?://\S", re.IGNORECASE).match
    return templates


def _dated(text: str) -> Markup:
    """The text, with its dates marked so that no line breaks at their hyphens."""
    return Markup(_ISO_DATE.sub(r"<time>\g<0></time>", str(escape(text))))


def _decimal(number: Any) -> str:
    return "–" if pd.isna(number) else f"{number:.2f}"
