"""The parts of long documents that are worth reading, chosen before any word is made a token."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb.arrays import after, before, bytes_of, cut, one_of, places_in, strings_at, to_numpy
from tfwin_kb.sorting import among
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.cues import ACCENTED, Cues
from tfwin_kb.text.marks import Marks, runs
from tfwin_kb.text.tokens import GAP

WHOLE_BYTES = 800  # a text no longer than this is read whole
_LEAD_BYTES = 150  # a sentence that starts this early belongs to the title or the lead
_FARTHEST_NAME = 30_000  # bytes back; without a limit, a book would take quadratic time
_MOST_BLANKS = 8  # between two sentences
_OPENERS = b'ABCDEFGHIJKLMNOPQRSTUVWXYZ"\xe2'  # the last begins a curly quotation mark
_NO_NAME = lx.FUNCTION | lx.TITLE | lx.QUALIFIER | lx.LEGAL | lx.HEAD | lx.TIME | lx.HONORIFIC
# These may stand for someone whom the sentence before names.
_PRONOUN = r"^\s*(?:\S+\s+){0,3}\W?(?:[Hh]e|[Ss]he)\b|\b(?:him|her)\b"
# Where a name may stand in short: as a subject, just before a title, and soon after one.
_NAME = "(?P<name>[A-Z][A-Za-z]+)"
_SUBJECT = rf"""(?:^\s*|said |," |,” ){_NAME}(?:,| [a-z]|'s|’s)"""
_BEFORE_TITLE, _AFTER_TITLE = rf"\b{_NAME}(?:'s|’s)? $", rf"^(?:\S+ ){{1,3}}of (?:the )?{_NAME}"


def excerpts(texts: pa.Array, cues: Cues) -> tuple[np.ndarray, pa.Array]:
    """The numbers of the texts to read, and those texts with a GAP for each sentence that is left out."""
    is_whole = to_numpy(pc.binary_length(texts)) <= WHOLE_BYTES
    if is_whole.all():
        return np.arange(len(texts)), texts
    is_whole |= _matches(texts, cues.links)
    is_read = is_whole | _matches(texts, cues.titles)
    chosen, texts = np.flatnonzero(is_read), texts if is_read.all() else texts.filter(is_read)
    if not len(chosen) or not cues.titles:
        return chosen, texts
    sentences = _Sentences(texts)
    return chosen, sentences.joined(sentences.worth_reading(cues) | is_whole[chosen][sentences.text])


class _Sentences:
    """Those of some texts. Where it is not sure that a sentence ends, two count as one."""

    def __init__(self, texts: pa.Array) -> None:
        self._data, self._text_starts = bytes_of(texts)
        self._starts = _sentence_starts(self._data, self._text_starts)
        self._strings = cut(self._data, self._starts)
        self.text = np.searchsorted(self._text_starts, self._starts[:-1], "right") - 1

    def worth_reading(self, cues: Cues) -> np.ndarray:
        cued, title = _matches(self._strings, cues.any_word), np.full(len(self.text), -1)
        title[cued] = to_numpy(pc.find_substring_regex(self._strings.filter(cued), cues.titles))
        handovers = self._matching(cued & ((title < 0) | bool(cues.other_titles)), cues.handovers)
        telling = handovers | (title >= 0)
        if cues.other_titles:  # which post "X resigns" means also depends on X's titles that are not sought
            others = self._matching(among(self.text, self.text[handovers]) & ~telling, cues.other_titles)
            telling |= self._sharing_a_name(others, handovers | self._before_pronoun(handovers))
        kept = telling | self._before_pronoun(telling)
        kept[self._introductions(np.flatnonzero(telling), title)] = True
        return kept | (self._starts[:-1] - self._text_starts[self.text] < _LEAD_BYTES)

    def joined(self, kept: np.ndarray) -> pa.Array:
        data, starts = bytes_of(pc.if_else(kept, self._strings, GAP.encode()))
        return cut(data, starts[np.searchsorted(self._starts, self._text_starts)]).view(pa.string())

    def _matching(self, asked: np.ndarray, expression: str) -> np.ndarray:
        found = np.zeros(len(asked), bool)
        if expression:
            found[asked] = _matches(self._strings if asked.all() else self._strings.filter(asked), expression)
        return found

    def _before_pronoun(self, asked: np.ndarray) -> np.ndarray:
        return after(self._matching(asked, _PRONOUN)) & (self.text == after(self.text))

    def _sharing_a_name(self, asked: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Which of some sentences have a word of a name that one of the others in their text has too."""
        both = asked | (others & among(self.text, self.text[asked]))
        found = np.zeros(len(asked), bool)
        if both.any():
            place, words = _name_words(self._strings.filter(both))
            sentence = np.flatnonzero(both)[place]
            keys = self.text[sentence] << 32 | to_numpy(words.dictionary_encode().indices)
            found[sentence[among(keys, np.sort(keys[others[sentence]]))]] = True
        return found & asked

    def _introductions(self, asked: np.ndarray, title: np.ndarray) -> np.ndarray:
        """The sentences that first have the names of some others, and so give "Ruiz" or "Acme" in full."""
        titled = np.flatnonzero(title >= 0)
        start, end = self._starts[titled], self._starts[titled + 1]
        parts = cut(self._data, np.column_stack([start, start + title[titled], end]).ravel())
        third = np.arange(0, len(parts), 3)
        beyond = parts.take(third + 1)
        has_owner = _matches(beyond, _AFTER_TITLE)  # few have, and matching is far sooner than extracting
        found = pa.concat_arrays(
            [
                pc.extract_regex(self._strings.take(asked), _SUBJECT),
                pc.extract_regex(parts.take(third), _BEFORE_TITLE),
                pc.extract_regex(beyond.filter(has_owner), _AFTER_TITLE),
            ]
        )
        having = np.concatenate([asked, titled, titled[has_owner]])[to_numpy(found.is_valid())]
        names = found.drop_null().field("name")
        is_name = places_in(pc.ascii_lower(names.view(pa.string())), lx.listed_words()[0]) < 0
        having, names = having[is_name], names.filter(is_name).to_pylist()
        ends = self._starts[having]
        starts = np.maximum(self._text_starts[self.text[having]], ends - _FARTHEST_NAME)
        first = np.fromiter(map(self._data.tobytes().find, names, starts.tolist(), ends.tolist()), np.intp)
        return np.searchsorted(self._starts, first[first >= 0], "right") - 1


def _name_words(strings: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """The words that may be part of a name, in lower case, each with the number of its string."""
    data, bounds = bytes_of(strings)
    accented = (data >= 0xC3) & (data <= 0xDF)
    letter = ((data | 32) - ord("a") < 26) | accented | before(accented)
    start, end = runs(Marks.of(letter), Marks.at(bounds[:-1], len(letter)))
    capital = ((data[start] <= ord("Z")) | accented[start]) & (end - start > 1)
    start, end = start[capital], end[capital]
    words, (listed, classes) = pc.ascii_lower(strings_at(data, start, end)), lx.listed_words()
    flags = classes[places_in(words, listed)]
    is_name = (flags & _NO_NAME == 0) | (flags & lx.NAMESAKE != 0)
    return np.searchsorted(bounds, start[is_name], "right") - 1, words.filter(is_name)


def _sentence_starts(data: np.ndarray, text_starts: np.ndarray) -> np.ndarray:
    """Where a sentence surely follows another, with the blanks before it. The last is the end of the data."""

    def at(places: np.ndarray) -> np.ndarray:
        return data.take(places, mode="clip")

    dots = np.flatnonzero(data == ord("."))
    ends = dots + 1 + (at(dots + 1) == ord('"'))
    ends += 3 * ((at(ends) == 0xE2) & (at(ends + 2) == 0x9D))  # a curly quotation mark
    spaced = np.flatnonzero(at(ends) <= ord(" "))
    ends, text_ends = ends[spaced], text_starts[np.searchsorted(text_starts, dots[spaced], "right")]
    following, going = ends.copy(), np.arange(len(ends))
    for _ in range(_MOST_BLANKS):
        following[going] += 1
        going = going[at(following[going]) <= ord(" ")]
    ends = ends[one_of(at(following), _OPENERS) & (following < text_ends)]
    starts = np.sort(np.concatenate([text_starts, ends]), kind="stable")
    is_abbreviation = np.append(False, _matches(cut(data, starts), _abbreviation()))
    return starts[~is_abbreviation | among(starts, text_starts)]


@cache
def _abbreviation() -> str:
    return rf"(?:\b(?i:{'|'.join(lx.abbreviations())})|\W[A-Z]|\W{ACCENTED})\.(?:\"|”)?$"


def _matches(strings: pa.Array, expression: str) -> np.ndarray:
    """Arrow builds the automaton of an expression much sooner for bytes than for characters."""
    if not expression:
        return np.zeros(len(strings), bool)
    return to_numpy(pc.match_substring_regex(strings.view(pa.binary()), expression))
