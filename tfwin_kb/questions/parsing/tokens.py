"""A question as tokens. Every word ends up in one, or the question is refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from tfwin_kb import names
from tfwin_kb.errors import QuestionError
from tfwin_kb.questions.index.graph import Graph
from tfwin_kb.questions.lexicon import Entry
from tfwin_kb.questions.meaning import Timing
from tfwin_kb.questions.parsing.candidates import Candidate, Names
from tfwin_kb.time.grammar import DateError
from tfwin_kb.time.periods import is_date_word, read_period
from tfwin_kb.time.words import NUMBERS, ORDINALS

_LONGEST_PHRASE = 12
_PIECE = re.compile(
    r"(?P<date>(?<!\w)(?:\d{4}(?:[-/.]\d\d?){1,2}|(?:\d\d?[-/.]){1,2}\d{4})(?!\w))"
    r"|(?P<dash>(?<=\d)\s*(?:[-–—]+|\.\.+)\s*(?=\d))|(?P<comma>[,;:?])|(?P<ampersand>&)"
    r"|(?P<hash>(?:#|(?<!\w)[Nn]o\.? ?)(?=\d{1,3}(?!\w)))"
    r"|(?P<apostrophe>(?<=s)['’](?=\s))|(?P<sign>[<>=≠≤≥~−]\s*\d|(?<=\d{4})\+|(?<!\S)-\d)|(?:[^\W_]|[\u0300-\u036f])+"
)
_SIGNS = {"dash": "to", "ampersand": "&", "apostrophe": "s", "hash": "number"}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_NUMBERS = {word: number for number, word in enumerate(NUMBERS, 1)}
_ORDINALS = {
    f"{word[:-1]}ieth" if number % 10 == 0 else f"{word.split()[0]} {ORDINALS[number % 10 - 1]}": number
    for word, number in _NUMBERS.items()
    if number >= 20
} | {word: number for number, word in enumerate(ORDINALS, 1)}
_CONTRACTED = ("whos", "whats", "whens", "wheres")
# A name that is not given whole neither begins nor ends with one of these.
_LIGHT = frozenset({"filler", "of", "to", "and", "preposition", "possessive", "be", "be_now", "do", "do_now"})
_BEFORE_A_NAME = frozenset(
    {"be", "be_now", "do", "do_now", "have", "succeed", "precede", "before", "after", "during", "when"}
)


@dataclass(frozen=True)
class Token:
    kind: str
    text: str = ""
    entry: Entry = Entry("")  # noqa: RUF009
    number: int = 0
    period: Timing | None = None
    candidates: tuple[Candidate, ...] = ()
    generation: str = ""  # "senior" or "junior", after a name whose label lacks it


class Reader:
    """Reads one question. `notes` tells of the slips that it mended."""

    def __init__(self, question: str, graph: Graph) -> None:
        self.phrases, self.today = graph.phrases, graph.today
        self.vocabulary = set(" ".join([*self.phrases, *_NUMBERS, *_ORDINALS]).split())
        self.names = Names(graph)
        self.notes: list[str] = []
        self.words: list[str] = []
        self.commas: set[int] = set()
        self.capitalised: set[int] = set()
        self._split(question)
        # In "last year, as of 2018" the year is 2017.
        for place in range(len(self.words)):
            period = self._period(place)[0][0].period if self.words[place] == "as" else None
            if period and period.preposition == "as of" and period.last:
                self.today = period.last.last_day()

    def readings(self) -> Iterator[list[Token]]:
        """Those in which a common word, such as Jobs or Total, is a name; last, the plain one."""
        for place in range(len(self.words)):
            if self._stands_like_a_name(place) and self.names.called(self.words[place]):
                yield self._tokens(name_at=place)
        yield self._tokens(name_at=None)

    def _stands_like_a_name(self, place: int) -> bool:
        before, entry, after = (self.phrases.get(word) for word in ["", *self.words, ""][place : place + 3])
        if not entry or entry.kind in _LIGHT - {"filler"}:
            return False
        if place in self.capitalised and len(self.capitalised) < len(self.words) - 1:
            return True
        if (
            before
            and before.kind == "of"
            and entry.kind in ("all", "next")
            and (not after or after.kind in _LIGHT)
        ):
            return True  # "ceo of total in 2015"
        is_subject = (before and before.kind in _BEFORE_A_NAME) or (
            not place and after and after.kind in _LIGHT
        )
        if entry.kind == "title" and after and after.kind in ("of", "preposition"):  # "king of Spain"
            return False
        return bool(is_subject) and entry.kind in ("office", "term", "tenure", "title")

    def _split(self, question: str) -> None:
        for piece in _PIECE.finditer(question):
            if piece["sign"]:
                raise QuestionError(f'"{piece[0]}" is not understood; say "before" or "after" a year')
            if piece["comma"]:
                self.commas.add(len(self.words))
            elif piece.lastgroup:
                self.words.append(_SIGNS.get(piece.lastgroup, piece[0]))
            elif words := names.words(piece[0]):
                if self.words and piece[0].istitle():
                    self.capitalised.add(len(self.words))
                if words[0] in ("st", "nd", "rd", "th") and self.words and self.words[-1].isdigit():
                    self.words[-1] += words[0]
                else:
                    self.words += [words[0][:-1], "s"] if words[0] in _CONTRACTED else words

    def _tokens(self, name_at: int | None) -> list[Token]:
        tokens: list[Token] = []
        place = 0
        while place < len(self.words):
            if place in self.commas:
                tokens.append(Token("comma"))
            if place == name_at:
                word = self.words[place]
                found, length = [Token("name", word, candidates=tuple(self.names.called(word)))], 1
            else:
                found, length = self._longest(place)
            tokens += found
            place += length
        return tokens

    def _longest(self, place: int) -> tuple[list[Token], int]:
        words = self.words[place : place + _LONGEST_PHRASE]
        options = [self._period(place), self._phrase(words), self._number(words), self._name(words)]
        tokens, length = max(options, key=lambda option: option[1])
        following = self.words[place + length : place + length + 1]
        # A slip may hide a longer phrase or name: "prime minster", "Vicente Foxx".
        if not length or (following and not self._is_known(following[0])):
            if self._mend(place + length):
                return self._longest(place)
            if not length and self._mend(place + 1):
                return self._longest(place)
        if not length or tokens[0].kind == "name":
            tokens, length = self._misspelt_name(words, length) or (tokens, length)
        if not length:
            raise self._unknown(place)
        return self._short_of_a_title(words, length) or (tokens, length)

    def _short_of_a_title(self, words: Sequence[str], length: int) -> tuple[list[Token], int] | None:
        """A name leaves a title its first word: "Senate majority leader" is not of a "Senate Majority"."""
        if length < 2 or self.names.exact(words[:length]):
            return None
        for cut in range(1, length):
            title, title_length = self._phrase(words[cut:])
            if cut + title_length > length and title[0].kind == "role" and self._name(words[:cut])[1] == cut:
                return self._name(words[:cut])
        return None

    def _period(self, place: int) -> tuple[list[Token], int]:
        try:
            period, length = read_period(self.words[place:], self.today) or (None, 0)
        except DateError as error:
            raise QuestionError(str(error)) from None
        text = " ".join(self.words[place : place + length])
        kind = "as_of" if period and period.preposition == "as of" else "period"
        return [Token(kind, text, period=period and Timing(*period))], length

    def _phrase(self, words: Sequence[str]) -> tuple[list[Token], int]:
        for length in range(len(words), 0, -1):
            text = " ".join(words[:length]).replace("&", "and")
            if entry := self.phrases.get(text):
                return [Token(entry.kind, text, entry, number=int(text == "one"))], length
        return [], 0

    @staticmethod
    def _number(words: Sequence[str]) -> tuple[list[Token], int]:
        word = words[0]
        if word in _TIMES:
            return [Token("number", word, number=_TIMES[word]), Token("term", "times")], 1
        # Any letters of an ending will do: "16h", "2th". But "80s" is a decade.
        if digits := re.fullmatch(r"([1-9][0-9]{0,2})([tndrh]|[stndrh]{2})?", word):
            return [Token("ordinal" if digits[2] else "number", word, number=int(digits[1]))], 1
        for text in (" ".join(words[:2]), word):
            for kind, numbers in (("number", _NUMBERS), ("ordinal", _ORDINALS)):
                if text in numbers:
                    return [Token(kind, text, number=numbers[text])], len(text.split())
        return [], 0

    def _name(self, words: Sequence[str]) -> tuple[list[Token], int]:
        for length in range(len(list(takewhile(self.names.may_hold, words))), 0, -1):
            span = [word for word in words[:length] if word != "&"]
            if "&" in (words[0], words[length - 1]):
                continue
            found = self.names.exact(span) + (self.names.partial(span) if self._may_be_part(span) else [])
            if found:
                return [Token("name", " ".join(span), candidates=tuple(found))], length
            if length > 1 and span[-1] in self.phrases:  # "the united state"
                found = self.names.exact([*span[:-1], f"{span[-1]}s"])
                if found and span[0] not in self.phrases:
                    return [Token("name", " ".join(span), candidates=tuple(found))], length
            # A possessive without its apostrophe: "mexicos president".
            if span[-1].endswith("s") and len(span[-1]) > 3 and not self._is_known(span[-1]):
                span[-1] = span[-1][:-1]
                if found := self.names.exact(span) or self.names.partial(span):
                    name = Token("name", " ".join(span), candidates=tuple(found))
                    return [name, Token("possessive")], length
        return [], 0

    def _misspelt_name(self, words: Sequence[str], longer_than: int) -> tuple[list[Token], int] | None:
        for length in range(min(len(words), 5), longer_than, -1):
            span = list(words[:length])
            is_open = span[-1] not in self.phrases or not self._is_known(span[0])
            if is_open and self._may_be_part(span) and (found := self.names.misspelt(span)):
                return [Token("name", " ".join(span), candidates=tuple(found))], length
        return None

    def _may_be_part(self, span: Sequence[str]) -> bool:
        ends = [span[-1], *(span[:1] if len(span[0]) > 1 else ())]
        is_light = any(word in self.phrases and self.phrases[word].kind in _LIGHT for word in ends)
        return not is_light and not all(word in self.phrases or word.isdigit() for word in span)

    def _is_known(self, word: str) -> bool:
        return word in self.vocabulary or not word.isalpha() or word in _TIMES or self.names.knows(word)

    def _mend(self, place: int) -> bool:
        """Replace a misspelt common word, if it can be meant for only one."""
        word = self.words[place] if place < len(self.words) else ""
        if place in self.capitalised and len(word) < 6:  # more likely a name that the graph lacks
            return False
        if self._is_known(word) or is_date_word(word):
            return False
        close = sorted(each for each in self.vocabulary if each[0] == word[0] and _is_slip(word, each))
        # Of "succeded", both "succeeded" and "succeed" would do; a transposition beats any other slip.
        close = [each for each in close if sorted(each) == sorted(word)] or close
        close = [each for each in close if len(each) > len(word)] or close
        # A word that the question can use beats one for which it would be refused.
        close = [each for each in close if self._kind(each) not in ("title", "refused")] or close
        if len(set(map(self._kind, close))) != 1:
            return False
        self.words[place] = close[0]
        self.notes.append(f'Read "{word}" as "{close[0]}".')
        return True

    def _kind(self, word: str) -> str:
        return self.phrases[word].kind if word in self.phrases else word

    def _unknown(self, place: int) -> QuestionError:
        first = last = place
        while first and self.words[first - 1] not in self.vocabulary and self.words[first - 1].isalpha():
            first -= 1
        while last + 1 < len(self.words) and self.words[last + 1] not in self.vocabulary:
            last += 1
        text = " ".join(self.words[first : last + 1])
        nearest = self.names.nearest(text)
        text = text if nearest else " ".join(self.words[place : last + 1])
        hint = f" (the nearest names: {', '.join(nearest)})" if nearest else ""
        return QuestionError(f'"{text}" is neither a name in this graph nor wording that is understood{hint}')


def _is_slip(typed: str, word: str) -> bool:
    """Whether one wrong key explains the difference. Short words are too like each other for most slips."""
    if abs(len(typed) - len(word)) > 1 or len(word) < 3:
        return False
    same = next((n for n, pair in enumerate(zip(typed, word, strict=False)) if pair[0] != pair[1]), None)
    same = min(len(typed), len(word)) if same is None else same
    typed_rest, rest = typed[same:], word[same:]
    if len(typed) < len(word):
        return typed_rest == rest[1:] and len(typed) >= 3 and (len(typed) >= 5 or bool(typed_rest))
    if len(typed) > len(word):
        return typed_rest[1:] == rest and (len(word) >= 6 or typed[same] == typed[same - 1])
    return typed_rest == rest[1::-1] + rest[2:] or (typed_rest[1:] == rest[1:] and len(word) >= 6)
