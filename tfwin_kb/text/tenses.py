"""Whether a verb's event has happened, and when."""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from tfwin_kb import english
from tfwin_kb.english.vocabulary import BASE, GERUND, PARTICIPLE, PAST, PRESENT
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.rules import Grammar, Kind, verb_forms
from tfwin_kb.text.signals import dates_in
from tfwin_kb.text.units import Units
from tfwin_kb.time.dates import Date
from tfwin_kb.time.sentences import Tense, TimeTag
from tfwin_kb.time.spans import Span

# Days by which an event may lie before the document that reports it without a date.
_JUST_NOW, _LATELY = 2, 30
_DATING_UNITS = 16  # between a verb and its date, at most
_BEFORE_THE_SUBJECT = 4  # units in which "if" or "when" governs a clause
_PEOPLE = (Kind.NAME, Kind.TITLED, Kind.DESCRIBED)


class Mood(Enum):
    NOW = auto()  # "resigns"
    PERFECT = auto()  # "has resigned"
    PAST = auto()
    PLANNED = auto()
    UNREAL = auto()  # denied, supposed or wished for
    AGAIN = auto()  # a further mandate, or a passing change
    NONE = auto()  # a noun or a gerund has no tense


class When(NamedTuple):
    date: Date | None  # None: about the document's date
    slack: int = 0
    effective: bool = False  # the day on which the change takes effect, and not that of its announcement


class Sentence:
    """A sentence's units, numbered from the break before it."""

    def __init__(self, units: Units, grammar: Grammar, first: int, last: int, document: int) -> None:
        self.passage, self.classes, self.first, self.document = (
            units.passage,
            grammar.classes,
            first,
            document,
        )
        self.text: list[str] = units.text[first : last + 1].tolist()
        self.kind: list[int] = units.kind[first : last + 1].tolist()
        self.start: list[int] = units.start[first : last + 1].tolist()
        self.end: list[int] = units.end[first : last + 1].tolist()
        self.head: list[int] = units.head[first : last + 1].tolist()
        self.published = self.passage.published[document]

    def words(self, unit: int) -> list[str]:
        return self.passage.words(self.start[unit], self.end[unit])

    def is_person(self, unit: int) -> bool:
        return self.kind[unit] in _PEOPLE

    def dates(self, unit: int, tense: Tense) -> tuple[TimeTag, ...]:
        return dates_in(" ".join(self.words(unit)), self.published, tense)

    def helpers(self, verb: int) -> range:
        """The auxiliaries, adverbs and dates before a verb."""
        first = verb
        while self.kind[first - 1] in (Kind.DATE, Kind.ADVERB) or self._helps(first - 1):
            first -= 1
        return range(first, verb)

    def mood(self, verb: int, subject: int, forms: frozenset[str]) -> Mood:
        """`subject` is the clause's first unit. `forms` are those that the verb's word may be."""
        chain = self.helpers(verb)
        helpers = {self.text[unit] for unit in chain}
        opening = set(self.text[max(0, subject - _BEFORE_THE_SUBJECT) : subject])
        reported = not self.classes["saying"].isdisjoint(self.text[:verb])
        if reported and helpers & english.words("modal") == {"would"}:
            helpers = helpers - {"would"} | {"will"}
        if helpers & english.words("modal", "denial", "doubt", "wishing") or opening & english.words(
            "supposing"
        ):
            return Mood.UNREAL
        if self._is_repeat(verb, helpers):
            return Mood.AGAIN
        if "to" in helpers and not helpers & {"forced", "obliged"}:
            planned = helpers & (english.words("planning") | {"is", "are", "will"}) or self._is_headline()
            if self.text[subject - 1] in self.classes["forcing"] and self.text[subject - 1][-1] in "sd":
                return Mood.NOW if self.text[subject - 1].endswith("s") else Mood.PAST
            return Mood.PLANNED if planned and not helpers & {"was", "were"} else Mood.UNREAL
        if helpers & {"will", "shall"} or (GERUND in forms and helpers & {"is", "are", "was"}):
            return Mood.PLANNED
        if helpers & {"had", "was", "were", "having", "did"}:
            return Mood.PAST
        if helpers & {"has", "have"}:
            return Mood.PERFECT
        if PRESENT in forms or helpers & {"is", "are", "gets"}:
            ahead = not self.classes["awaiting"].isdisjoint(opening)
            return Mood.PLANNED if ahead else Mood.NOW
        if forms & {PAST, PARTICIPLE} and "being" not in helpers:
            is_now = (
                self._is_headline() or (PAST not in forms and subject == 1) or self._is_alongside(subject)
            )
            return Mood.NOW if is_now else Mood.PAST
        if BASE in forms:  # only "X and Y marry" tells of a deed
            return Mood.NOW if self.text[subject + 1] == "and" and subject + 3 == verb else Mood.UNREAL
        return Mood.NOW if self._is_alongside(subject) or self._is_continuing(verb) else Mood.NONE

    def when(self, mood: Mood, verb: int, subject: int, last: int) -> When | None:
        """The time of a clause that runs from `subject` to `last`, if the text gives one."""
        if mood in (Mood.UNREAL, Mood.AGAIN):
            return None
        own = self._own_dates(mood, verb, subject, last)
        effective = self._effective(last, verb)
        if effective and not self.classes["at_once"].isdisjoint(self.words(effective)):
            told = self._dated(own[0], Mood.PAST) if own and own[0] != effective else None
            told = told or self._undated(Mood.PERFECT if mood == Mood.PLANNED else mood, verb, subject, True)
            return told and told._replace(effective=True)
        if effective:
            told = self._dated(effective, mood)
            return told and told._replace(effective=True)
        if own:
            return self._dated(own[0], mood)
        return self._undated(mood, verb, subject, False)

    def is_recent(self, when: When | None) -> bool:
        if when is None or when.date is None or self.published is None:
            return when is not None and when.date is None
        return abs(Span.of(when.date).middle - self.published.first) <= _JUST_NOW + 5

    def is_ahead(self, when: When) -> bool:
        return bool(when.date and self.published and when.date.first - when.slack > self.published.last)

    def stands_in(self, verb: int) -> bool:
        """Whether the sentence goes on "on an interim basis"."""
        words = self.passage.words(self.start[verb], self.end[-2])
        return (
            any(f"{each} basis" in " ".join(words) for each in english.words("acting"))
            if "basis" in words
            else False
        )

    def _helps(self, unit: int) -> bool:
        word = self.text[unit]
        return word in self.classes["auxiliary"] or word in _hedges()

    def _is_alongside(self, subject: int) -> bool:
        """ "..., with X named as minister" is as new as a short item's main clause."""
        return "with" in self.text[max(0, subject - 3) : subject] and self.passage.is_brief(self.document)

    def _is_continuing(self, verb: int) -> bool:
        """So is "..., appointing X"."""
        return self.text[verb - 1] == "," and self.passage.is_brief(self.document)

    def _is_headline(self) -> bool:
        stopped = self.text[-2] in (".", ")")
        opens = self.start[0] == self.passage.tokens.text_starts[self.document]
        return bool(self.passage.tokens.flags[self.start[0]] & lx.HEADLINE) or (opens and not stopped)

    def _is_repeat(self, verb: int, helpers: set[str]) -> bool:
        """ "Re-elected", "for a second term", "steps down temporarily"."""
        after = self.text[verb + 1 : verb + _DATING_UNITS]
        if helpers & {"re", "again"} or "again" in after[:4]:
            return True
        if english.words("passing") & {*helpers, *after[:1]}:
            return True
        for place in range(verb + 1, min(verb + _DATING_UNITS, len(self.text))):
            if self.text[place] in self.classes["joining"]:
                break
            if self.text[place] in ("term", "terms", "time", "mandate"):
                before = self.passage.words(self.start[max(verb, place - 5)], self.start[place])
                further = (
                    word in self.classes["further"] or word[-2:] in ("nd", "rd", "th") for word in before
                )
                return any(
                    each and word not in ("and", "month") for each, word in zip(further, before, strict=True)
                )
        return False

    def _own_dates(self, mood: Mood, verb: int, subject: int, last: int) -> list[int]:
        """The DATE units that say when, the likeliest first."""
        found = [unit for unit in range(verb + 1, last) if self._is_adverbial(unit)]
        for unit in range(last, min(last + _DATING_UNITS, len(self.text) - 1)):
            word = self.text[unit]
            if (
                word == ","
                and self.kind[unit + 1] == Kind.DATE
                and self.kind[unit + 2] in (Kind.MARK, Kind.BREAK)
            ):
                continue
            if word == "," and self.text[unit + 1] in english.words("succession") and not found:
                break
            if word in self.classes["joining"] or word in _breaks() or word in self.classes["saying"]:
                break
            if word == "to" and self.kind[unit + 1] == Kind.PLAIN:  # another verb
                break
            found += [unit] if self._is_adverbial(unit) else []
        before = [unit for unit in self.helpers(verb) if self._is_adverbial(unit)]
        opener = subject - 1 - (self.text[subject - 1] in (",", "-", ":"))
        opener -= self.text[opener] == "the"
        if opener > 0 and self.kind[opener] == Kind.DATE and self.kind[opener - 1] in (Kind.BREAK, Kind.MARK):
            is_bare = self.words(opener)[0] not in self.classes["dating"]
            before += (
                [opener]
                if self._is_adverbial(opener) or (is_bare and self.words(opener)[-1].isdigit())
                else []
            )
        if (
            self.text[subject - 1] == "when"
            and self.kind[subject - 2 - (self.text[subject - 2] == ",")] == Kind.DATE
        ):
            opener = subject - 2 - (self.text[subject - 2] == ",")
            before += [opener] if self.words(opener)[0] in ("in", "since", "on") else []
        return found + ([] if mood == Mood.PLANNED else before)

    def _is_adverbial(self, unit: int) -> bool:
        """ "In May" says when. "By May", "for a year", "a May election" and "in May's vote" do not."""
        if self.kind[unit] != Kind.DATE:
            return False
        words = self.words(unit)
        if words[-1] == "ago":
            return words[0] != "since"
        if words[0] in self.classes["not_when"] or self.text[unit - 1] in self.classes["not_when"]:
            return False
        if words[-1] in self.classes["time_unit"] and not {"last", "this", "next", "of"}.intersection(words):
            return words[0] in ("in", "at") and "the" in words
        if words[-1] in ("later", "earlier"):
            return True
        if self.text[unit + 1] in ("'s", "old") or words[0] in ("a", "an", "the"):
            return words[-1] == "ago" or (
                words[0] == "in" and self.text[unit + 2] in self.classes["upheaval"]
            )
        if words[0] in self.classes["dating"] and words[1:2] in (["a"], ["the"]) and "of" not in words:
            return self.kind[unit + 1] not in (Kind.PLAIN, Kind.ADJECTIVE, Kind.CAPITALISED) or bool(
                self.classes["upheaval"].intersection(self.text[unit + 1 : unit + 3])
            )
        return not (words[0].isdigit() and len(words) == 1)

    def _effective(self, last: int, verb: int) -> int:
        """The DATE unit of "effective May 1" after a verb, or 0."""
        for unit in range(verb + 1, len(self.text)):
            if self.kind[unit] == Kind.DATE:
                opening = " ".join(self.words(unit)[:2])
                if opening.startswith(tuple(self.classes["effective"])):
                    return unit
                if opening == "immediately" and unit == last:
                    return unit
            elif unit >= last and self.text[unit] in ("who", "which", "while", "after", ";"):
                break
        return 0

    def _dated(self, unit: int, mood: Mood) -> When | None:
        words = self.words(unit)
        effective = " ".join(words[:2]).startswith(tuple(self.classes["effective"]))
        tense = {Mood.PLANNED: Tense.FUTURE, Mood.NOW: Tense.UNKNOWN, Mood.NONE: Tense.UNKNOWN}.get(
            mood, Tense.PAST
        )
        is_news = self.passage.is_brief(self.document) or self._is_headline()
        if mood == Mood.NOW and not is_news and unit > 2:  # "takes over in May" is a plan
            tense = Tense.FUTURE
        tags = self.dates(unit, tense)
        if len(tags) != 1:
            return None
        if self.published and not effective:
            ahead, behind = tags[0].span.first > self.published.last, tags[0].span.last < self.published.first
            if (
                (tense == Tense.PAST and ahead)
                or (tense == Tense.FUTURE and behind)
                or (mood == Mood.NONE and ahead)
            ):
                return None
            if (
                mood == Mood.NOW
                and tense == Tense.UNKNOWN
                and not tags[0].date.day
                and not words[-1].isdigit()
            ):
                tags = self.dates(unit, Tense.FUTURE) or tags
        return When(tags[0].date, tags[0].slack, mood == Mood.PLANNED or tense == Tense.FUTURE)

    def _undated(self, mood: Mood, verb: int, subject: int, at_once: bool) -> When | None:
        """News tells of its own day in its lead. Further down, it tells of any time."""
        brief, opens = (
            self.passage.is_brief(self.document),
            self.passage.opens_document(self.document, self.start[0]),
        )
        if not (brief or opens or at_once) or mood in (Mood.PLANNED, Mood.UNREAL, Mood.NONE):
            return None
        # "X, who is 70, resigned" and "said that X resigned" are main clauses all the same.
        before = self.text[1:subject] + self.text[self.helpers(verb).start - 1 : verb]
        subordinate = self.classes["subordinating"].intersection(before)
        if self.text[subject - 1] == "that" and not self.classes["saying"].isdisjoint(before[-5:]):
            subordinate -= {"that"}
        if mood == Mood.NOW:
            return None if "who" in subordinate and not brief else When(None)
        if mood == Mood.PERFECT:
            return None if "who" in subordinate else When(None, _JUST_NOW)
        if subordinate:
            is_fresh = subordinate <= {"after", "following"} and brief and Kind.DATE not in self.kind[1:verb]
            return When(None, _LATELY) if is_fresh and "since" not in self.text[:verb] else None
        days = [unit for unit, kind in enumerate(self.kind) if kind == Kind.DATE]
        told = [When(tag.date) for unit in days for tag in self.dates(unit, Tense.PAST)]
        if any(map(self.is_recent, told)) or (not days and opens and brief) or at_once:
            return When(None, _JUST_NOW)
        return None

    def mood_of_noun(self, first: int) -> Mood:
        before = set(self.text[max(0, first - _BEFORE_THE_SUBJECT) : first])
        if accepts := before & self.classes["accepting"]:
            verb = self.text.index(min(accepts))
            return self.mood(verb, verb, verb_forms(self.text[verb]))
        if before & english.words("supposing", "wishing", "modal") or "for" in before:
            return Mood.UNREAL
        if before & self.classes["awaiting"] or {"will", "would"}.intersection(self.text):
            return Mood.PLANNED if not before & {"after", "following", "since"} else Mood.NONE
        return Mood.PAST if before & {"after", "following", "follows", "followed", "since"} else Mood.NONE


@cache
def _hedges() -> frozenset[str]:
    return english.words("modal", "denial", "doubt", "wishing", "passing", "planning")


@cache
def _breaks() -> frozenset[str]:
    verbs = (each.text for each in english.handovers() if each.form)
    return frozenset([",", ";", ":", "-", "(", *verbs])
