"""When a pair's wording holds, and whether that is the start or the end of a term."""

import re
from typing import NamedTuple

from tfwin_kb.text.times import TimeTag, time_tags
from tfwin_kb.time.dates import MONTH, Date

_HEDGES = "temporarily|briefly|provisionally|nearly|allegedly|supposedly|reportedly|apparently|falsely"
_ADVERB = rf"(?:(?!{_HEDGES})[a-z]+ly|now|then|also|later|(?:on )?(?:\$time|[a-z]+day))"
_AUXILIARIES = rf"(?:(?:,|\d\d|\$number|who|is|was|has|had|been|{_ADVERB}) ){{0,5}}"
_STARTS = (
    "sworn in(?:to office)?|inaugurated|bec[oa]mes?|(?:takes|took|taken|assume[sd]) "
    "(?:over|office|power|the (?:oath|office|post|position|role)|the(?= presidency))"
)
_ENDS = (
    "resign(?:s|ed)|step(?:s|ped) down|quits?|retire[sd]|(?:leaves|left) (?:office|power)|die[sd]|overthrown"
    f"|(?:is|was|been) (?:{_ADVERB} )?(?:ousted|deposed|toppled|dismissed|sacked|fired|assassinated|killed"
    "|replaced|succeeded|removed from (?:office|power))"
)
_EVENT = f"{_AUXILIARIES}(?:(?P<start>{_STARTS})|(?P<end>{_ENDS})) "
_IN_PATTERN = re.compile(
    rf"\$[A-Z]\S* {_EVENT}(?!(?:\S+ ){{0,6}}(?:,|and|after|but|to|that) (?:\S+ ){{0,3}}as )"
)
_AFTER_PATTERN = re.compile(f" {_EVENT}")
_BEFORE_PATTERN = re.compile(
    " (?:(?P<start>swears in)|(?P<end>ousts|overthrows|deposes|topples|dismisses|sacks|fires"
    "|(?<!the )(?:dismissed|sacked|fired))) (?:the )?$"
)
_SUCCESSION = re.compile(r" (?:succeed|replac)(?P<tense>ing|e?s) (?:(?P<other>\$person )|\$[A-Z])")
_INSTALLED = re.compile(rf" (?:{_STARTS}) ")
# The event is of another post: "resigns as party leader", "resigns from the board".
_OTHER_POST = re.compile(
    r"(?:\S+ ){0,3}?as |from (?!office|power|(?:his|her|the) (?:post|position|office) [^aof])"
)
_AGAIN = re.compile(
    r" (?:again|(?:second|third|fourth|fifth|sixth|seventh|\d+(?:nd|rd|th)|new|another) "
    r"(?:\S+ ){0,4}(?:term|time)) "
)
_UNREAL = re.compile(
    r" (?:if|unless|until|once|whether|rumou?rs?|den(?:y|ies|ied)|demand\S*|false\S*) (?:\S+ ){0,3}$"
)
_AHEAD = re.compile(r" (?:before|when) (?:the )?$")
# In "an aide to President X resigns", the verb is someone else's.
_PREPOSITION = re.compile(" (?:of|to|for|with|by|under|against) (?:the )?$")
_PAST = re.compile(r"(?<! has) (?:was|had|took|assumed|became|resigned|stepped|retired|left|died) ")
_BACKGROUND = re.compile(r" (?:who|after|before|since|when|until|because) ")
_OUT_OF_OFFICE = re.compile(
    " (?:former|ex|then|late|time|first|founding|ousted|deposed|exiled|candidate|nominee) "
)
_NOT_YET = re.compile(" (?:elect|designate|acting|interim|caretaker) ")
# What may stand between a pair and "since 1986" or "2000-2006" for those to bound its term.
_TENURE = re.compile(
    r" (?:(?:[,(]|who|has|had|was|is|been|served|serving|ruled|led|governed|held|in|office|power|the|country"
    r"|post|from|between|since|until|till|early|late|mid) )*"
)
_CLAUSE_BREAK = re.compile(r" (?:after|before|following|when|who|which|and|but|since|until|because|;|\.) ")
_HELD = re.compile(" (?:as|was|been) ")
_LEFT_CHARACTERS = 40
_DATING_WORDS = 9  # between an event and its date, at most


class Timing(NamedTuple):
    signal: str
    date: Date | None
    edge: str = ""


class _Event(NamedTuple):
    edge: str = ""
    reach: int = 0  # characters after the pair that its wording takes
    past: bool = False
    background: bool = False  # in a subordinate clause


def timings(
    left: str, span: str, right: str, pattern: str, published: Date | None, lead: bool
) -> list[Timing]:
    """A pair's time under each signal, from its words and those on either side of it in its sentence.

    `lead` says that the pair opens its document, where even the past tense reports recent news.
    """
    left, right = f" {left} " if left else " ", f" {right} " if right else " "
    words, start, end = left + span + right, len(left), len(left) + len(span)
    event, tags = _event(left[-_LEFT_CHARACTERS:], f" {pattern} ", right), time_tags(words, published)
    posted = Timing("post", published, event.edge if published and not event.past else "")
    if not tags:
        recent = published and event.past and lead and not event.background
        return [Timing("post", published.at(MONTH), event.edge) if published and recent else posted]

    nearest = min(tags, key=lambda tag: max(tag.start - end, start - tag.end, 0))
    if nearest.edge and _bounds_term(words, nearest, start, end, published):
        bounds = [Timing("tag", tag.date, tag.edge) for tag in tags if tag.start == nearest.start]
        return [Timing("post", published), *bounds]
    for tag in tags if event.edge else ():
        if not tag.edge and _dates_event(words, tag, start, end + event.reach):
            # "Takes office in January" is a plan, and may be of any year.
            if not event.past and not any(map(str.isdigit, words[tag.start : tag.end])) and not tag.date.day:
                return [Timing("post", published)]
            return [Timing("post", published), Timing("tag", tag.date, event.edge)]
    return [posted, Timing("tag", nearest.date)]


def _event(left: str, pattern: str, right: str) -> _Event:
    """The start or end of a term that the wording reports, if any. `left` is the last few words."""
    if succession := _SUCCESSION.search(pattern):
        clause = left + pattern[1:]
        if succession["tense"] == "ing" and not _INSTALLED.search(clause):  # "is elected ..., replacing X"
            return _Event()
        return _Event("start" if succession["other"] else "end", 0, bool(_PAST.search(clause)), True)
    within = _IN_PATTERN.search(pattern)
    match = _of_this_role(within, right) if within else _beside(left, pattern, right)
    if match is None or _UNREAL.search(left) or (match["start"] and _AGAIN.search(pattern + right[1:])):
        return _Event()
    reach = match.end() - 1 if match.re is _AFTER_PATTERN else 0
    if right.startswith(" temporarily ", reach):
        return _Event()
    past = bool(_PAST.search(match[0])) or (match.re is _BEFORE_PATTERN and "ed " in match[0])
    background = bool(_BACKGROUND.search(left + match[0]))
    if not past and _AHEAD.search(left):
        return _Event()
    return _Event("start" if match["start"] else "end", reach, past, background)


def _of_this_role(match: re.Match[str], right: str) -> re.Match[str] | None:
    """To become acting president or president-elect, or the first president to visit, starts no term."""
    first_to = " bec" in match[0] and right.startswith((" to ", " ever to "))
    return None if first_to or (match["start"] and _NOT_YET.search(match.string, match.end() - 1)) else match


def _beside(left: str, pattern: str, right: str) -> re.Match[str] | None:
    """The verb of which a titled name is the subject or the object."""
    if " as " in pattern or _OUT_OF_OFFICE.search(pattern) or right.startswith(" 's "):
        return None
    match = _AFTER_PATTERN.match(right)
    if match is None:
        return _BEFORE_PATTERN.search(left)
    relative = right.startswith(" , who ") or right[3:5].isdigit()  # or an age
    # A comma that closes no apposition of the pattern closes someone else's.
    other_subject = _PREPOSITION.search(left) or (right.startswith(" , ") and " , " not in pattern)
    other_post = _OTHER_POST.match(right, match.end()) or " bec" in match[0] or " over " in match[0]
    return None if (other_subject and not relative) or other_post else match


def _bounds_term(words: str, tag: TimeTag, start: int, end: int, published: Date | None) -> bool:
    if start <= tag.start < end:
        return True
    between = words[end : tag.start]
    # "Meets President X from May 3 to May 5" is about the meeting.
    this_year = tag.date.month and published and tag.date.year >= published.year
    passing = this_year and between.count(" ") == 2 and not _HELD.search(words, start, end)
    return tag.start > end and bool(_TENURE.fullmatch(between)) and not passing


def _dates_event(words: str, tag: TimeTag, start: int, end: int) -> bool:
    """Whether a date is in the same clause as the event, and no adjective as in "the 2004 election"."""
    if tag.end < start:
        return words[tag.end : start].strip() in ("", ",", ", the", "the", "dismissed", "sacked", "fired")
    between = words[end : tag.start]
    attributive = between.endswith((" the ", " a ", " of ")) or words.startswith(" 's ", tag.end)
    return not attributive and between.count(" ") <= _DATING_WORDS and not _CLAUSE_BREAK.search(between)
