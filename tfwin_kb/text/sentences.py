"""Sentences, headlines and datelines, from a text's bytes and its tokens' starts, first bytes and flags."""

import numpy as np
import pyarrow as pa

from tfwin_kb.arrays import one_of, reduce_spans, spread
from tfwin_kb.sorting import among
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.marks import Marks, places_of, runs

_DATELINE_TOKENS = 16
# These stay small in a headline.
MINOR_WORDS = pa.array("a an the and or but as at by for from in of on over to with".split())  # noqa: SIM905
_WIDEST_WRAPPED_LINE = 130  # bytes
_LONGEST_ACRONYM = 5
_LISTED = lx.FUNCTION | lx.COMMON | lx.QUALIFIER | lx.TITLE | lx.HEAD | lx.TIME


def closes(abbreviation: np.ndarray, following: np.ndarray) -> np.ndarray:
    """Whether the dot of an abbreviation also ends the sentence, given the flags of the words around it."""
    plain = lx.FUNCTION | lx.CAPITAL | lx.NAMESAKE | lx.INITIAL | lx.TIME | lx.UPPER
    function_word = following & plain == lx.FUNCTION | lx.CAPITAL  # "in the U.S. The plan"
    # "sued Borex Inc. Acme said", but not "Borex Inc. Chief Executive" or "Borex Co. Ltd."
    goes_on = lx.TITLE | lx.QUALIFIER | lx.LEGAL | lx.TIME
    new_name = (abbreviation & lx.LEGAL != 0) & (following & (lx.CAPITAL | goes_on) == lx.CAPITAL)
    # "met Ann Lee Jr. Acme said", but not "Ann Lee Jr. Bridge"
    new_name |= (abbreviation & lx.SUFFIX != 0) & (
        following & (lx.CAPITAL | lx.THING | _LISTED | goes_on) == lx.CAPITAL
    )
    return function_word | new_name | ((abbreviation & lx.LEGAL != 0) & (following & lx.HONORIFIC != 0))


def mark_line_breaks(start: np.ndarray, flags: np.ndarray, text_starts: np.ndarray, gaps: np.ndarray) -> None:
    """Turn a line break into a paragraph's end, unless it may be there only because the line was full."""
    ends = places_of(flags[:-1] & lx.LINE_END != 0)
    text = np.searchsorted(text_starts, ends, "right") - 1
    width = np.diff(start[ends + 1], prepend=0)
    last, following = flags[ends], flags[ends + 1]
    single = last & lx.PARAGRAPH_END == 0
    widest = np.zeros(len(text_starts), width.dtype)
    is_cut = np.diff(np.searchsorted(gaps, ends + 1), prepend=0) > 0  # so its true width is not known
    np.maximum.at(widest, text, width * ~is_cut)
    # A text is wrapped if some line of it breaks in the middle of a clause.
    in_clause = (following & lx.LOWER != 0) | (last & (lx.FUNCTION | lx.LOWER) == lx.FUNCTION | lx.LOWER)
    wrapped = np.zeros(len(text_starts), bool)
    wrapped[text[single & in_clause]] = True
    full = wrapped[text] & (is_cut | (3 * width > 2 * np.minimum(widest[text], _WIDEST_WRAPPED_LINE)))

    awaits_more = _LISTED | lx.GIVEN | lx.PARTICLE | lx.INITIAL | lx.CUE
    whole_name = (last & (lx.CAPITAL | awaits_more) == lx.CAPITAL) & (flags[ends - 1] & lx.CAPITAL != 0)
    whole_name &= flags[ends - 1] & lx.TITLE == 0
    starts_anew = following & (lx.CAPITAL | lx.TITLE | lx.QUALIFIER | lx.LEGAL) == lx.CAPITAL
    flags[ends[single & ~full & whole_name & starts_anew]] |= lx.PARAGRAPH_END


def mark_sentences(data: np.ndarray, start: np.ndarray, first: np.ndarray, flags: np.ndarray) -> None:
    """Flag the first word of each sentence, and the datelines."""
    small = flags & lx.LOWER != 0
    lines = np.append(0, places_of(flags[:-1] & (lx.LINE_END | lx.PARAGRAPH_END) != 0) + 1)
    is_paragraph = flags[lines - 1] & lx.PARAGRAPH_END != 0
    is_paragraph[0] = True
    # A line end is a space in hard-wrapped text, but not after a line in capitals.
    quiet = np.logical_or.reduceat(small, lines)
    loud = np.flatnonzero(~quiet[:-1] & quiet[1:])
    upper = places_of(flags & lx.UPPER != 0)
    is_paragraph[loud + 1] |= upper.searchsorted(lines[loud + 1]) - upper.searchsorted(lines[loud]) > 2
    paragraphs = lines[is_paragraph]

    stops = places_of((first == ord(".")) | (first == ord("?")) | (first == ord("!"))) + 1
    # A closing quotation mark or bracket belongs to the sentence that it closes.
    stops += (data[start[stops] - 1] > 32) & one_of(first[stops], b"\"')\xe2")
    opening = np.append(paragraphs, stops[~small[stops] & (first[stops] != ord(","))])
    heads, ends = _datelines(data, start, first, flags, paragraphs)
    flags[spread(heads, ends)] |= lx.DATELINE
    flags[np.concatenate([opening[flags[opening] & lx.DATELINE == 0], heads, ends])] |= lx.OPENS


def mark_subheads(start: np.ndarray, word_in_text: np.ndarray, flags: np.ndarray) -> None:
    """Capitals that run into a sentence are a sentence of their own: "TOUGH YEAR Acme said"."""
    opens = Marks.of(flags & lx.OPENS != 0)
    upper = Marks.of(flags & (lx.UPPER | lx.DATELINE) == lx.UPPER)
    _mark_speakers(start, flags, upper, opens)

    wordless = Marks.of(flags & (lx.CAPITAL | lx.LOWER | lx.DATELINE) == 0)
    first, end = runs(upper | wordless | Marks.of(flags & lx.INITIAL != 0), opens)
    chosen = np.flatnonzero(opens[first] & (end < len(flags)))
    first, end = first[chosen], end[chosen]
    chosen = (flags[end] & (lx.OPENS | lx.LEGAL | lx.HYPHENATED) == 0) & upper[end - 1]
    chosen &= flags[end - 1] & lx.HEADLINE == 0
    first, end = first[chosen], end[chosen]

    # The last words may be the sentence's own: "TOUGH YEAR GM CEO Ann Lee said".
    places = spread(first, end)
    elsewhere = (upper & ~Marks.at(places, len(flags))).places()
    short = start[places + 1] - start[places] < _LONGEST_ACRONYM
    short &= flags[places] & _LISTED & ~np.uint32(lx.TITLE) == 0
    named = among(word_in_text[places], np.sort(word_in_text[elsewhere]))
    acronym = np.zeros(len(flags), bool)
    acronym[places] = short | named | ~upper[places] | (flags[places] & (lx.INITIAL | lx.LEGAL) != 0)
    end -= flags[end] & lx.LOWER != 0  # a sentence starts with a capital
    while (trimmed := (end > first) & acronym[end - 1]).any():
        end -= trimmed
    long = start[end] - start[first] > _LONGEST_ACRONYM + 1
    names_body = (end - first == 1) & (
        flags[end] & (lx.TITLE | lx.HEAD | lx.QUALIFIER) != 0
    )  # "NVIDIA Chief"
    flags[end[long & ~names_body & (flags[end] & lx.CAPITAL != 0)]] |= lx.OPENS


def _mark_speakers(start: np.ndarray, flags: np.ndarray, upper: Marks, opens: Marks) -> None:
    """Capitals that hold a whole title are a headline: "PRIME MINISTER ANN LEE Asked about it"."""
    first, end = runs(upper, opens)
    titles = (upper & Marks.of(flags & lx.TITLE != 0)).places()
    titles = np.append(titles[start[titles + 1] - start[titles] > _LONGEST_ACRONYM + 1], len(flags))
    speaker = titles[np.searchsorted(titles, first)] < end - 1
    flags[spread(first[speaker], end[speaker])] |= lx.HEADLINE
    flags[end[speaker & (flags[end] & lx.CAPITAL != 0)]] |= lx.OPENS


def mark_headlines(
    data: np.ndarray, start: np.ndarray, flags: np.ndarray, sentences: np.ndarray, minor: np.ndarray
) -> None:
    """A headline has no small letters or, if it has no full stop, none but in minor words and names."""
    starts, ends, small = sentences[:-1], sentences[1:], flags & lx.LOWER != 0
    prose = np.logical_or.reduceat(small & ~minor & (flags & (lx.PARTICLE | lx.HYPHENATED) == 0), starts)
    prose |= (data[start[ends - 1]] == ord(".")) & np.logical_or.reduceat(small, starts)
    flags[spread(starts[~prose], ends[~prose])] |= lx.HEADLINE


def _datelines(
    data: np.ndarray, start: np.ndarray, first: np.ndarray, flags: np.ndarray, paragraphs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`LIMA, Peru, May 3 (AP) -` is a sentence of its own: a place, no small word, and a dash."""
    dash = (first == ord("-")) | (first == ord("_"))
    wide, colons = places_of(first == 0xE2), places_of(first == ord(":"))
    dash[wide] = one_of(data[start[wide] + 2], b"\x93\x94\x95")
    dash[colons] = (first[colons - 1] == ord(")")) | (flags[colons - 1] & lx.UPPER != 0)
    dashes = places_of(dash)
    dashes = dashes[~dash[dashes + 1] & (flags[dashes + 1] & lx.NUMBER == 0)]
    heads = paragraphs[np.searchsorted(paragraphs, dashes, "right") - 1]
    near = (dashes > heads) & (dashes - heads < _DATELINE_TOKENS) & (flags[heads] & lx.CAPITAL != 0)
    heads, firsts = np.unique(heads[near], return_index=True)
    dashes = dashes[near][firsts]
    set_off = (flags[heads] & lx.UPPER != 0) | (data[start[dashes] - 1] <= 32)
    found = set_off & (reduce_spans(np.bitwise_or, flags, heads, dashes + 1) & (lx.LOWER | lx.TITLE) == 0)
    return heads[found], dashes[found] + 1
