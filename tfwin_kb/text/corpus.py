"""The steps that need the whole corpus: duplicates, names, and which patterns are frequent.

Only copies of a document are dropped. Every other row keeps what was read, and one that is of no use yet is
set aside under empty types, so that later documents can bring it back.
"""

import re

import numpy as np
import pandas as pd

from tfwin_kb import tables
from tfwin_kb.text.categories import respelled, trimmed
from tfwin_kb.text.columns import EXTRA_COLUMNS, FROM_CORPUS, Trait
from tfwin_kb.text.identities import identify

SCHEMA = {**tables.OBSERVATIONS, **EXTRA_COLUMNS}

_FREQUENT_PAIRS = 3  # distinct pairs that make a wording a pattern
# Words without which a rare wording means the same.
_FILLER = re.compile(
    r"(?<!\S)(?:the|an?|\"|(?:first )?female|officially|formally|now|also|(?:on )?\$time|today|yesterday"
    r"|\$ordinal|(?<=the )(?:second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth)"
    r"|(?:is|was|has been)(?= (?:[a-z]+ly )?(?:re )?(?:sworn|[a-z]+ed) ))(?: |$)"
)
_SOURCE_MARK = re.compile(r"\[\w+\]")


def consolidate(observations: pd.DataFrame) -> pd.DataFrame:
    """Count each document once, complete names, and keep the patterns that recur.

    Consolidating a part first changes nothing, so stored observations and new ones can be put together.
    """
    observations = tables.conform(observations, SCHEMA)
    read = observations["fingerprint"] != 0
    if not read.any():
        return observations
    rows = _one_copy(observations if read.all() else observations[read])
    entity, value, from_corpus = identify(rows)
    usable = (entity != "").to_numpy() & (value != "").to_numpy()
    pattern = respelled(rows["read_pattern"], lambda each: _SOURCE_MARK.sub(FROM_CORPUS, each), from_corpus)
    pair = entity.cat.codes.to_numpy("int64") << 32 | value.cat.codes.to_numpy("int64")
    seed, on_topic = (rows["traits"].to_numpy() & trait != 0 for trait in (Trait.SEED, Trait.ON_TOPIC))
    pattern = respelled(pattern, _outline, ~_is_frequent(pattern, pair, usable) & ~seed)
    usable &= seed | on_topic | _is_frequent(pattern, pair, usable)
    types = respelled(rows["read_types"], lambda _: " ", ~usable)
    rows = rows.assign(
        entity_type=respelled(types, lambda each: each.split(" ")[0]),
        value_type=respelled(types, lambda each: each.split(" ")[1]),
        pattern=pattern,
        entity=entity,
        value=value,
        count=1,
    )
    return rows if read.all() else tables.concat([_not_read(observations, read), rows], SCHEMA)


def _not_read(observations: pd.DataFrame, read: pd.Series) -> pd.DataFrame:
    """The rows from observation files, but for those extracted from a sentence that was also read here."""
    given, quoted = observations[~read], observations[read]
    if (given["sentence"] == "").all():
        return given
    types = given["entity_type"].astype("str") + " " + given["value_type"].astype("str")
    mine = pd.MultiIndex.from_arrays([given["document"], given["sentence"], types])
    return given[~mine.isin(pd.MultiIndex.from_frame(quoted[["document", "sentence", "read_types"]]))]


def _one_copy(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of each text's earliest copy, in an order that depends only on what they hold."""
    source = ["published", "document", "url", "title"]
    within = [
        "position",
        "read_types",
        "read_pattern",
        "signal",
        "edge",
        "read_entity",
        "read_value",
        "sentence",
    ]
    rows = rows.assign(**{name: tables.tidy_categories(rows[name]) for name in source + within[1:]})
    keys = {name: _numbers(rows[name]) for name in ["fingerprint", *source, *within]}
    keys["published"] = np.where(
        rows["published"] == "", np.iinfo(np.int32).max, keys["published"].astype(np.int32)
    )
    order = np.lexsort(list(keys.values())[::-1])

    def differs(names: list[str]) -> np.ndarray:
        changed = np.zeros(len(order), bool)
        changed[0] = True
        for name in names:
            changed[1:] |= np.diff(keys[name][order]) != 0
        return changed

    new_text = differs(["fingerprint"])
    copy = np.cumsum(new_text | differs(source))
    first_copy = copy == np.maximum.accumulate(np.where(new_text, copy, 0))
    rows = rows.iloc[order[first_copy & (new_text | differs(within[:5]))]].reset_index(drop=True)
    return rows.assign(**{name: trimmed(rows[name]) for name in source + within[1:]})


def _numbers(column: pd.Series) -> np.ndarray:
    return (column.cat.codes if isinstance(column.dtype, pd.CategoricalDtype) else column).to_numpy()


def _is_frequent(pattern: pd.Series, pair: np.ndarray, usable: np.ndarray) -> np.ndarray:
    codes = pattern.cat.codes.to_numpy("int64")
    distinct = pd.unique(pd.factorize(pair[usable])[0] << 32 | codes[usable]) & 0xFFFFFFFF
    return np.bincount(distinct, minlength=len(pattern.cat.categories))[codes] >= _FREQUENT_PAIRS


def _outline(pattern: str) -> str:
    """`is sworn in as the $ordinal president` gives `sworn in as president`."""
    return _FILLER.sub("", pattern).strip()
