"""A batch of texts as arrays of tokens. No Python runs per word."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tfwin_kb import names
from tfwin_kb.arrays import one_of, places_in, spread, strings_at, to_numpy
from tfwin_kb.sorting import distinct
from tfwin_kb.text import asides, sentences
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.marks import Marks, after, before, places_of

# Kinds of byte. A token starts at every MARK, and at a LETTER that follows no LETTER.
_SPACE, _LETTER, _MARK, _REST_OF_MARK = range(4)
_KINDS = bytes(
    _LETTER if byte > 127 or chr(byte).isalnum() else _SPACE if byte <= 32 else _MARK for byte in range(256)
)
# A token of its own after each text, so that no rule sees from one text into the next. It also lets any byte
# look three ahead.
_BARRIER = "\n\n|\n\n "
GAP = "\x1d"  # a blank that stands for a sentence which was left out
_BLANKS = "".join(map(chr, [*range(33), 0xA0, *range(0x2000, 0x2010), 0x202F]))
_ODD_BLANKS = f"[{_BLANKS}]{{2,}}|[{_BLANKS.replace(' ', '')}]"
_EVERYWHERE = slice(None)
_FEW_WORDS = 8  # so many comparisons of narrow numbers take less time than one look-up
_SAME_MARKS = str.maketrans("’‘“”«»–—―‐‑", '\'\'""""-----')


@dataclass(frozen=True)
class Tokens:
    """One entry per token. The hyphen inside a word and the dot of an abbreviation are not tokens."""

    text: bytes
    vocabulary: pa.Array  # in lower case, without accents
    start: np.ndarray  # in bytes; the last entry is the end of the text
    word: np.ndarray  # place in the vocabulary
    word_in_text: np.ndarray  # a number that the tokens of one word share within one text
    flags: np.ndarray  # the bits of `lexicon`
    sentence_starts: np.ndarray  # the last entry is the number of tokens
    text_starts: np.ndarray  # likewise
    gaps: np.ndarray  # the tokens that follow a GAP
    asides: np.ndarray  # and those that follow an aside

    def has(self, flags: int, at: np.ndarray | slice = _EVERYWHERE) -> np.ndarray:
        return self.flags[at] & np.uint32(flags) != 0

    def among(self, *words: str, at: np.ndarray | slice = _EVERYWHERE) -> np.ndarray:
        """Which tokens, of all or of those at some places, are one of the words."""
        numbers = list(map(self._numbers.__getitem__, self._numbers.keys() & words))
        if 0 < len(numbers) <= _FEW_WORDS:
            return reduce(np.logical_or, map(self._narrow_word[at].__eq__, numbers))
        wanted = np.zeros(len(self.vocabulary), bool)
        wanted[numbers] = True
        return wanted.take(self.word[at])

    @cached_property
    def spelled(self) -> np.ndarray:
        """The vocabulary, as Python's strings."""
        return to_numpy(self.vocabulary)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.spelled.tolist(), range(len(self.spelled)), strict=True))

    @cached_property
    def _narrow_word(self) -> np.ndarray:
        return self.word.astype(np.min_scalar_type(len(self.vocabulary)))

    def places_of(self, *words: str) -> np.ndarray:
        return places_of(self.among(*words)) if any(map(self.has_word, words)) else np.zeros(0, np.intp)

    def has_word(self, word: str) -> bool:
        return word in self._numbers

    def text_of(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.text_starts, places, "right") - 1

    def in_sentence_with(self, places: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Which of the places share a sentence with one of the others, which are in order."""
        first, last = self.sentence_around(places)
        return np.searchsorted(others, first) < np.searchsorted(others, last)

    def sentence_around(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        following = np.searchsorted(self.sentence_starts, places, "right")
        return self.sentence_starts[following - 1], self.sentence_starts[following]

    def sentences_with(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The start and end of each sentence that holds one of the places, in order."""
        following = np.flatnonzero(np.bincount(np.searchsorted(self.sentence_starts, places, "right")))
        return self.sentence_starts[following - 1], self.sentence_starts[following]

    def quote(self, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
        """The spans as they are written, each on one line."""
        quotes = pc.utf8_rtrim(strings_at(self.text, self.start[starts], self.start[ends]), _BLANKS)
        odd = pc.match_substring_regex(quotes, _ODD_BLANKS)
        return pc.replace_with_mask(
            quotes, odd, pc.replace_substring_regex(quotes.filter(odd), _ODD_BLANKS, " ")
        )

    def has_aside(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Which spans have an aside in or after them."""
        return np.searchsorted(self.asides, starts, "right") < np.searchsorted(self.asides, ends, "right")

    def by_word(self, numbers: Mapping[str, int]) -> np.ndarray:
        """For each word of the vocabulary, its number among some few, or -1."""
        found = np.full(len(self.vocabulary) + 1, -1)
        found[[self._numbers.get(word, -1) for word in numbers]] = list(numbers.values())
        return found[:-1]

    def with_datelines(self, starts: np.ndarray, ends: np.ndarray) -> Self:
        """With the openings of some sentences as datelines, which are sentences of their own."""
        flags = self.flags.copy()
        flags[spread(starts, ends)] |= lx.DATELINE
        flags[ends] |= lx.OPENS
        return replace(self, flags=flags, sentence_starts=distinct(np.append(self.sentence_starts, ends)))

    @cached_property
    def opens(self) -> np.ndarray:
        return self.has(lx.OPENS)


def tokenise(texts: pa.Array) -> Tokens:
    padded = pc.binary_join_element_wise(texts.cast(pa.string()), _BARRIER, "")
    offsets = np.frombuffer(padded.buffers()[1], np.int32, len(padded) + 1)
    text = padded.buffers()[2][: offsets[-1]].to_pybytes() + _BARRIER.encode()
    data = np.frombuffer(text, np.uint8)
    places = _token_starts(text)
    start, first = np.concatenate([places, [len(text)]], dtype=np.int32), data.take(places)  # each one's byte
    # Each token with the space after it: these tile the text, so Arrow can hash them where they lie.
    spaced = pa.StringArray.from_buffers(len(start) - 1, pa.py_buffer(start), pa.py_buffer(text))
    forms = spaced.dictionary_encode()
    words, form_flags = _analyse(forms.dictionary)
    form = to_numpy(forms.indices).astype(np.intp)  # numpy would convert any other index each time
    word, flags = to_numpy(words.indices).astype(np.intp), form_flags.take(form)
    aside = asides.find(text, start, first, flags)
    kept = np.flatnonzero(np.append(_absorb_marks(data, start, first, flags, aside) & ~aside, True))
    in_asides, start, kept = start.take(places_of(aside)), start.take(kept), kept[:-1]
    word, first, flags = word.take(form.take(kept)), first.take(kept), flags.take(kept)
    text_starts = np.searchsorted(start, offsets)
    word_in_text = _words_in_texts(word, len(words.dictionary), text_starts)
    minor = (places_in(words.dictionary, sentences.MINOR_WORDS) >= 0).take(word)
    is_gap = Marks.of(data == ord(GAP))
    gaps = np.searchsorted(start, (is_gap & ~after(is_gap)).places().astype(np.int32))
    flags[gaps] |= lx.OPENS
    sentences.mark_line_breaks(start, flags, text_starts, gaps)
    sentences.mark_sentences(data, start, first, flags)
    sentences.mark_subheads(start, word_in_text, flags)
    sentence_starts = np.append(places_of(flags & lx.OPENS != 0), len(flags))
    sentences.mark_headlines(data, start, flags, sentence_starts, minor)
    after_asides = np.searchsorted(start, in_asides)
    return Tokens(
        text,
        words.dictionary,
        start,
        word,
        word_in_text,
        flags,
        sentence_starts,
        text_starts,
        gaps,
        after_asides,
    )


def split(phrases: list[str]) -> list[tuple[str, ...]]:
    """The words of some phrases, as a batch's vocabulary would hold them."""
    tokens = tokenise(pa.array(phrases, pa.string()))
    words = tokens.vocabulary.take(tokens.word).to_pylist()
    bounds = tokens.text_starts.tolist()
    return [tuple(words[bounds[place] : bounds[place + 1] - 1]) for place in range(len(phrases))]


def _words_in_texts(word: np.ndarray, size: int, text_starts: np.ndarray) -> np.ndarray:
    """`size` is that of the vocabulary. The numbers are narrow, since they are sorted often."""
    kind = np.promote_types(np.min_scalar_type(len(text_starts) * size), np.uint32)
    firsts = np.arange(len(text_starts), dtype=kind) * size
    return np.repeat(firsts, np.diff(text_starts, append=len(word))) + word.astype(kind)


def _token_starts(text: bytes) -> np.ndarray:
    data, kind = np.frombuffer(text, np.uint8), np.frombuffer(bytearray(text).translate(_KINDS), np.uint8)
    leads = places_of(data >= 0xC2)
    # U+00A0 to U+00BF and U+2000 to U+203F are spaces and punctuation; any other character is a letter.
    latin, general = leads[data[leads] == 0xC2], leads[(data[leads] == 0xE2) & (data[leads + 1] == 0x80)]
    last = data[general + 2]
    for places, blank, width in (
        (latin, data[latin + 1] == 0xA0, 2),
        (general, (last < 0x90) | (last == 0xAF), 3),
    ):
        for byte in range(width):
            kind[places + byte] = np.where(blank, _SPACE, _REST_OF_MARK if byte else _MARK)

    # Only a mark with no space on either side can be inside a word.
    marks = (
        Marks.of(kind == _MARK) & before(Marks.of(kind == _LETTER)) & after(Marks.of(kind != _SPACE))
    ).places()
    curly = (data[marks] == 0xE2) & (data[marks + 2] == 0x99)
    following = marks + np.where(curly, 3, 1)
    inner = np.flatnonzero(kind[following] == _LETTER)
    marks, curly, following = marks[inner], curly[inner], following[inner]
    mark, left, right = data[marks], data[marks - 1], data[following]
    apostrophe = curly | (mark == ord("'"))
    possessive = apostrophe & (right | 32 == ord("s")) & (kind[following + 1] != _LETTER)
    in_number = (left <= ord("9")) & (right <= ord("9")) & one_of(mark, b".,:")
    in_word = (mark == ord(".")) & ((kind[marks - 2] != _LETTER) | (right >= ord("a")))  # U.S, Amazon.com
    in_word &= (kind[following + 1] != _LETTER) | (right >= ord("a"))  # but not W.Bush
    joins = (apostrophe & ~possessive) | in_number | in_word | (mark == ord("&"))
    kind[spread(marks[joins], following[joins])] = _LETTER
    kind[following[possessive]] = _REST_OF_MARK
    letter = Marks.of(kind == _LETTER)
    return (letter & ~before(letter) | Marks.of(kind == _MARK)).places()


def _analyse(spaced: pa.Array) -> tuple[pa.DictionaryArray, np.ndarray]:
    """The word and the flags of each distinct token."""
    forms = pc.utf8_rtrim(spaced, _BLANKS)
    lower, foreign = pc.ascii_lower(forms), pc.invert(pc.string_is_ascii(forms))
    plain = pa.array(map(_plain, forms.filter(foreign).to_pylist()), pa.string())
    words = pc.replace_with_mask(lower, foreign, plain).dictionary_encode()
    listed, classes = lx.listed_words()
    flags = classes[places_in(words.dictionary, listed)].take(to_numpy(words.indices))

    def mark(flag: int, where: np.ndarray, expression: str, strings: pa.Array = forms) -> None:
        places = np.flatnonzero(where)
        flags[places[to_numpy(pc.match_substring_regex(strings.take(places), expression))]] |= flag

    offsets = np.frombuffer(spaced.buffers()[1], np.int32, len(spaced) + 1)
    data, length = np.frombuffer(spaced.buffers()[2], np.uint8), to_numpy(pc.binary_length(forms))
    first = data[offsets[:-1]]
    digit, small = (first >= ord("0")) & (first <= ord("9")), to_numpy(pc.utf8_is_lower(forms))
    capital = (first >= ord("A")) & (first <= ord("Z"))
    flags[capital] |= lx.CAPITAL
    flags[small & ~digit & (first != ord("'")) & (first != 0xE2)] |= lx.LOWER
    flags[digit] |= lx.NUMBER
    mark(lx.CAPITAL, ~capital & ~small & ~digit, r"^(\p{Lu}|\p{Ll}{1,3}['’]?\p{Lu})")
    upper = to_numpy(pc.utf8_is_upper(forms)) & (flags & lx.CAPITAL != 0)
    flags[upper & (length > 1)] |= lx.UPPER
    mark(lx.CAPITAL, digit & (length > 1) & (length < 7), r"^\d{1,2}[A-Z][A-Za-z]*$")  # "3M"
    mark(lx.INITIAL, upper, r"^\p{Lu}(\.\p{Lu})*$")
    mark(lx.TIME, digit & (length == 4), r"^(1[5-9]|20)\d\d$")
    mark(lx.ORDINAL | lx.QUALIFIER, digit & (length > 2), r"(?i)^\d+(st|nd|rd|th)$")
    wide = (np.diff(offsets) - length > 1) | (data[offsets[1:] - 1] != ord(" ")) & (np.diff(offsets) > length)
    mark(lx.LINE_END, wide, r"[\n\r]", spaced)
    mark(lx.PARAGRAPH_END, wide, r"\n\s*\n|\r\r", spaced)
    return words, flags


@lru_cache(maxsize=1 << 16)
def _plain(form: str) -> str:
    parts = form.lower().translate(_SAME_MARKS).split("'")
    return "'".join("".join(names.words(part)) or part for part in parts)


def _absorb_marks(
    data: np.ndarray, start: np.ndarray, first: np.ndarray, flags: np.ndarray, aside: np.ndarray
) -> np.ndarray:
    """Which tokens stay, once the marks within words and names have left their trace in the flags."""
    kept = np.ones(len(flags), bool)
    dots = places_of(first[1:] == ord(".")) + 1
    shortened = (flags[dots - 1] & (lx.ABBREVIATION | lx.INITIAL) != 0) & ~aside[dots - 1]
    ordinary = flags[dots - 1] & (lx.FUNCTION | lx.LOWER) == lx.FUNCTION | lx.LOWER  # "no."
    dots = dots[shortened & ~ordinary]
    kept[dots] = False
    flags[dots - 1] |= flags[dots] & (lx.LINE_END | lx.PARAGRAPH_END)
    flags[dots[sentences.closes(flags[dots - 1], flags[dots + 1])] + 1] |= lx.OPENS

    hyphens = places_of(first[1:-1] == ord("-")) + 1
    left = np.where(kept[hyphens - 1], flags[hyphens - 1], lx.CAPITAL)
    cased = lx.CAPITAL | lx.LOWER
    tied = (left & cased != 0) & (flags[hyphens + 1] & cased != 0) & (data[start[hyphens] - 1] > 32)
    hyphens = hyphens[tied & ((data[start[hyphens] + 1] > 32) | (flags[hyphens] & lx.LINE_END != 0))]
    hyphens = hyphens[flags[hyphens] & lx.PARAGRAPH_END == 0]
    kept[hyphens] = False
    flags[hyphens + 1] |= lx.HYPHENATED

    # "Tom Lee, Jr." is one name, and "Tom Lee, Sr. Vice President" is not.
    suffix = lx.SUFFIX | lx.ABBREVIATION | lx.CAPITAL
    commas = places_of(flags[1:-2] & suffix == suffix)
    commas = commas[(first[commas] == ord(",")) & (flags[commas - 1] & lx.CAPITAL != 0)]
    following = flags[commas + 2 + ~kept[commas + 2]]
    kept[commas[following & (lx.CAPITAL | lx.OPENS) != lx.CAPITAL]] = False
    return kept
