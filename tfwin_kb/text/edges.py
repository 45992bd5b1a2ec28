"""When a pair's wording holds, and whether that is the start or the end of a term."""

import re
from typing import NamedTuple

from tfwin_kb.dates import MONTH, Date
from tfwin_kb.text.times import TimeTag, time_tags

_ADVERB = r"(?:[a-z]+ly|now|then|also|later|today|yesterday|(?:on )?(?:\$time|[a-z]+day))"
_AUXILIARIES = rf"(?:(?:,|who|is|was|has|had|been|{_ADVERB}) ){{0,5}}"
_PASSIVE = r"(?:(?<= is )|(?<= was )|(?<= been )|(?<=ly ))"
_EVENTS = (
    r"(?P<start>sworn in(?:to office)?|inaugurated|(?:takes|took|taken|assume[sd]) (?:over|office|power|the oath"
    r"|the (?:office|post|position|role)|the(?= presidency))|bec[oa]mes?)"
    r"|(?P<end>resign(?:s|ed)|step(?:s|ped) down|quits?|retire[sd]|(?:leaves|left) (?:office|power)|die[sd]"
    rf"|{_PASSIVE}(?:ousted|overthrown|deposed|toppled|dismissed|sacked|fired|assassinated|killed|replaced"
    r"|succeeded|removed from (?:office|power))|overthrown|assassinated)"
)
_IN_PATTERN = re.compile(
    rf"\$[A-Z]\S* {_AUXILIARIES}(?:{_EVENTS}) (?:(?!and |after |but |to )\S+ ){{0,5}}?(?:as |of |the |\S+ of |\$)"
)
_AFTER_PATTERN = re.compile(rf" {_AUXILIARIES}(?:{_EVENTS}) (?P<rest>.*)")
_BEFORE_PATTERN = re.compile(
    r" (?:(?P<start>swears in)|(?P<end>ousts|overthrows|deposes|topples|dismisses|sacks|fires)) (?:the )?$"
)
# The event is of another post: "resigns as party leader", "becomes the first to".
_OTHER_POST = re.compile(
    r"(?:\S+ ){0,3}?as |from (?!office|power|(?:his|her|the) (?:post|position|office) [^aof])"
)
_AGAIN = re.compile(
    r" (?:(?:second|third|fourth|fifth|sixth|seventh|\d+(?:nd|rd|th)|new|another|consecutive) (?:\S+ ){0,3}term|again) "
)
_PAST = re.compile(r" (?:was|had|took|assumed|became|resigned|stepped|retired|left|died) ")
_PERFECT = re.compile(r" has (?:\S+ly )?(?:assumed|resigned|stepped|retired|left|died) ")
_NOT_IN_OFFICE = re.compile(r"(?:^| )(?:former|ex|then|late|elect|designate|candidate|nominee) ")
# What may stand between a pair and "since 1986" or "2000-2006" for those to bound its term.
_TENURE = re.compile(
    r" (?:(?:[,(]|who|has|had|was|is|been|served|serving|ruled|led|governed|held|in|office|power|the|country|post"
    r"|from|between|since|until|till|early|late|mid) )*"
)
_CLAUSE_BREAK = re.compile(r" (?:after|before|following|when|who|which|and|but|since|until|because|;|\.) ")


class Timing(NamedTuple):
    signal: str
    date: Date | None
    edge: str = ""


def timings(
    left: str, span: str, right: str, pattern: str, published: Date | None, lead: bool
) -> list[Timing]:
    """A pair's time under each signal, from its words and those on either side in its sentence.

    `lead` says that the sentence opens its document, where even the past tense reports the news of the day.
    """
    left, right = f" {left} " if left else " ", f" {right} " if right else " "
    words = left + span + right
    start, end = len(left), len(left) + len(span)
    edge, event_end, past = _event(left, f" {pattern} ", right)
    tags = time_tags(words, published)
    if not tags:
        if past and edge and published:
            return [Timing("post", published.at(MONTH), edge) if lead else Timing("post", published)]
        return [Timing("post", published, edge if published else "")]

    nearest = min(tags, key=lambda tag: max(tag.start - end, start - tag.end, 0))
    if nearest.edge and _bounds_term(words, nearest, start, end):
        bounds = [tag for tag in tags if tag.start == nearest.start]
        return [Timing("post", published), *(Timing("tag", tag.date, tag.edge) for tag in bounds)]
    dating = [tag for tag in tags if not tag.edge and _dates_event(words, tag, start, end + event_end)]
    if edge and dating:
        return [Timing("post", published), Timing("tag", dating[0].date, edge)]
    return [Timing("post", published, edge if published and not past else ""), Timing("tag", nearest.date)]


def _event(left: str, pattern: str, right: str) -> tuple[str, int, bool]:
    """The edge that the wording reports, how far after the pair its words end, and whether it is past tense."""
    reach, match = 0, _IN_PATTERN.search(pattern)
    if match is None and " as " not in pattern:
        match = _AFTER_PATTERN.match(right)
        if match is None:
            match = _BEFORE_PATTERN.search(left, max(0, len(left) - 24))
        elif _OTHER_POST.match(match["rest"]) or (match["start"] or "").startswith(
            ("bec", "takes over", "took over")
        ):
            return "", 0, False
        else:
            reach = match.start("rest") - 1
        past_role = _NOT_IN_OFFICE.search(pattern)
        if match and past_role and not (match["start"] and past_role[0].strip() in ("elect", "designate")):
            return "", 0, False
    if match is None or (match["start"] and _AGAIN.search(pattern + right[1:80])):
        return "", 0, False
    clause = match.string[match.start() : match.end("start" if match["start"] else "end")] + " "
    return (
        "start" if match["start"] else "end",
        reach,
        bool(_PAST.search(clause) and not _PERFECT.search(clause)),
    )


def _bounds_term(words: str, tag: TimeTag, start: int, end: int) -> bool:
    return start <= tag.start < end or (tag.start > end and bool(_TENURE.fullmatch(words, end, tag.start)))


def _dates_event(words: str, tag: TimeTag, start: int, end: int) -> bool:
    """Whether a date is in the same clause as the event, and not an adjective as in "the 2004 election"."""
    if tag.end < start:
        return words[tag.end : start].strip() in ("", ",", ", the", "the")
    between = words[end : tag.start]
    attributive = between.endswith((" the ", " a ", " of ")) or words.startswith(" 's ", tag.end)
    return not attributive and between.count(" ") <= 9 and not _CLAUSE_BREAK.search(between)
