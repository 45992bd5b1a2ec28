"""Clauses that tell of a term: who comes, who leaves, who holds, and since when."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise, takewhile

import numpy as np

from tfwin_kb import english, tables
from tfwin_kb.text.rules import Grammar, Kind, verb_forms
from tfwin_kb.text.tenses import Mood, Sentence
from tfwin_kb.text.timing import When, is_ahead, is_recent, tags_of, tense_of, when_of
from tfwin_kb.text.units import Units
from tfwin_kb.time.sentences import Tense

_BEFORE_A_GERUND = ("after", "since", "before", "upon")
_LIFETIME = 45  # years
_STILL_HOLDING = frozenset({"since", "for", "remained", "stayed", "throughout", "now", "currently", "still"})


@dataclass(slots=True)
class TermClause:
    """Units are numbered within the sentence, and 0 is none."""

    sentence: Sentence
    verb: int
    mood: Mood
    holder: int = 0  # neither comes nor leaves
    comer: int = 0
    leaver: int = 0
    post: int = 0
    vote: int = 0
    entity: int = 0
    chooser: int = 0
    start: str = ""  # the events
    end: str = ""
    began: When | None = None
    ended: When | None = None
    follows_leaver: bool = False  # it takes the post of the last person to leave
    wording: set[int] = field(default_factory=set)  # more units of its pattern

    def context(self, part: str) -> str:
        """What the clause says of its document's own date."""
        sentence, when = self.sentence, self.ended if part == "leaver" else self.began
        if part == "holder":
            return "past" if self.mood == Mood.PAST else "unreal" if self.mood == Mood.UNREAL else ""
        ahead = self.mood in (Mood.PLANNED, Mood.UNREAL) or is_ahead(sentence, when)
        if ahead:
            return "unreal" if part == "comer" else ""
        has_left = part == "leaver" and self.end != "resigns" and when and when.date
        if self.mood in (Mood.PAST, Mood.NONE) and (has_left or not is_recent(sentence, when or self.began)):
            return "past"
        if sentence.text[self.verb] in english.words("arriving") and not when:
            return "past"  # "joins" may be a line of a chronology
        if part == "comer" and self.start in ("appointed", "elected") and (not when or when.date):
            return "unreal"  # only chosen so far
        if part == "comer" and sentence.stands_in(self.verb):
            return "acting"
        return ""

    @property
    def employer(self) -> int:
        """The body in "who was fired by Borex" and "who took over at Borex"."""
        sentence = self.sentence
        unit = self.verb + 1 + (sentence.kind[self.verb + 1] == Kind.DATE)
        if "who" not in sentence.text[: self.verb] or sentence.text[unit] not in ("by", "at"):
            return 0
        unit += 1 + (sentence.text[unit + 1] == "the")
        return unit if sentence.kind[unit] == Kind.BODY else 0


def find_clauses(units: Units, grammar: Grammar) -> list[TermClause]:
    """In the order of the text."""
    stage = grammar["clauses"]
    found = stage.match(units.symbol)
    following = np.searchsorted(units.breaks, found.anchor)
    first, last = units.breaks[following - 1], units.breaks[following]
    document = units.passage.tokens.text_of(units.start[found.anchor])
    names = list(found.parts)
    places = np.maximum(np.array([found.anchor, found.end, *found.parts.values()]) - first, 0)
    clauses: list[TermClause] = []
    sentence = None
    rows = zip(
        stage.says(found), first.tolist(), last.tolist(), document.tolist(), places.T.tolist(), strict=True
    )
    for says, opening, closing, number, (verb, end, *parts) in rows:
        if sentence is None or sentence.first != opening:
            sentence = Sentence(units, grammar, opening, closing, number)
        named = dict(zip(names, parts, strict=True))
        if says == "follows":
            if (earlier := _last_start(clauses, sentence)) and not earlier.leaver:
                _add_predecessor(earlier, verb, end, named)
        elif says == "likewise":
            clauses += _likewise(_last_start(clauses, sentence), sentence, verb, named["subject"])
        elif says in ("holds", "lasts"):
            clauses += _state(says, sentence, verb, named)
        else:
            clauses += _event(says, sentence, verb, end, named)
    return clauses


def _event(
    says: str, sentence: Sentence, verb: int, last: int, named: dict[str, int]
) -> Iterator[TermClause]:
    subject, target, word = named["subject"], named["object"], sentence.text[verb]
    # In "Ana Ruiz and Tom Weller become chair and CEO respectively", neither has both posts.
    if named["post"] and "respectively" in sentence.text[named["post"] :][:3]:
        return
    first = min(filter(None, (named["chooser"], subject, verb)))
    mood = sentence.mood(verb, first, verb_forms(word.partition(" ")[0]))
    if word in english.words("noun") and mood != Mood.AGAIN:
        mood = sentence.mood_of_noun(first)
    if says == "happens" and sentence.text[sentence.helpers(verb).start - 1] in _BEFORE_A_GERUND:
        # "X has cut costs since taking over in May"; "After taking office in May, X cut costs".
        subject, target = subject or target, 0
        last = next((unit for unit in range(verb, last) if sentence.text[unit] == ","), last)
        mood, first = Mood.PAST if mood != Mood.AGAIN else mood, verb
    clause = TermClause(sentence, verb, mood, post=named["post"], chooser=named["chooser"])
    clause.vote, clause.entity = named["vote"], named["entity"]
    if says in ("succeeds", "yields"):
        clause.comer, clause.leaver = (subject, target) if says == "succeeds" else (target, subject)
        clause.start, clause.end = "takes_office" if clause.comer else "", "leaves"
    elif english.edge_of(event := _event_of(word, sentence)) == "end":
        clause.leaver, clause.end = target or subject, event
    else:
        clause.comer, clause.start, clause.leaver = target or subject, event, named["other"]
        clause.mood = mood if event else Mood.UNREAL  # only nominated
        clause.follows_leaver = word in english.words("filling")
    if clause.comer and clause.post and _starts_no_term(sentence, word, clause.post):
        clause.mood = Mood.AGAIN
    _set_time(clause, when_of(sentence, clause.mood, first, verb, last))
    if clause.comer or clause.leaver:
        yield clause
    if (
        clause.comer
        and clause.post
        and clause.comer == subject
        and _has_partner(sentence, subject, clause.post)
    ):
        yield replace(clause, comer=subject - 2, wording=set(clause.wording))


def _has_partner(sentence: Sentence, subject: int, post: int) -> bool:
    """As Tom Weller does in "Ana Ruiz and Tom Weller were named co-CEOs"."""
    if subject < 3 or sentence.text[subject - 1] != "and" or sentence.kind[subject - 2] != Kind.NAME:
        return False
    return not english.words("joint").isdisjoint(sentence.words(post))


def _event_of(word: str, sentence: Sentence) -> str:
    if word in sentence.classes["own_takes_office"]:
        return "takes_office"
    return "leaves" if word in sentence.classes["own_leaves"] else _events().get(word, "")


def _starts_no_term(sentence: Sentence, verb: str, post: int) -> bool:
    """As with "becomes the first president to visit", and "is made president for life"."""
    words = sentence.words(post)
    is_ranked = verb in english.words("becoming") and not sentence.classes["ranking"].isdisjoint(words)
    return "for life" in " ".join(words) or (is_ranked and sentence.text[post + 1] in ("to", "ever", "who"))


def _set_time(clause: TermClause, when: When | None) -> None:
    if when and when.effective:
        if clause.mood == Mood.PLANNED and (clause.start == "elected" or clause.end in ("dies", "removed")):
            return
        clause.start = "takes_office" if clause.start in ("appointed", "elected") else clause.start
        clause.end = "leaves" if clause.end == "resigns" else clause.end
    elif when and not when.date and _is_loose(clause):
        when = when._replace(slack=max(when.slack, 1))
    clause.began = when if clause.start else None
    if clause.leaver and not clause.end and clause.start in ("sworn_in", "takes_office"):
        clause.end = "leaves"
    clause.ended = when if clause.end else None


def _is_loose(clause: TermClause) -> bool:
    """News says that X "becomes", "replaces" or "is dismissed" some days before the formal change."""
    is_prompt = (clause.start or clause.end) in ("takes_office", "leaves", "removed")
    return is_prompt and "office" not in clause.sentence.text[clause.verb]


def _last_start(clauses: list[TermClause], sentence: Sentence) -> TermClause | None:
    same_sentence = takewhile(lambda clause: clause.sentence is sentence, reversed(clauses))
    return next((clause for clause in same_sentence if clause.comer), None)


def _add_predecessor(clause: TermClause, verb: int, last: int, named: dict[str, int]) -> None:
    """Add "..., succeeding X" to the start that the sentence has told."""
    sentence = clause.sentence
    clause.leaver, clause.post = named["object"], clause.post or named["post"]
    if not clause.leaver:  # "as her successor"
        clause.follows_leaver = True
        return
    clause.wording |= {verb, *([verb - 1] if sentence.text[verb - 1] in (",", "to") else [])}
    is_ahead = clause.mood == Mood.PLANNED or clause.start in ("appointed", "elected")
    later = None
    if clause.mood == Mood.PAST and not clause.began:  # "X took over, succeeding Y in May"
        later = when_of(sentence, Mood.PAST, verb, verb, last)
    elif is_ahead and (clause.mood != Mood.PAST or is_recent(sentence, clause.began)):
        later = when_of(sentence, Mood.PLANNED, verb, verb, last)
    _set_time(clause, later if later and later.date else clause.began)
    if _left_earlier(sentence, clause.leaver):
        clause.ended = None


def _left_earlier(sentence: Sentence, leaver: int) -> bool:
    """As in "succeeding X, who retired in May", where the post stood empty in between."""
    who = leaver + 1 + (sentence.text[leaver + 1] == ",")
    if sentence.text[who] != "who" or sentence.text[who + 1] not in english.words("leaves", "dies"):
        return False
    return sentence.kind[who + 2] == Kind.DATE


def _likewise(
    earlier: TermClause | None, sentence: Sentence, post: int, subject: int
) -> Iterator[TermClause]:
    """ "... and Y as foreign minister" shares the verb before it, or tells of a new cabinet."""
    if earlier and earlier.post and earlier.verb < subject:
        yield replace(earlier, comer=subject, post=post, leaver=0, end="", ended=None, wording=set())
    elif not earlier and sentence.classes["reshuffle"].intersection(sentence.text[:subject]):
        when = when_of(sentence, Mood.NOW, subject, post, post + 1)
        chooser = next((unit for unit in range(subject) if sentence.is_person(unit)), 0)
        is_sworn = ("is", "sworn in") in pairwise(sentence.text[:subject])
        start = "sworn_in" if is_sworn else "appointed"
        yield TermClause(
            sentence, post, Mood.NOW, comer=subject, post=post, chooser=chooser, start=start, began=when
        )


def _state(says: str, sentence: Sentence, anchor: int, named: dict[str, int]) -> Iterator[TermClause]:
    """ "X has been president since 2005" has a POST as its anchor, and "X, in power since 2005" a DATE."""
    subject = named["subject"]
    verb = anchor
    while verb > subject + 1 and sentence.text[verb - 1] not in (",", "who", "and", "(", "but"):
        verb -= 1
    chain = set(sentence.text[verb:anchor])
    forms = frozenset().union(*(verb_forms(word.partition(" ")[0]) for word in chain))
    if sentence.is_unreal(chain, subject):
        mood = Mood.UNREAL
    elif chain & {"will", "to", "shall"}:
        mood = Mood.PLANNED if chain & sentence.classes["staying"] else Mood.UNREAL
    elif chain & {"has", "have"}:
        # "Has served as mayor and as governor" lists a career. Only a term that still runs has a "since".
        words = sentence.passage.words(sentence.start[0], sentence.end[-2])
        is_over = _STILL_HOLDING.isdisjoint(words) or chain & sentence.classes["recalling"]
        mood = Mood.PAST if says == "holds" and is_over else Mood.PERFECT
    else:
        mood = (
            Mood.PAST
            if chain & {"was", "were", "had"} or ("past" in forms and "is" not in chain)
            else Mood.NOW
        )
    clause = TermClause(sentence, anchor, mood, holder=subject, entity=named["entity"])
    clause.post = anchor if says == "holds" else 0
    clause.wording = {*range(verb, anchor), *range(anchor, subject)}
    date = anchor if says == "lasts" else anchor + 1 + (sentence.text[anchor + 1] in (",", "("))
    if date < len(sentence.kind) and sentence.kind[date] == Kind.DATE and mood != Mood.UNREAL:
        tense = tense_of(mood, Tense.PERFECT)
        for tag in tags_of(sentence, date, tense):
            if tag.edge == "start" and (mood != Mood.NOW or not tag.lasting or not chain):
                clause.start, clause.began = "takes_office", When(tag.date, tag.slack)
            elif tag.edge == "end":
                clause.end, clause.ended = "leaves", When(tag.date, tag.slack)
    if clause.began and clause.ended and not chain - {"("}:
        first, last = clause.began.date, clause.ended.date
        if first and last and last.year - first.year >= _LIFETIME:  # the years of birth and death
            clause.mood, clause.began, clause.ended = Mood.PAST, None, None
    is_new = says == "holds" and mood == Mood.NOW and ("new" in sentence.words(anchor) or "now" in chain)
    if (
        is_new
        and not clause.start
        and (when := when_of(sentence, mood, subject, anchor, anchor + 1))
        and not when.date
    ):
        clause.start, clause.began = "appointed", when  # "X is the new prime minister"
    if says == "holds" or clause.start or clause.end:
        yield clause


@cache
def _events() -> dict[str, str]:
    return {word: event for event in tables.EVENTS for word in english.words(event)}
