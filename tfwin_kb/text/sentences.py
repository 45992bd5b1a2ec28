"""Sentences, headlines and datelines, from a text's bytes (`data`) and its tokens' starts and flags."""

import numpy as np
import pyarrow as pa

from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import after, before, one_of, spread

_DATELINE_TOKENS = 16
MINOR_WORDS = pa.array(  # these stay small in a headline
    [
        "a",
        "an",
        "the",
        "and",
        "or",
        "but",
        "as",
        "at",
        "by",
        "for",
        "from",
        "in",
        "of",
        "on",
        "over",
        "to",
        "with",
    ]
)


def mark_sentences(data: np.ndarray, start: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """Flag the first word of each sentence and the datelines, and return the sentences' bounds."""
    first, small = data.take(start[:-1]), flags & lx.LOWER != 0
    paragraph = before(flags & lx.PARAGRAPH_END != 0)
    paragraph[0] = True
    # A line end is a space in hard-wrapped text, but not after a line in capitals.
    lines = np.flatnonzero(paragraph | before(flags & lx.LINE_END != 0))
    shouted = np.add.reduceat(flags & lx.UPPER != 0, lines, dtype=np.int32) > 2
    quiet = np.logical_or.reduceat(small, lines)
    paragraph[lines[before(shouted & ~quiet) & quiet]] = True

    opens = paragraph | (flags & lx.OPENS != 0)
    stops = np.flatnonzero((first == ord(".")) | (first == ord("?")) | (first == ord("!"))) + 1
    # A closing quotation mark or bracket belongs to the sentence that it closes.
    stops += (data[start[stops] - 1] > 32) & one_of(first[stops], b"\"')\xe2")
    opens[stops[~small[stops] & (first[stops] != ord(","))]] = True
    _mark_datelines(data, start, flags, np.flatnonzero(paragraph), opens)
    flags[opens] |= lx.OPENS
    return np.append(np.flatnonzero(opens), len(flags))


def mark_headlines(
    data: np.ndarray, start: np.ndarray, flags: np.ndarray, sentences: np.ndarray, minor: np.ndarray
) -> None:
    """A headline has no small letters or, if it has no full stop, none but in minor words and names."""
    starts, ends, small = sentences[:-1], sentences[1:], flags & lx.LOWER != 0
    prose = np.logical_or.reduceat(small & ~minor & (flags & (lx.PARTICLE | lx.HYPHENATED) == 0), starts)
    prose |= (data[start[ends - 1]] == ord(".")) & np.logical_or.reduceat(small, starts)
    flags[spread(starts[~prose], ends[~prose])] |= lx.HEADLINE


def _mark_datelines(
    data: np.ndarray, start: np.ndarray, flags: np.ndarray, paragraphs: np.ndarray, opens: np.ndarray
) -> None:
    """`LIMA, Peru, May 3 (AP) -` is a sentence of its own: a place, no small word, and a dash."""
    first = data.take(start[:-1])
    dash = (first == ord("-")) | (first == ord("_"))
    wide = np.flatnonzero(first == 0xE2)
    dash[wide] = one_of(data[start[wide] + 2], b"\x93\x94\x95")
    dash |= (first == ord(":")) & before((first == ord(")")) | (flags & lx.UPPER != 0))
    dashes = np.flatnonzero(dash & ~after(dash) & (after(flags) & lx.NUMBER == 0))
    heads = paragraphs[np.searchsorted(paragraphs, dashes, "right") - 1]
    near = (dashes > heads) & (dashes - heads < _DATELINE_TOKENS) & (flags[heads] & lx.CAPITAL != 0)
    heads, firsts = np.unique(heads[near], return_index=True)
    dashes = dashes[near][firsts]
    set_off = (flags[heads] & lx.UPPER != 0) | (data[start[dashes] - 1] <= 32)
    small = np.append(np.flatnonzero(flags & (lx.LOWER | lx.TITLE) != 0), len(flags))
    found = set_off & (small[np.searchsorted(small, heads)] > dashes)
    places = spread(heads[found], dashes[found] + 1)
    flags[places] |= lx.DATELINE
    opens[places] = False
    opens[heads[found]] = opens[dashes[found] + 1] = True
