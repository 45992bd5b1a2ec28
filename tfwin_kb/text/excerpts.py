"""The parts of long documents that are worth reading, chosen before any word is made a token."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.arrays import after, bytes_of, one_of, places_in, to_numpy
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.cues import ACCENTED, Cues
from tfwin_kb.text.tokens import GAP

_WHOLE_BYTES = 800  # a text no longer than this is read whole
_LEAD_BYTES = 150  # a sentence that starts this early belongs to the title or the lead
_MOST_BLANKS = 8  # between two sentences
_OPENERS = b'ABCDEFGHIJKLMNOPQRSTUVWXYZ"\xe2'  # the last begins a curly quotation mark
# These may stand for someone whom the sentence before names.
_PRONOUN = r"^\s*(?:\S+\s+){0,3}\W?(?:[Hh]e|[Ss]he)\b|\b(?:him|her)\b"
_SUBJECT = r'(?:^\s*|said |," |,” )(?P<name>[A-Z][a-z]+)(?:,| [a-z]|\'s|’s)'


def excerpts(texts: pa.Array, cues: Cues) -> tuple[np.ndarray, pa.Array]:
    """The numbers of the texts to read, and those texts with a GAP for each sentence that is left out."""
    is_whole = to_numpy(pc.binary_length(texts)) <= _WHOLE_BYTES
    if is_whole.all():
        return np.arange(len(texts)), texts
    is_whole |= _matches(texts, cues.links)
    chosen = np.flatnonzero(is_whole | _matches(texts, cues.titles))
    if not len(chosen):
        return chosen, texts[:0]
    texts = texts.take(chosen)
    data, text_starts = bytes_of(texts)
    starts = _sentence_starts(data, text_starts)
    sentences, text = _cut(data, starts), np.searchsorted(text_starts, starts[:-1], "right") - 1

    def among(asked: np.ndarray, expression: str) -> np.ndarray:
        found = np.zeros(len(asked), bool)
        found[asked] = _matches(sentences.filter(asked), expression)
        return found

    telling, handovers = _matches(sentences, cues.titles), _matches(sentences, cues.handovers)
    telling |= handovers
    # Which post "X resigns" means, and which X, depends on the titles that are not sought as well.
    telling |= among(np.isin(text, text[handovers]) & ~telling, cues.other_titles)
    kept = telling | after(among(telling, _PRONOUN))
    kept[_introductions(data, starts, text_starts[text], np.flatnonzero(telling))] = True
    kept |= is_whole[chosen][text] | (starts[:-1] - text_starts[text] < _LEAD_BYTES)
    data, offsets = bytes_of(pc.if_else(kept, sentences, GAP))
    return chosen, _cut(data, offsets[np.searchsorted(starts, text_starts)])


def _introductions(
    data: np.ndarray, starts: np.ndarray, text_start: np.ndarray, asked: np.ndarray
) -> np.ndarray:
    """The sentences that first name the subjects of some others, and so give "Ruiz" or "Acme" in full."""
    found = pc.extract_regex(_cut(data, starts).take(asked).view(pa.binary()), _SUBJECT)
    names, asked = found.drop_null().field("name"), asked[to_numpy(found.is_valid())]
    is_name = places_in(pc.ascii_lower(names.view(pa.string())), lx.listed_words()[0]) < 0
    asked, find = asked[is_name], data.tobytes().find
    spans = text_start[asked].tolist(), starts[asked].tolist()
    places = np.fromiter(map(find, names.filter(is_name).to_pylist(), *spans), np.intp, len(asked))
    return np.searchsorted(starts, places[places >= 0], "right") - 1


def _sentence_starts(data: np.ndarray, text_starts: np.ndarray) -> np.ndarray:
    """Where a sentence surely follows another, with the blanks before it. The last is the end of the data."""

    def at(places: np.ndarray) -> np.ndarray:
        return data.take(places, mode="clip")

    ends = np.flatnonzero(data == ord(".")) + 1
    ends += at(ends) == ord('"')
    ends += 3 * ((at(ends) == 0xE2) & (at(ends + 2) == 0x9D))  # a curly quotation mark
    ends = ends[at(ends) <= ord(" ")]
    following, going = ends.copy(), np.arange(len(ends))
    for _ in range(_MOST_BLANKS):
        following[going] += 1
        going = going[at(following[going]) <= ord(" ")]
    ends = ends[one_of(at(following), _OPENERS) & (ends < len(data))]
    starts = np.sort(np.concatenate([text_starts, ends]), kind="stable")
    is_abbreviation = np.append(False, _matches(_cut(data, starts), _abbreviation()))
    return starts[~is_abbreviation | np.isin(starts, text_starts)]


@cache
def _abbreviation() -> str:
    return rf"(?:\b(?i:{'|'.join(lx.abbreviations())})|\W[A-Z]|\W{ACCENTED})\.(?:\"|”)?$"


def _cut(data: np.ndarray, starts: np.ndarray) -> pa.Array:
    """The strings between the starts, which share the data's memory."""
    offsets = pa.py_buffer(starts.astype(np.int32))
    return pa.StringArray.from_buffers(len(starts) - 1, offsets, pa.py_buffer(data))


def _matches(strings: pa.Array, expression: str) -> np.ndarray:
    if not expression:
        return np.zeros(len(strings), bool)
    return to_numpy(pc.match_substring_regex(strings.view(pa.binary()), expression))
