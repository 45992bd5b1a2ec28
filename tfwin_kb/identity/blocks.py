"""Which names are worth comparing: those that share a key which few others have."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import names
from tfwin_kb.arrays import spread
from tfwin_kb.groups import Members, first_rows, numbered

MOST_NAMESAKES = 40  # people's names that share a key


def sharing(
    item: np.ndarray,
    key: np.ndarray,
    most: int,
    asks: np.ndarray | bool = True,
    answers: np.ndarray | bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    """Each item that asks with each other that answers and has one of its keys, in order.

    A row gives an item a key. A key that more than `most` answering items have says nothing.
    """
    block, blocks = numbered(key)
    rows = first_rows(block, item)
    answering, asking = (rows[np.broadcast_to(marks, len(item))[rows]] for marks in (answers, asks))
    asking = asking[np.bincount(block[answering], minlength=len(blocks))[block[asking]] <= most]
    ours, theirs = Members(block[answering]).matching(block[asking])
    one, other = item[asking[ours]], item[answering[theirs]]
    pairs = first_rows(one, other)
    pairs = pairs[one[pairs] != other[pairs]]
    return one[pairs], other[pairs]


def name_keys(spellings: list[str], value: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Items and their keys, for `sharing`. An item is a person's name in a group, which has its own keys."""
    spelling, firsts = numbered(value)
    owner, key = _keys([spellings[each] for each in value[firsts].tolist()])
    item, entry = Members(owner).matching(spelling)
    return item, group[item].astype("int64") * len(key) + key[entry]


def _keys(spellings: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Few keys, of which two like names of several words nearly always share one.

    The answer has a row for each key of each name: the name's place, and the key's number.
    """
    parts = pa.array(map(names.significant_words, spellings), pa.list_(pa.string()))
    words, bounds = parts.flatten(), parts.offsets.to_numpy()
    bones = _of_each(words, names.skeleton, pa.string())
    single, several = np.flatnonzero(np.diff(bounds) == 1), np.flatnonzero(np.diff(bounds) > 1)
    starts, ends = bounds[several], bounds[several + 1]
    first, last = bones.take(starts), bones.take(ends - 1)
    initials = _of_each(words.take(starts), _initials, pa.list_(pa.string()))
    of_initial = initials.value_parent_indices().to_numpy()
    one, other = bones.take(spread(starts, ends - 1)), bones.take(spread(starts + 1, ends))
    join = pc.binary_join_element_wise
    keys = [
        (single, words.take(bounds[single])),
        (several[of_initial], join(initials.flatten(), last.take(of_initial), ". ")),
        # For a slip in the surname.
        (several, join(first, " ", pc.utf8_slice_codeunits(last, 0, 2), ".", "")),
        # For two words run together.
        (several, pc.binary_join(pa.ListArray.from_arrays(bounds, bones), "").take(several)),
        # For further names before or after, and for the family name first.
        (
            np.repeat(several, ends - starts - 1),
            join(pc.min_element_wise(one, other), pc.max_element_wise(one, other), " "),
        ),
    ]
    key = pa.concat_arrays([texts for _, texts in keys]).dictionary_encode().indices.to_numpy()
    return np.concatenate([owners for owners, _ in keys]), key


def _initials(given_name: str) -> list[str]:
    """Bob may be written B. or R."""
    return [names.skeleton(form)[:1] for form in names.full_forms(given_name)]


def _of_each(words: pa.Array, function: Callable[[str], object], kind: pa.DataType) -> pa.Array:
    encoded = words.dictionary_encode()
    return pa.array(map(function, encoded.dictionary.to_pylist()), kind).take(encoded.indices)
