"""A sentence at close range, and whether a verb of it tells of something that has happened."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache

from tfwin_kb import english
from tfwin_kb.english.vocabulary import BASE, GERUND, PARTICIPLE, PAST, PRESENT
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.rules import Grammar, Kind, verb_forms
from tfwin_kb.text.units import Units

_REACH = 16  # units after a verb in which "for a second term" may stand
_GOVERNED = 4  # units before a subject in which "if" or "when" governs its clause
_PEOPLE = frozenset({Kind.NAME, Kind.TITLED, Kind.DESCRIBED})
_LOOSE = frozenset({Kind.DATE, Kind.ADVERB})


class Mood(Enum):
    NOW = auto()  # "resigns"
    PERFECT = auto()  # "has resigned"
    PAST = auto()
    PLANNED = auto()
    UNREAL = auto()  # denied, supposed or wished for
    AGAIN = auto()  # a further mandate, or a passing change
    NONE = auto()  # a noun or a gerund has no tense


class Sentence:
    """A sentence's units, numbered from the break before it."""

    def __init__(self, units: Units, grammar: Grammar, first: int, last: int, document: int) -> None:
        self.passage, self.classes = units.passage, grammar.classes
        self.first, self.document = first, document
        kind, word, start, end, head = units.views
        own, phrases = slice(first, last + 1), units.phrases
        self.text = [phrases[each] for each in word[own]]
        self.kind = kind[own].tobytes()
        self.start, self.end, self.head = start[own], end[own], head[own]
        self.published = self.passage.published[document]
        self.is_brief: bool = self.passage.is_brief.item(document)

    def dates(self, first: int = 0, last: int | None = None) -> Iterator[int]:
        """The DATE units, of all or of some."""
        while (unit := self.kind.find(Kind.DATE, first, last)) >= 0:
            yield unit
            first = unit + 1

    def words(self, unit: int) -> list[str]:
        return self.passage.words(self.start[unit], self.end[unit])

    def mention(self, unit: int) -> int:
        return self.passage.mention_at.item(self.head[unit]) if unit else -1

    def is_person(self, unit: int) -> bool:
        return self.kind[unit] in _PEOPLE

    def has(self, name: str, first: int, last: int) -> bool:
        """Whether a word of one of the rules' classes stands among some units."""
        return not self.classes[name].isdisjoint(self.text[max(first, 0) : last])

    def is_headline(self) -> bool:
        tokens = self.passage.tokens
        is_first = self.start[0] == tokens.text_starts.item(self.document)
        unstopped = is_first and self.text[-2] not in (".", ")")
        return bool(unstopped or tokens.flags.item(self.start[0]) & lx.HEADLINE)

    def helpers(self, verb: int) -> range:
        """The auxiliaries, adverbs and dates before a verb. Two participles may share them."""
        first, listed = verb, self.classes["auxiliary"]
        if verb > 3 and self.text[verb - 1] == "and" and self.has("being", verb - 3, verb - 2):
            is_participle = PARTICIPLE in verb_forms(self.text[verb].partition(" ")[0])
            first -= 2 * (is_participle and self.kind[verb - 2] == Kind.ED_WORD)
        while self.kind[first - 1] in _LOOSE or (word := self.text[first - 1]) in listed or word in _hedges():
            first -= 1
        return range(first, verb)

    def mood(self, verb: int, subject: int, forms: frozenset[str]) -> Mood:
        """`subject` is the clause's first unit. `forms` are those that the verb's word may be."""
        helpers = set(self.text[self.helpers(verb).start : verb])
        if "would" in helpers and self.has("saying", 0, verb):  # "said that he would"
            helpers = helpers - {"would"} | {"will"}
        if self.is_unreal(helpers, subject):
            return Mood.UNREAL
        if self._is_repeat(verb, subject, helpers):
            return Mood.AGAIN
        if "to" in helpers and not helpers & {"forced", "obliged"}:
            return self._mood_of_infinitive(subject, helpers)
        # A bare "be" shares the verb before it: "will retire and be succeeded by".
        if helpers & {"will", "shall", "be"} or (GERUND in forms and helpers & {"is", "are", "was"}):
            return Mood.PLANNED
        if helpers & {"had", "was", "were", "having", "did"}:
            return Mood.PAST
        if helpers & {"has", "have"}:
            return Mood.PERFECT
        if PRESENT in forms or helpers & {"is", "are", "gets"}:
            # A short item tells all in the present tense; elsewhere "after X leaves" lies ahead.
            follows = not self.is_brief and "after" in self.text[max(0, subject - 2) : subject]
            return Mood.PLANNED if follows or self.has("awaiting", subject - _GOVERNED, subject) else Mood.NOW
        # "..., with X named as minister" and "..., appointing X" are as new as a short item's main clause.
        is_alongside = self.is_brief and "with" in self.text[max(0, subject - 3) : subject]
        if forms & {PAST, PARTICIPLE} and "being" not in helpers:
            is_clipped = PARTICIPLE in forms and (self.is_headline() or (PAST not in forms and subject == 1))
            return Mood.NOW if is_clipped or is_alongside else Mood.PAST
        if BASE in forms:  # only "X and Y marry" and "X and her cabinet resign" tell of a deed
            is_plural = subject + 3 == verb or self.has("cabinet", verb - 1, verb)
            return Mood.NOW if self.text[subject + 1] == "and" and is_plural else Mood.UNREAL
        return Mood.NOW if is_alongside or (self.is_brief and self.text[verb - 1] == ",") else Mood.NONE

    def mood_of_noun(self, first: int) -> Mood:
        """Of "the resignation of X", from the words before it."""
        before = set(self.text[max(0, first - _GOVERNED) : first])
        if accepts := before & self.classes["accepting"]:
            verb = self.text.index(min(accepts), max(0, first - _GOVERNED))
            return self.mood(verb, verb, verb_forms(self.text[verb]))
        if before & english.words("supposing", "wishing", "modal") or "for" in before:
            return Mood.UNREAL
        looks_back = bool(before & self.classes["looking_back"])
        if before & self.classes["awaiting"] or {"will", "would"}.intersection(self.text):
            return Mood.NONE if looks_back else Mood.PLANNED
        return Mood.PAST if looks_back else Mood.NONE

    def is_unreal(self, helpers: set[str], subject: int) -> bool:
        """Whether a clause is hedged, by its verb's helpers or by an "if" or a "had" before its subject."""
        opening = self.text[max(0, subject - _GOVERNED) : subject]
        is_supposed = english.words("supposing").intersection(opening) or opening[-1:] == ["had"]
        return bool(is_supposed or helpers & english.words("modal", "denial", "doubt", "wishing"))

    def stands_in(self, verb: int) -> bool:
        """Whether the sentence goes on "on an interim basis"."""
        if "basis" not in self.text[verb:]:
            return False
        return self.text[self.text.index("basis", verb) - 1] in english.words("acting")

    def _mood_of_infinitive(self, subject: int, helpers: set[str]) -> Mood:
        force = self.text[subject - 1]
        if force in self.classes["forcing"] and (forms := verb_forms(force) & {PRESENT, PAST}):
            return Mood.NOW if PRESENT in forms else Mood.PAST
        planned = helpers & (english.words("planning") | {"is", "are", "will"}) or self.is_headline()
        return Mood.PLANNED if planned and not helpers & {"was", "were"} else Mood.UNREAL

    def _is_repeat(self, verb: int, subject: int, helpers: set[str]) -> bool:
        """As in "re-elected", "for a second term", "steps down temporarily" and "ousted him for two days"."""
        after = self.text[verb + 1 : verb + _REACH]
        if (
            helpers & {"re", "again"}
            or "again" in after[:4]
            or not english.words("passing").isdisjoint([*helpers, *after[:1]])
        ):
            return True
        may_count = "time" in after or not self.classes["mandate"].isdisjoint(after)
        for unit, word in enumerate(after if may_count else after[:2], verb + 1):
            if word in self.classes["joining"] and self.text[unit + 1] not in self.classes["further"]:
                break
            if (
                unit <= verb + 2
                and self.kind[unit] == Kind.DATE
                and self.words(unit)[0::2] == ["for", "days"]
            ):
                return True
            # "For the third time" is a return, unless it is said of one who has the title.
            if word in self.classes["mandate"] or (word == "time" and self.kind[subject] == Kind.TITLED):
                first = max(verb, unit - 5)
                further = self.classes["further"].intersection(
                    self.passage.words(self.start[first], self.start[unit])
                )
                return bool(further) or Kind.ORDINAL in self.kind[first:unit]
        return False


@cache
def _hedges() -> frozenset[str]:
    return english.words("modal", "denial", "doubt", "wishing", "passing", "planning")
