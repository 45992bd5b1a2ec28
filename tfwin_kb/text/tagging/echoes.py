"""Short uses of a name that its text also has in full."""

import numpy as np

from tfwin_kb.arrays import look_up, spread
from tfwin_kb.sorting import stable_order
from tfwin_kb.text.marks import after
from tfwin_kb.text.mentions import UNTYPED, Mentions
from tfwin_kb.text.tagging.words import Words


def echoes(words: Words, bodies: Mentions, others: Mentions) -> np.ndarray:
    """For each of the others, the type of a body in the same text whose name starts with it, or UNTYPED.

    So "Acme Widgets" and "Acme" are a company once the text has "Acme Widgets Inc".
    """
    places = spread(bodies.start, bodies.end)
    lengths = bodies.end - bodies.start
    starts, kinds = np.repeat(bodies.start, lengths), np.repeat(bodies.type, lengths)
    keys = _keys(words, starts, places + 1)
    # The last word before a legal form may stand for the name too: "Penney" for "J.C. Penney Co".
    last = words.distinctive[places] & (after(words.legal) | words.ticker)[places]
    keys = np.concatenate([keys, _keys(words, places[last], places[last] + 1)])
    order = stable_order(keys)  # of equal keys, the first is found
    kinds = np.concatenate([kinds, kinds[last]])
    found = look_up(keys[order], kinds[order], _keys(words, others.start, others.end))
    return np.where((others.end - others.start > 1) | words.distinctive[others.start], found, UNTYPED)


def _keys(words: Words, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A number that spans of one text share if they start with the same word, end so, and are as long."""
    tokens = words.tokens
    first, last = tokens.word_in_text.take(start).astype(np.int64), tokens.word.take(end - 1)
    return (first * len(tokens.vocabulary) + last) * 4 + np.minimum(end - start - 1, 3)
