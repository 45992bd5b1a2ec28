"""One label for each company or other body, from the corpus itself.

Two names are one body if they differ only in legal form, or if the same people hold their offices at the same
time. A division has a name like its parent's, but other people at its head.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pandas as pd

from tfwin_kb import english, entity_types, names
from tfwin_kb.entity_types import EntityType
from tfwin_kb.identity import blocks, roles
from tfwin_kb.identity.judgements import Judgements
from tfwin_kb.identity.places import listed_names
from tfwin_kb.identity.short_names import write_out
from tfwin_kb.identity.sightings import NOTHING, Sightings, Source
from tfwin_kb.text.gazetteer import country_of

_HOLDERS_SHARE = 0.25  # of an office's mentions in a year; a year of handover has two holders
_CLEAR_MAJORITY = 2  # times the mentions that speak against
_RENAMED_MAJORITY = 8  # the same, for names that have nothing in common
_MOST_POSTS = 30  # names of bodies that one person is seen at; beyond it the person's name is a common one
_FULL_NAME_SHARE = 0.4  # of the commonest spelling's mentions, for a fuller one to be the label
_ACRONYM_SHARE = 0.1  # the same, where the commonest is an acronym
_LONGEST_GENERIC_NAME = 2  # words
_NONE: frozenset[str] = frozenset()

Holders = dict[tuple[int, int], dict[str, int]]  # for an office and a year, each person's mentions


@dataclass(eq=False, slots=True)
class _Body:
    name: str  # the commonest spelling when it was first formed
    spellings: dict[int, int]  # each with its mentions
    forms: frozenset[str]  # legal ones
    aliases: frozenset[str]
    members: tuple["_Body", ...] = ()
    into: "_Body | None" = None
    # These two are looked up when they are first needed.
    holders: Holders | None = None
    officers: set[tuple[int, str]] | None = None

    def absorb(self, other: "_Body") -> None:
        self.spellings |= other.spellings
        self.forms |= other.forms
        self.aliases |= other.aliases
        self.members += (other,)
        self.holders = self.officers = None
        other.into = self

    @property
    def head(self) -> "_Body":
        return self.into.head if self.into else self


class _Agreement(NamedTuple):
    shared: float  # mentions of the same holder of the same office at the same time
    clashing: float  # mentions of another holder
    people: int  # who are shared, in an office


def join_bodies(seen: Sightings, judgements: Judgements) -> None:
    """Relabel the bodies on either side."""
    as_read = seen.entity.copy()
    write_out(seen)
    for number, kind in enumerate(seen.types):
        if not kind.is_body:
            continue
        sides = [
            (np.flatnonzero(types == number), column)
            for types, column in ((seen.entity_type, seen.entity), (seen.value_type, seen.value))
        ]
        if any(len(rows) for rows, _ in sides):
            label = _Joining(seen, judgements, kind, sides, as_read).labels()
            for rows, column in sides:
                column[rows] = label.take(column.take(rows))


class _Joining:
    def __init__(
        self,
        seen: Sightings,
        judgements: Judgements,
        kind: EntityType,
        sides: list[tuple[np.ndarray, np.ndarray]],
        as_read: np.ndarray,
    ) -> None:
        self._seen, self._judgements, self._kind = seen, judgements, kind
        self._is_office = [roles.is_office(role) for role in seen.roles]
        self._listed = listed_names(kind)
        self._mentions: dict[int, int] = defaultdict(int)
        self._observed: set[int] = set()
        for rows, column in sides:
            spelled = seen.tally(rows[column.take(rows) != NOTHING], column)
            for number, weight in spelled.weighed_rows():
                self._mentions[number] += weight
            observed = seen.tally(rows[seen.source.take(rows) != Source.FACT.value], column)
            self._observed.update(observed.columns[0].tolist())

        rows = sides[0][0]
        self._as_read = seen.tally(rows, seen.entity, as_read)
        entity, written = self._as_read.columns
        self._written_out = set(entity[entity != written].tolist())
        self._aliases = seen.tally(
            rows[(seen.is_placed & (seen.alias != NOTHING))[rows]], seen.entity, seen.alias
        )
        # Files are left out: their years are often not those of the term.
        tied = rows[(seen.is_tie & ~seen.is_from(Source.FILE))[rows]]
        self._person = _person_keys(seen, seen.tally(tied, seen.value).columns[0].tolist())
        self._held = seen.tally(tied[seen.present[tied]], seen.entity, seen.office, seen.year, seen.value)
        executive = tied[seen.in_roles(roles.is_executive)[tied]]
        self._executives = seen.tally(executive, seen.entity, seen.office, seen.value)

    def labels(self) -> np.ndarray:
        bodies = sorted(self._by_legal_form(), key=lambda each: (-sum(each.spellings.values()), each.name))
        for rank, neighbours in groupby(self._neighbours(bodies), itemgetter(0)):
            # A name joins one commoner body at most, so "Renault-Nissan" cannot make one of two.
            scores = {other: self._evidence(bodies[rank], bodies[other]) for _, other in neighbours}
            if scores[best := max(scores, key=scores.__getitem__)]:
                bodies[best].head.absorb(bodies[rank])
        labels: dict[int, int] = {}
        taken: set[str] = set()
        for body in bodies:
            if not body.into:
                labels |= dict.fromkeys(body.spellings, self._seen.number(self._label(body, taken)))
            body.members = ()  # or else they would wait for the collector of cycles
        label = np.arange(len(self._seen.names), dtype="int32")
        label[list(labels)] = list(labels.values())
        return label

    def _by_legal_form(self) -> Iterator[_Body]:
        """Spellings with the same core are one, unless their forms and holders differ: Acme Inc, Acme AG."""
        spelled = self._seen.names
        aliases: dict[int, frozenset[str]] = defaultdict(frozenset)
        for number, alias in self._aliases.rows:
            aliases[number] = aliases[number].union(map(_letters, spelled[alias].split("|")))
        by_core: dict[str, list[_Body]] = defaultdict(list)
        for number in sorted(sorted(self._mentions), key=self._mentions.__getitem__, reverse=True):
            name = spelled[number]
            bare = names.without_legal_form(name)
            form = names.fold(name[len(bare) :])
            forms = frozenset([form]) if form else _NONE
            body = _Body(name, {number: self._mentions[number]}, forms, aliases.get(number, _NONE))
            usual = self._listed.get(names.fold(bare), bare)
            alike = by_core[_letters(usual) + "'" * usual.endswith("'s") or name]  # Lloyd's is not Lloyds
            for each in alike:
                if not self._kept_apart(body, each) and not self._are_rivals(body, each):
                    each.absorb(body)
                    break
            else:
                alike.append(body)
                yield body

    def _holders(self, body: _Body) -> Holders:
        if body.holders is None:
            body.holders = {}
            for number in body.spellings:
                for _, office, year, value, weight in self._held.starting_with(number):
                    people, person = body.holders.setdefault((office, year), {}), self._person[value]
                    people[person] = people.get(person, 0) + weight
        return body.holders

    def _share_people(self, body: _Body, other: _Body) -> bool:
        """Whether someone has had the same role at both, at whatever time."""
        ours, theirs = (
            {(office, person) for (office, _), people in self._holders(each).items() for person in people}
            for each in (body, other)
        )
        return not ours.isdisjoint(theirs)

    def _officers(self, body: _Body) -> set[tuple[int, str]]:
        """Each executive office and person, former ones too."""
        if body.officers is None:
            rows = chain.from_iterable(map(self._executives.starting_with, body.spellings))
            body.officers = {(office, self._person[value]) for _, office, value, _ in rows}
        return body.officers

    def _tickers(self, body: _Body) -> set[str]:
        """The acronyms among its aliases."""
        rows = chain.from_iterable(map(self._aliases.starting_with, body.spellings))
        aliases = (each for _, alias, _ in rows for each in self._seen.names[alias].split("|"))
        return {each for each in aliases if each.isupper() and " " not in each}

    def _are_rivals(self, body: _Body, other: _Body) -> bool:
        if not body.forms or not other.forms - body.forms or body.forms <= other.forms:
            return False
        ours, theirs = self._tickers(body), self._tickers(other)
        has_other_tickers = bool(ours and theirs and ours.isdisjoint(theirs))
        return self._clash(body, other, least=2) or (
            has_other_tickers and not self._share_people(body, other)
        )

    def _clash(self, body: _Body, other: _Body, least: int = 1) -> bool:
        shared, clashing, _ = self._agreement(body, other)
        return clashing >= least and clashing > _CLEAR_MAJORITY * shared

    def _is_generic(self, name: str) -> bool:
        """Many a body is called "the Central Bank" for short."""
        words = names.core(name)
        is_plain = all(word in self._kind.heads or word in english.words("body") for word in words)
        return entity_types.lacks_country(name) or (is_plain and len(words) <= _LONGEST_GENERIC_NAME)

    def _neighbours(self, bodies: list[_Body]) -> list[list[int]]:
        """The rank of each body with that of each commoner one that shares a holder, a ticker or a name."""
        rank_of = {number: rank for rank, body in enumerate(bodies) for number in body.spellings}
        entity, office, _, value = (column.tolist() for column in self._held.columns)
        ranks = list(map(rank_of.__getitem__, entity))
        keys: list[object] = list(zip(office, map(self._person.__getitem__, value), strict=True))
        for rank, body in enumerate(bodies):
            ranks += [rank] * (len(body.aliases) + 1)
            keys += *body.aliases, _letters(body.name)
        key = pd.factorize(np.fromiter(keys, object))[0]
        one, other = blocks.sharing(np.array(ranks, "intp"), key, _MOST_POSTS)
        pairs: list[list[int]] = np.column_stack([one, other])[other < one].tolist()
        return pairs

    def _evidence(self, body: _Body, other: _Body) -> float:
        """How strongly a body seems to be a commoner one, or the one that this has joined. 0 if it is not."""
        support = self._support(body, other)
        return 0 if not support or self._must_differ(body, other) else support

    def _support(self, body: _Body, other: _Body) -> float:
        head = other.head
        shared, clashing, people = self._agreement(body, head)
        if shared < _CLEAR_MAJORITY * clashing:
            return 0
        is_shortened = any(names.may_shorten_body(body.name, each.name) for each in {other, head})
        is_named = _letters(body.name) in head.aliases or _letters(other.name) in body.aliases
        has_same_alias = not body.aliases.isdisjoint(head.aliases)
        if is_shortened and (is_named or has_same_alias):
            return shared + 0.5
        if is_shortened and not clashing and not shared:
            return 0.25 * self._share_people(body, head)
        if is_shortened:
            return shared if shared > _CLEAR_MAJORITY * clashing else 0
        # A parent lends its ticker to its divisions, and often its people too.
        is_linked = people > 1 or is_named or has_same_alias
        # After a rename, the news gives the former heads the new name too.
        if people == 1 and not clashing:
            is_linked |= len({who for _, who in self._officers(body) & self._officers(head)}) > 1
        return shared if is_linked and shared > _RENAMED_MAJORITY * clashing else 0

    def _must_differ(self, body: _Body, other: _Body) -> bool:
        head = other.head
        if self._kept_apart(body, head) or self._observed.isdisjoint(body.spellings | head.spellings):
            return True
        if self._is_generic(body.name) or self._is_generic(other.name) or is_branch(body.name, head.name):
            return True
        if names.fold(body.name) in self._listed and names.fold(head.name) in self._listed:
            return True
        # Marathon may be Marathon Oil or Marathon Petroleum, but not both.
        if any(self._clash(body, each) for each in head.members if names.spells_out(each.name, head.name)):
            return True
        return self._is_a_unit(body, head) or self._is_a_unit(head, body)

    def _is_a_unit(self, body: _Body, parent: _Body) -> bool:
        """Acme Plc is a whole name, so only shared people make Acme Global Investors its fuller one."""
        words, start = names.core(body.name), names.core(parent.name)
        is_longer = len(words) > len(start) and words[: len(start)] == start
        return is_longer and bool(parent.forms) and not self._share_people(body, parent)

    def _agreement(self, body: _Body, other: _Body) -> _Agreement:
        shared = clashing = staff = 0
        people, holders = set(), self._holders(other)
        for (office, year), mine in self._holders(body).items():
            near = ((office, year), (office, year - 1), (office, year + 1))
            around, is_office = list(filter(None, map(holders.get, near))), self._is_office[office]
            for person, count in mine.items() if around else ():
                if any(
                    theirs.get(person, 0) >= (_HOLDERS_SHARE * sum(theirs.values()) if is_office else 1)
                    for theirs in around
                ):
                    if is_office:
                        shared += count
                        people.add(person)
                    else:
                        staff += count
                elif (
                    is_office
                    and (office, year) in holders
                    and 2 * max(around[0].values()) > sum(around[0].values())
                ):
                    clashing += count
        # A division shares its analysts with its parent, so they count only where no office speaks against.
        return _Agreement(shared if clashing else shared + staff, clashing, len(people))

    def _kept_apart(self, body: _Body, other: _Body) -> bool:
        spelled = self._seen.names
        return self._judgements.keeps_any_apart and any(
            self._judgements.keep_apart(spelled[mine], spelled[theirs])
            for mine in body.spellings
            for theirs in other.spellings
        )

    def _label(self, body: _Body, taken: set[str]) -> str:
        """The usual full name, without its legal form unless another body has that name too."""
        # Of equals, eBay comes before EBay.
        observed = sorted(self._observed.intersection(body.spellings), reverse=True)
        if not observed:
            return body.name
        counts: dict[str, int] = {}
        for number in observed:
            bare = self._bare(self._seen.names[number])
            counts[bare] = counts.get(bare, 0) + body.spellings[number]
        ranked = sorted(counts, key=counts.__getitem__, reverse=True)
        # Mappings pick central banks and parties by their listed names.
        listed = next(filter(None, map(self._listed.get, map(names.fold, ranked))), None)
        label = listed or ranked[0]
        has_other_forms = len(observed) > 1 or observed[0] in self._written_out
        if has_other_forms and not listed:
            label = self._as_written(self._fullest(ranked, counts, observed), observed)
        label = body.name if names.fold(label) in taken else label
        taken.add(names.fold(label))
        return label

    def _fullest(self, ranked: list[str], counts: dict[str, int], spellings: list[int]) -> str:
        """The commonest of some names, or one that spells it out and is common enough."""
        usual, most = ranked[0], counts[ranked[0]]
        share = _ACRONYM_SHARE if usual.isupper() else _FULL_NAME_SHARE
        for name in ranked[1:]:
            if counts[name] >= max(share * most, min(2, most)) and names.spells_out(name, usual):
                # A name that takes a legal form is a full one already: Acme Plc is not called Acme Capital.
                written = map(self._seen.names.__getitem__, spellings)
                return usual if any(self._bare(each) == usual != each for each in written) else name
        return usual

    def _as_written(self, name: str, spellings: list[int]) -> str:
        """The form of a name that most often stands beside titles: Acme rather than Acme Holdings."""
        counts: dict[str, int] = {}
        for number in spellings:
            for _, as_read, weight in self._as_read.starting_with(number):
                if _is_a_form_of(written := self._seen.names[as_read], name):
                    bare = self._bare(written)
                    counts[bare] = counts.get(bare, 0) + weight
        return max(counts, key=counts.__getitem__) if counts else name

    def _bare(self, name: str) -> str:
        bare = names.without_legal_form(name)
        is_too_bare = bare != name and (names.fold(bare) in self._kind.heads or len(bare) < 2)  # News Corp
        return name if is_too_bare else bare


def _person_keys(seen: Sightings, values: list[int]) -> dict[int, str]:
    """A double surname alone has the key of its bearer: Peña Nieto, Enrique Peña Nieto."""
    words = {value: names.significant_words(seen.names[value]) for value in values}
    bearer = {each[-2:]: value for value, each in words.items() if len(each) > 2}
    return {value: names.person_key(seen.names[bearer.get(each, value)]) for value, each in words.items()}


def _is_a_form_of(written: str, name: str) -> bool:
    """A writer who spells out an acronym may get one of its words wrong."""
    one, other = names.core(written), names.core(name)
    return one == other or (len(one) > 2 and [word[0] for word in one] == [word[0] for word in other])


def is_branch(name: str, parent: str) -> bool:
    """Whether a name is another's with a place after it: "Acme Latin America", "Acme Bank of New York"."""
    words, start = names.core(name), names.core(parent)
    added = words[len(start) :] if words[: len(start)] == start else ()
    endings = (names.readable(" ".join(added[place:])) for place in range(len(added)))
    places = [kind for kind in entity_types.shipped() if kind.is_place]
    return any(kind.covers(each) or country_of(kind.name, each) for each in endings for kind in places)


@lru_cache(maxsize=1 << 16)
def _letters(name: str) -> str:
    letters = "".join(names.core(name))
    return f"{letters}&" if len(letters) == 2 and "&" in name else letters  # L&G is not LG
