"""From clauses to readings and the edges of their terms. A clause often names no post, or only a pronoun."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tfwin_kb import english
from tfwin_kb.text.clause_patterns import pattern_of
from tfwin_kb.text.clauses import TermClause
from tfwin_kb.text.holdings import Posts, roles_of
from tfwin_kb.text.pronouns import antecedent
from tfwin_kb.text.readings import Edge, Reading, Readings, Whose
from tfwin_kb.text.rules import Kind
from tfwin_kb.text.tenses import Mood
from tfwin_kb.text.timing import When, is_ahead, is_recent
from tfwin_kb.text.units import Units


class _Offer(NamedTuple):
    """A post that a clause may mean."""

    entity: int
    whose: int
    title: str
    role: str = ""  # where it is that of another reading


class Handovers:
    """Adds the readings of a batch's clauses to those of its titles."""

    def __init__(self, units: Units, posts: Posts, titled: Readings, clauses: Sequence[TermClause]) -> None:
        self._passage, self._titled = units.passage, titled
        self._posts = _named_posts(units, posts, clauses)
        self._places: list[int] = titled.place.tolist()
        self._roles: list[str] = titled.role.tolist()  # and those of the added readings
        self._added: list[Reading] = []
        self._edges: list[Edge] = []
        self._rows: dict[int, Reading] = {}  # the added ones, and the titled ones that have been looked at
        self._told: dict[tuple[str, int], list[tuple[str, list[int]]]] = defaultdict(list)
        self._name = self._passage.person
        self._latest: dict[tuple[str, int], tuple[int, list[int]]] = {}  # the last to come and to leave
        self._planned: set[tuple[str, int, str]] = set()
        self._last_days: dict[tuple[str, int], When | None] = {}  # of those who are to leave
        people: list[dict[str, int]] = []
        for number, clause in enumerate(clauses):
            people.append(self._people(clause, clauses[number - 1] if number else None, people[-1:]))
        self._leavers: dict[int, list[int]] = defaultdict(list)  # their mentions, by document
        for clause, found in zip(clauses, people, strict=True):
            if "leaver" in found:
                self._leavers[clause.sentence.document].append(found["leaver"])
        # A clause that names its post comes first, since the others may mean that post.
        for names_post in (True, False):
            for clause, found in zip(clauses, people, strict=True):
                if bool(clause.post or clause.vote) == names_post and found:
                    self._add(clause, found)

    def readings(self) -> tuple[Readings, list[Edge]]:
        """A headline's "X steps down" is no edge if the text says that it is still to come."""

        def is_announced(edge: Edge) -> bool:
            return (*self._who(self._row(edge.reading).value), english.edge_of(edge.event)) in self._planned

        edges = [edge for edge in self._edges if edge.date or not is_announced(edge)]
        return Readings.stacked([self._titled, Readings.of(self._added)]), edges

    def _people(
        self, clause: TermClause, previous: TermClause | None, earlier: list[dict[str, int]]
    ) -> dict[str, int]:
        """The mention of the clause's holder, comer and leaver."""
        sentence, found = clause.sentence, {}
        same_text = previous and previous.sentence.document == sentence.document
        for part, unit in (("holder", clause.holder), ("comer", clause.comer), ("leaver", clause.leaver)):
            if not unit:
                continue
            if sentence.is_person(unit):
                found[part] = sentence.mention(unit)
                continue
            likely = earlier[0].get(part, -1) if same_text else -1
            if (mention := antecedent(sentence, unit, likely)) >= 0:
                found[part] = mention
        return found if len(found) < 2 or len(set(map(self._name, found.values()))) == len(found) else {}

    def _add(self, clause: TermClause, people: dict[str, int]) -> None:
        sentence = clause.sentence
        sources = [] if clause.post or clause.vote else self._sources(clause, people)
        self._share_the_day(clause, people)
        for part, mention in people.items():
            place = sentence.head[getattr(clause, part)]
            own = [number for number in sources if self._row(number).place == place] if sources else []
            if not own and (offered := self._offers(clause, sources)):
                own = list(map(self._merged, self._readings(clause, part, mention, offered)))
            key = self._name(mention), sentence.document
            if sentence.text[clause.verb] not in english.words("arriving"):  # the first post, not the latest
                self._told[key].append((part, own))
            # One who only "resigned" may still be in office.
            is_gone = part == "leaver" and (clause.ended or clause.end != "resigns")
            if is_gone and clause.context(part) == "past":
                self._mark(own, "past")
            if part == "comer" and is_ahead(sentence, clause.began):  # "new CEO X, who takes over in May"
                new = (each for each in own if english.read_title(self._row(each).title).has("beginning"))
                self._mark(new, "unreal")
            if part != "holder" and clause.mood != Mood.UNREAL and self._offices(own):
                self._latest[part, sentence.document] = sentence.first, own
            for side, event, when in (
                ("comer", clause.start, clause.began),
                ("leaver", clause.end, clause.ended),
            ):
                if part not in (side, "holder") or not event:
                    continue
                # That a successor is expected does not put off a resignation.
                is_planned = clause.mood == Mood.PLANNED and (side == "comer" or not clause.comer)
                if is_planned or is_ahead(sentence, when):
                    self._planned.add((*key, english.edge_of(event)))
                for number in own:
                    if when and self._can_end_or_start(number, clause, event, when):
                        self._edges.append(Edge(number, event, when.date, when.slack))

    def _mark(self, numbers: Iterable[int], context: str) -> None:
        """Give a context to those of some readings that are of titles."""
        for number in numbers:
            if number < len(self._places):
                self._titled.context[number] = context

    def _share_the_day(self, clause: TermClause, people: dict[str, int]) -> None:
        """ "X will retire on June 30. Y will succeed him" dates both terms."""
        if "leaver" not in people:
            return
        key = self._name(people["leaver"]), clause.sentence.document
        if clause.end == "leaves" and is_ahead(clause.sentence, clause.ended):
            self._last_days[key] = clause.ended
        elif clause.start == "takes_office" and clause.mood == Mood.PLANNED and not clause.began:
            clause.began = self._last_days.get(key)

    def _merged(self, reading: Reading) -> int:
        """The number of a reading: that of the same person's title, if it says the same, or a new one."""
        for number in self._at(reading.place):
            row = self._row(number)
            same_entity = reading.entity < 0 or reading.entity == row.entity
            if (
                row.role == reading.role
                and same_entity
                and not english.read_title(row.title).has("past", "coming")
            ):
                return number
        number = len(self._roles)
        self._added.append(reading)
        self._roles.append(reading.role)
        self._rows[number] = reading
        return number

    def _can_end_or_start(self, number: int, clause: TermClause, event: str, when: When) -> bool:
        title = english.read_title(self._row(number).title)
        if clause.post and event in ("takes_office", "appointed") and title.has("not_yet"):
            return False  # "becomes president-elect", "is named prime minister-designate"
        if event == "dies":  # of a former holder, it ends nothing
            if self._row(number).context == "past" and not when.date:
                return False
            beside = (english.read_title(self._row(each).title) for each in self._at(self._row(number).place))
            return not any((each.has("past") or each.is_numbered) and not each.has("dead") for each in beside)
        is_holder = number < len(self._places) and not title.has("coming", "beginning", "acting", "past")
        if is_holder and is_recent(clause.sentence, when) and (event == "elected" or title.has("present")):
            return english.edge_of(event) == "end"  # a further mandate
        if clause.post or not title.has("past", "then"):
            return True
        if title.parts[0].qualifiers.isdisjoint(english.words("past", "then")):
            return self._row(number).role == title.roles[0]  # "chairman and former CEO X retires"
        # Whoever is "former" has left before: the news is of something else, such as a seat or a death.
        return when.date is not None or bool(when.slack) or title.has("undergoes")

    def _sources(self, clause: TermClause, people: dict[str, int]) -> list[int]:
        """The readings whose role a clause means, where it names none."""
        sentence = clause.sentence
        if clause.follows_leaver:
            return self._latest.get(("leaver", sentence.document), (0, []))[1]
        order: list[str] = [part for part in ("holder", "leaver", "comer") if part in people]
        # In "was replaced by Finance Minister X", the title is the one that X had until then.
        is_brought_in = clause.leaver < clause.verb < clause.comer and clause.leaver
        is_brought_in = is_brought_in and sentence.classes["serving_now"].isdisjoint(
            sentence.words(clause.comer)
        )
        if "comer" in people and is_brought_in:
            order.remove("comer")
        elif "comer" in people and clause.mood == Mood.PAST and clause.start != "appointed":
            order.reverse()  # "CEO X, who succeeded Chairman Y"
        elif "comer" in people and len(people) > 1:
            order.remove("comer")  # whose title is still an earlier one
        for part in order:
            own = self._offices(self._at(sentence.head[getattr(clause, part)]))
            if own and len(people) == 1 and not self._keeps_title(clause, own):
                return self._told_of(people[part], "comer") if clause.mood != Mood.UNREAL else []
            if own:
                return own if self._is_same_entity(clause, own) else []
        if clause.mood in (Mood.UNREAL, Mood.AGAIN):
            return []
        for part in [*order, *people]:
            if found := self._told_of(people[part], part):
                return found
        for part in order:
            own = self._in_document(people[part])
            if (
                own
                and (len(people) > 1 or self._keeps_title(clause, own))
                and self._is_same_entity(clause, own)
            ):
                return own
        # "X becomes president after the death of Y" gives Y the same post.
        first, own = self._latest.get(("comer", sentence.document), (-1, []))
        is_cause = not {"after", "following"}.isdisjoint(sentence.text[max(0, clause.verb - 5) : clause.verb])
        if list(people) != ["leaver"] or not is_cause or first != sentence.first:
            return []
        is_predecessor = not sentence.classes["earlier_holder"].isdisjoint(sentence.words(clause.leaver))
        return own if is_predecessor or sentence.kind[clause.leaver] == Kind.NAME else []

    def _keeps_title(self, clause: TermClause, own: list[int]) -> bool:
        """Whether a start is that of the title which the person already bears."""
        if not clause.comer:
            return True
        sentence = clause.sentence
        if english.read_title(self._row(own[0]).title).has("coming", "beginning"):
            return clause.start != "appointed" or not clause.chooser
        if self._leavers[sentence.document] and self._row(own[0]).role.startswith(("vice ", "deputy ")):
            return False  # a deputy who is sworn in after someone's fall has moved up
        if clause.start in ("appointed", "elected"):
            passive = clause.comer < clause.verb and sentence.text[clause.verb + 1] not in ("to", "for")
            return passive and clause.mood == Mood.PAST and not is_recent(sentence, clause.began)
        return (
            clause.mood in (Mood.PAST, Mood.NONE)
            or clause.start == "sworn_in"
            or "office" in sentence.text[clause.verb]
        )

    def _is_same_entity(self, clause: TermClause, own: list[int]) -> bool:
        """ "CEO X, who led Borex until 2005" says nothing of this company."""
        passage, entity = self._passage, self._row(own[0]).entity
        if clause.holder:
            unit = clause.entity
        else:  # a country's officers are chosen and dismissed by its bodies
            unit = clause.employer if entity >= 0 and passage.mention_kind.item(entity) == Kind.BODY else 0
        if not unit:
            return True
        word, named = passage.tokens.word, clause.sentence.mention(unit)
        if entity < 0:
            return clause.mood != Mood.PAST
        same = passage.names(np.array([entity, named]))
        return bool(
            same[0] == same[1] or word[passage.mentions.start[entity]] == word[passage.mentions.start[named]]
        )

    def _who(self, mention: int) -> tuple[str, int]:
        """A person's name and document."""
        return self._name(mention), self._passage.document.item(mention)

    def _told_of(self, mention: int, part: str) -> list[int]:
        for each, rows in self._told.get(self._who(mention), ()):
            if each == part and (offices := self._offices(rows)):
                return offices
        return []

    def _in_document(self, mention: int) -> list[int]:
        """The first title that the document gives a person, unless it gives others too."""
        name, document = self._who(mention)
        first, last = self._document_starts[document : document + 2]
        values = enumerate(self._titled.value[first:last].tolist(), first)
        offices = self._offices([number for number, value in values if self._name(value) == name])
        if len(offices) < 2:
            return offices
        present = [
            number for number in offices if not english.read_title(self._row(number).title).has("past")
        ]
        offices = present or offices
        chosen = [number for number in offices if self._row(number).place == self._row(offices[0]).place]
        roles = [{self._row(number).role for number in each} for each in (chosen, offices)]
        return chosen if roles[0] == roles[1] else []

    @cached_property
    def _document_starts(self) -> list[int]:
        """The number of each document's first titled reading."""
        return list(np.searchsorted(self._titled.place, self._passage.tokens.text_starts).data)

    def _offices(self, numbers: Sequence[int]) -> list[int]:
        return [number for number in numbers if english.kind_of_role(self._roles[number]) in ("office", "")]

    def _at(self, place: int) -> range:
        first = bisect_left(self._places, place)
        is_there = first < len(self._places) and self._places[first] == place
        return range(first, bisect_right(self._places, place, first) if is_there else first)

    def _row(self, number: int) -> Reading:
        if number not in self._rows:
            self._rows[number] = self._titled.row(number)
        return self._rows[number]

    def _offers(self, clause: TermClause, sources: list[int]) -> list[_Offer]:
        """The posts of some readings, or else the clause's own."""
        sentence = clause.sentence
        if sources:
            return [_Offer(row.entity, row.whose, row.title, row.role) for row in map(self._row, sources)]
        if clause.vote:
            entity, word = sentence.mention(clause.entity), sentence.text[clause.vote]
            title = english.spellings("vote_for").get(word, word)
            whose: int = (
                Whose.STATED if clause.entity else Whose.COUNTRY if title == "president" else Whose.OPEN
            )
        elif clause.post:
            entity, whose, title = self._posts[sentence.head[clause.post]]
            if entity < 0 and clause.entity:
                entity, whose = sentence.mention(clause.entity), Whose.STATED
            elif entity < 0 and whose != Whose.OTHER:
                entity, whose = self._implied_entity(clause, title, whose)
        else:
            return []
        return [] if whose == Whose.OTHER else [_Offer(entity, whose, title)]

    def _implied_entity(self, clause: TermClause, title: str, whose: int) -> tuple[int, int]:
        """ "Acme names X CEO", and "Chile's president appoints X prime minister"."""
        sentence, passage = clause.sentence, self._passage
        possible = passage.types_with(title)
        if clause.chooser and not sentence.is_person(clause.chooser):
            mention = sentence.mention(clause.chooser)
            lawmakers = not sentence.classes["legislature"].isdisjoint(sentence.words(clause.chooser))
            if passage.mentions.type.item(mention) in possible and not lawmakers:
                return mention, Whose.STATED
            whose = Whose.COUNTRY if lawmakers and whose == Whose.OPEN else whose
        for unit in filter(None, (clause.leaver, clause.chooser, clause.comer)):
            for row in map(self._row, self._at(sentence.head[unit])):
                if row.entity < 0 or passage.mentions.type.item(row.entity) not in possible:
                    continue
                kind = passage.mention_kind.item(row.entity)
                is_place = whose != Whose.BODY and kind in (Kind.COUNTRY, Kind.DEMONYM)
                inside = english.is_office(row.role) and not english.read_title(row.title).has("past")
                if is_place or (inside and unit != clause.comer):
                    return row.entity, Whose.GIVEN
        # "Chile's president resigns. X becomes acting president" fills the post that was left.
        for leaver in self._leavers[sentence.document] if clause.comer and sentence.is_brief else ():
            for row in map(self._row, self._in_document(leaver)):
                if row.entity >= 0 and row.role == english.role(title):
                    return row.entity, Whose.GIVEN
        sworn = clause.start == "sworn_in" and whose == Whose.OPEN and english.role(title) == "president"
        return -1, Whose.COUNTRY if sworn else whose

    def _readings(
        self, clause: TermClause, part: str, mention: int, offered: list[_Offer]
    ) -> Iterator[Reading]:
        place, told = clause.sentence.head[getattr(clause, part)], clause.context(part)
        for entity, whose, title, inherited in offered:
            whose = Whose.GIVEN if inherited and entity >= 0 else whose
            pattern, start, end = pattern_of(clause, part, entity if whose == Whose.STATED else -1)
            for role, wording, context in roles_of(title, pattern):
                if role == inherited or not inherited:
                    yield Reading(
                        mention, entity, whose, role, title, wording, told or context, place, start, end
                    )


def _named_posts(
    units: Units, posts: Posts, clauses: Sequence[TermClause]
) -> dict[int, tuple[int, int, str]]:
    """The entity, its source and the title of each post that a clause names, by the post's head."""
    heads = [clause.sentence.head[clause.post] for clause in clauses if clause.post]
    chosen = posts.head.searchsorted(np.array(heads, np.intp))
    titles = (title.lstrip() for title in posts.titles(units, chosen).to_pylist())
    found = zip(posts.entity[chosen].tolist(), posts.whose[chosen].tolist(), titles, strict=True)
    return dict(zip(heads, found, strict=True))
