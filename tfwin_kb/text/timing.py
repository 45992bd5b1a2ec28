"""When a clause's event happens: on a date that the clause gives, or about the date of its document."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from tfwin_kb import english
from tfwin_kb.text.rules import Kind
from tfwin_kb.text.signals import dates_in
from tfwin_kb.text.tenses import Mood, Sentence
from tfwin_kb.time.dates import Date
from tfwin_kb.time.sentences import Tense, TimeTag
from tfwin_kb.time.spans import Span

# Days by which an event may lie before the document that reports it without a date.
_JUST_NOW, _LATELY = 2, 30
_RECENT = 7  # days within which a dated event is still news
_REACH = 16  # units between a verb's phrase and its date, at most
_ANNOUNCEMENTS = ("appointed", "elected", "resigns")
_NEW_CLAUSE = frozenset({"who", "which", "while", "after", ";"})
_FIGURES = frozenset({Kind.NUMBER, Kind.YEAR})
_YEAR = re.compile(r"\d{4}")
_LONG_AGO = re.compile(r"\d0'?s\b|^ago$")  # "in the 1990s", "long ago"
_NOUNS = frozenset({Kind.PLAIN, Kind.ADJECTIVE, Kind.CAPITALISED})


class When(NamedTuple):
    date: Date | None  # None: about the document's date
    slack: int = 0
    effective: bool = False  # the day on which the change takes effect, and not that of its announcement


def when_of(sentence: Sentence, mood: Mood, subject: int, verb: int, last: int) -> When | None:
    """The time of a clause that runs from `subject` to before `last`, if the text gives one."""
    if mood in (Mood.UNREAL, Mood.AGAIN):
        return None
    if sentence.text[last] == "on" and Kind.NUMBER in sentence.kind[last + 1 : last + 2]:
        return None  # a date in a spelling that is not known
    if Kind.DATE not in sentence.kind:
        return _undated(sentence, mood, subject, verb)
    own = next(_dates_of(sentence, mood, subject, verb, last), 0)
    effective = _effective_date(sentence, verb, last)
    if not effective:
        return _dated(sentence, own, mood, verb) if own else _undated(sentence, mood, subject, verb)
    return _taking_effect(sentence, effective, mood, _dated(sentence, own, Mood.PAST, verb) if own else None)


def _taking_effect(sentence: Sentence, unit: int, mood: Mood, announced: When | None) -> When | None:
    """The time of "effective May 1", or of "effective immediately" in an announcement."""
    if sentence.classes["at_once"].isdisjoint(sentence.words(unit)):
        words = ["effective", *sentence.words(unit)[sentence.words(unit)[0] == "effective" :]]
        tense = tense_of(mood, Tense.UNKNOWN)
        tags = dates_in(" ".join(words), sentence.published, tense)
        return When(tags[0].date, tags[0].slack, True) if len(tags) == 1 else None
    if announced:
        return announced._replace(effective=True)
    return None if _has_other_date(sentence) else When(None, 0 if mood == Mood.NOW else _JUST_NOW, True)


def tense_of(mood: Mood, otherwise: Tense) -> Tense:
    return Tense.PAST if mood == Mood.PAST else Tense.FUTURE if mood == Mood.PLANNED else otherwise


def tags_of(sentence: Sentence, unit: int, tense: Tense) -> tuple[TimeTag, ...]:
    return dates_in(" ".join(sentence.words(unit)), sentence.published, tense)


def is_recent(sentence: Sentence, when: When | None) -> bool:
    if when is None or when.date is None:
        return when is not None
    middle = Span(when.date.first, when.date.last).middle
    return bool(sentence.published and abs(middle - sentence.published.first) <= _RECENT)


def is_ahead(sentence: Sentence, when: When | None) -> bool:
    published = sentence.published
    return bool(when and when.date and published and when.date.first - when.slack > published.last)


def _dates_of(sentence: Sentence, mood: Mood, subject: int, verb: int, last: int) -> Iterator[int]:
    """The DATE units that may say when, the likeliest first."""
    text, kind = sentence.text, sentence.kind
    if mood == Mood.NOW and subject <= 3 and kind[1] == Kind.DATE and _YEAR.fullmatch(sentence.words(1)[-1]):
        yield 1  # a line of a chronology: "2000 - X succeeds Y in May"
    for unit in sentence.dates(verb + 1, last + _REACH):
        if any(_ends_clause(sentence, each) for each in range(max(last, verb + 1), unit)):
            break
        if _says_when(sentence, unit):
            yield unit
    if mood == Mood.PLANNED:  # "said on Monday that he will" dates the saying
        return
    for unit in sentence.dates(sentence.helpers(verb).start, verb):
        if _says_when(sentence, unit):
            yield unit
    opener = subject - 1
    while opener > 0 and text[opener] in ("the", ",", "-", ":", "when"):
        opener -= 1
    if opener > 0 and kind[opener] == Kind.DATE and "who" not in text[subject:verb]:
        words = sentence.words(opener)
        if "when" in text[opener:subject]:  # "since 2000, when X took over"
            if words[0] in ("in", "since", "on"):
                yield opener
        elif kind[opener - 1] in (Kind.BREAK, Kind.MARK) or text[opener - 1] in ("and", "but"):
            # A line of a chronology may lack its year, and then the document's may not be meant.
            lacks_year = words[-1].isdigit() and len(words[-1]) < 4 and words[0] != "on"
            if not lacks_year and _says_when(sentence, opener):
                yield opener


def _ends_clause(sentence: Sentence, unit: int) -> bool:
    word, kind = sentence.text[unit], sentence.kind
    if word == ",":  # but for one that sets off a date at the clause's end
        return kind[unit + 1] != Kind.DATE or kind[unit + 2] not in (Kind.MARK, Kind.BREAK)
    is_infinitive, classes = word == "to" and kind[unit + 1] == Kind.PLAIN, sentence.classes
    return is_infinitive or word in _breaks() or word in classes["joining"] or word in classes["saying"]


def _says_when(sentence: Sentence, unit: int) -> bool:
    """True of "in May", and not of "by May", "for a year", "a May election" or "in May's vote"."""
    words, classes = sentence.words(unit), sentence.classes
    if sentence.kind[unit + 1 + (sentence.text[unit + 1] == "'")] in _FIGURES:
        return False  # it goes on with a year in a spelling that is not known
    if words[-1] == "ago":
        return words[0] != "since"
    if (
        sentence.text[unit + 1] == "-"
        and unit > 1
        and words[0] not in classes["dating"]
        and words[-1].isdigit()
    ):
        return False  # it opens the next line of a chronology
    if words[0] in classes["not_when"] or sentence.text[unit - 1] in classes["not_when"]:
        return False
    if words[-1] in classes["time_unit"] and not {"last", "this", "next", "of"}.intersection(words):
        return words[0] in ("in", "at") and "the" in words
    has_article = not {"a", "an", "the"}.isdisjoint(words[:2]) and "of" not in words
    if sentence.text[unit + 1] in ("'s", "old") or (has_article and sentence.kind[unit + 1] in _NOUNS):
        return words[0] == "in" and sentence.has("upheaval", unit + 1, unit + 3)  # "in a 2006 coup"
    return words[0] not in ("a", "an", "the") and not (len(words) == 1 and words[0].isdigit())


def _effective_date(sentence: Sentence, verb: int, last: int) -> int:
    """The DATE unit of "effective May 1" after a verb, or 0."""
    for unit in sentence.dates(verb + 1):
        if not _NEW_CLAUSE.isdisjoint(sentence.text[max(last, verb + 1) : unit]):
            break
        words = sentence.words(unit)
        openings = accumulate(words[:3], "{} {}".format)
        # "Was appointed from May 1" tells of a day that may be still to come.
        is_deferred = words[0] == "from" and sentence.text[verb] in english.words(*_ANNOUNCEMENTS)
        is_at_once = words == ["immediately"] and unit == last
        if is_deferred or is_at_once or not sentence.classes["effective"].isdisjoint(openings):
            return unit
    return 0


def _dated(sentence: Sentence, unit: int, mood: Mood, verb: int) -> When | None:
    tense = tense_of(mood, Tense.PAST if mood == Mood.PERFECT else Tense.UNKNOWN)
    tags = tags_of(sentence, unit, tense)
    if len(tags) != 1:
        return None
    has_year = mood == Mood.NOW and str(tags[0].date.year) in sentence.words(unit)
    if has_year and sentence.published and tags[0].date == Date(sentence.published.year):
        return When(None) if sentence.is_brief else None  # "wins in the 2001 election" is the day's news
    if mood == Mood.NOW and unit > verb and not has_year:
        is_news = sentence.is_brief or sentence.is_headline()
        if _is_caption(sentence, verb):
            return None
        if not (is_news and tags[0].date.day):  # "takes over in May" is a plan
            tense, tags = Tense.FUTURE, tags_of(sentence, unit, Tense.FUTURE) or tags
    span = tags[0].span
    if published := sentence.published:
        if span.first > published.last and mood in (Mood.PAST, Mood.PERFECT, Mood.NONE):
            return None
        if span.last < published.first and tense == Tense.FUTURE:
            return None
    # In "agreed to step down on Monday", the day of the document is that of the agreeing.
    is_later = not published or span.last > published.last
    return When(tags[0].date, tags[0].slack, tense == Tense.FUTURE and is_later)


def _undated(sentence: Sentence, mood: Mood, subject: int, verb: int) -> When | None:
    """News tells of its own day in its lead. Further down, it tells of any time."""
    brief, text = sentence.is_brief, sentence.text
    opens = sentence.passage.opens_document(sentence.document, sentence.start[0])
    if not (brief or opens) or mood in (Mood.PLANNED, Mood.NONE):
        return None
    # "X, who is 70, resigned" and "said that X resigned" are main clauses all the same.
    opening = max((unit for unit in range(subject) if text[unit] == ";"), default=0) + 1
    before = text[opening:subject] + text[sentence.helpers(verb).start - 1 : verb]
    subordinate = sentence.classes["subordinating"].intersection(before)
    is_said = sentence.has("saying", subject - 4, subject)
    subordinate -= {"that"} if is_said else set()
    if mood == Mood.NOW:
        # "..., with X succeeding Y" has no tense of its own, and may be of any time that the sentence names.
        is_history = "with" in text[max(0, subject - 3) : subject] and _has_other_date(sentence)
        is_unsure = not brief and (subordinate or _is_caption(sentence, verb))
        return None if is_history or is_unsure else When(None)
    if mood == Mood.PERFECT:
        return None if subordinate - {"after"} else When(None, _JUST_NOW)
    if subordinate:
        is_fresh = subordinate <= {"after", "following"} and brief and Kind.DATE not in sentence.kind[1:verb]
        return When(None, _LATELY) if is_fresh and Kind.DATE not in sentence.kind[verb : verb + 6] else None
    is_main = subject <= 2 or is_said or text[subject - 1] in (",", "-", ":") or subject == verb
    if any(map(_LONG_AGO.search, text)):  # too vague to be a date, but surely not the day's news
        return None
    dates = list(_all_dates(sentence))
    recent = [tag.date.first for tag in dates if is_recent(sentence, When(tag.date))]
    if not is_main or not (recent or (not dates and opens and brief)):
        return None
    # In "ousted X on Friday and installed Y", the second may be of that day too.
    today = sentence.published.first if sentence.published else 0
    return When(None, min(max([_JUST_NOW, *(today - day for day in recent)]), _RECENT))


def _is_caption(sentence: Sentence, verb: int) -> bool:
    """In an article, "X is sworn in" stands under a picture, of any year."""
    is_news = sentence.is_brief or sentence.is_headline()
    return not is_news and sentence.has("being", sentence.helpers(verb).start, verb)


def _has_other_date(sentence: Sentence) -> bool:
    return any(not is_recent(sentence, When(tag.date)) for tag in _all_dates(sentence))


def _all_dates(sentence: Sentence) -> Iterator[TimeTag]:
    for unit in sentence.dates():
        yield from tags_of(sentence, unit, Tense.PAST)


@cache
def _breaks() -> frozenset[str]:
    return frozenset([";", ":", "-", "(", *(each.text for each in english.handovers() if each.form)])
