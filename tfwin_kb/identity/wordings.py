"""Which wordings count as patterns, and how a placed title's is written."""

import re

import numpy as np
import pandas as pd

from tfwin_kb.groups import numbered
from tfwin_kb.identity import roles
from tfwin_kb.identity.categories import replaced, respelled
from tfwin_kb.identity.sightings import Basis
from tfwin_kb.patterns import FROM_ARCHIVE, FROM_CORPUS, FROM_DOCUMENT
from tfwin_kb.text.columns import Trait

_FREQUENT_PAIRS = 3  # distinct pairs that make a wording a pattern
# Words without which a rare wording means the same.
_FILLER = re.compile(
    r"(?<!\S)(?:the|an?|\"|(?:first )?female|officially|formally|now|also|(?:on )?\$time|today|yesterday"
    r"|\$ordinal|(?<=the )(?:second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth)"
    r"|(?:is|was|has been)(?= (?:[a-z]+ly )?(?:re )?(?:sworn|[a-z]+ed) ))(?: |$)"
)
_UNNAMED_ENTITY = re.compile(r"\$\w+ \[\w+\]")
_MARKS = {Basis.CORPUS: FROM_CORPUS, Basis.DOCUMENT: FROM_DOCUMENT, Basis.ARCHIVE: FROM_ARCHIVE}


def marked(pattern: pd.Series, entity_type: pd.Series, basis: np.ndarray) -> pd.Series:
    """Each placed title's pattern, with its entity's type and the mark of its basis."""
    placed = basis != Basis.STATED
    columns = (pattern.cat.codes.to_numpy()[placed], entity_type.cat.codes.to_numpy()[placed], basis[placed])
    which, firsts = numbered(*columns)
    wordings, types = pattern.cat.categories.tolist(), entity_type.cat.categories.tolist()
    choices = [
        _UNNAMED_ENTITY.sub(f"${types[kind]} {_MARKS[source]}", wordings[wording])
        for wording, kind, source in zip(*(column[firsts].tolist() for column in columns), strict=True)
    ]
    return replaced(pattern, placed, choices, which)


def patterns_in_use(rows: pd.DataFrame, usable: np.ndarray) -> tuple[pd.Series, np.ndarray]:
    """Each row's pattern, a rare one in outline, and which rows name an office or have a frequent pattern."""
    pair = numbered(rows["entity"].cat.codes.to_numpy(), rows["value"].cat.codes.to_numpy())[0]
    seed, on_topic = (rows["traits"].to_numpy() & trait != 0 for trait in (Trait.SEED, Trait.ON_TOPIC))
    of_office = np.array(list(map(roles.is_office, rows["role"].cat.categories)), bool)[
        rows["role"].cat.codes
    ]
    pattern = respelled(
        rows["pattern"], _outline, usable & ~_is_frequent(rows["pattern"], pair, usable) & ~seed
    )
    return pattern, usable & (seed | on_topic | of_office | _is_frequent(pattern, pair, usable))


def _is_frequent(pattern: pd.Series, pair: np.ndarray, usable: np.ndarray) -> np.ndarray:
    codes = pattern.cat.codes.to_numpy("int64")
    distinct = pd.unique(pair[usable] << 32 | codes[usable]) & 0xFFFFFFFF
    return np.bincount(distinct, minlength=len(pattern.cat.categories))[codes] >= _FREQUENT_PAIRS


def _outline(pattern: str) -> str:
    """`is sworn in as the $ordinal president` gives `sworn in as president`."""
    return _FILLER.sub("", pattern).strip()
