"""Which wordings count as patterns, and how a placed title's is written."""

import re

import numpy as np
import pandas as pd

from tfwin_kb.groups import first_rows, numbered
from tfwin_kb.identity import roles
from tfwin_kb.identity.categories import codes_of, replaced, respelled_in, where
from tfwin_kb.identity.sightings import Basis
from tfwin_kb.patterns import FROM_ARCHIVE, FROM_CORPUS, FROM_DOCUMENT
from tfwin_kb.sorting import distinct
from tfwin_kb.text.columns import Trait

_FREQUENT_PAIRS = 3  # distinct pairs that make a wording a pattern
# Words without which a rare wording means the same. The space in front makes the search quick.
_FILLER = re.compile(
    r" (?:the|an?|\"|(?:first )?female|officially|formally|now|also|(?:on )?\$time|today|yesterday"
    r"|\$ordinal|(?<=the )(?:second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth)"
    r"|(?:is|was|has been)(?= (?:[a-z]+ly )?(?:re )?(?:sworn|[a-z]+ed) ))(?= |$)"
)
_UNNAMED_ENTITY = re.compile(r"\$\w+ \[\w+\]")
_MARKS = {Basis.CORPUS: FROM_CORPUS, Basis.DOCUMENT: FROM_DOCUMENT, Basis.ARCHIVE: FROM_ARCHIVE}


def marked(pattern: pd.Series, entity_type: pd.Series, basis: np.ndarray) -> pd.Series:
    """Each placed title's pattern, with its entity's type and the mark of its basis."""
    placed = np.flatnonzero(basis != Basis.STATED.value)
    columns = (codes_of(pattern)[placed], codes_of(entity_type)[placed], basis[placed])
    which, firsts = numbered(*columns)
    wordings, types = pattern.cat.categories.tolist(), entity_type.cat.categories.tolist()
    choices = [
        _UNNAMED_ENTITY.sub(f"${types[kind]} {_MARKS[source]}", wordings[wording])
        for wording, kind, source in zip(*(column[firsts].tolist() for column in columns), strict=True)
    ]
    return replaced(pattern, placed, choices, which)


def patterns_in_use(rows: pd.DataFrame, usable: np.ndarray) -> tuple[pd.Series, np.ndarray]:
    """Each row's pattern, a rare one in outline, and which rows name an office or have a frequent pattern."""
    seed, on_topic = (rows["traits"].to_numpy() & trait != 0 for trait in (Trait.SEED, Trait.ON_TOPIC))
    entity, value = codes_of(rows["entity"]), codes_of(rows["value"])
    samples = first_rows(codes_of(rows["pattern"]), seed, entity, value)  # the other rows add no pair
    samples = samples[usable[samples]]
    pair = numbered(entity[samples], value[samples])[0]

    def is_frequent(pattern: pd.Series) -> np.ndarray:
        codes = codes_of(pattern)
        with_pair = distinct(pair << 32 | codes[samples]) & 0xFFFFFFFF
        return (np.bincount(with_pair, minlength=len(pattern.cat.categories)) >= _FREQUENT_PAIRS).take(codes)

    pattern = respelled_in(usable & ~is_frequent(rows["pattern"]) & ~seed, rows["pattern"], _outline)
    return pattern, usable & (seed | on_topic | where(rows["role"], roles.is_office) | is_frequent(pattern))


def _outline(pattern: str) -> str:
    """`is sworn in as the $ordinal president` gives `sworn in as president`."""
    return _FILLER.sub("", f" {pattern}").strip()
