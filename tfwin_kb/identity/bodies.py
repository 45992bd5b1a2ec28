"""One label for each company or other body, from the corpus itself.

Two names are one body if they differ only in legal form, or if the same people hold their offices at the same
time. A division has a name like its parent's, but other people at its head.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tfwin_kb import english, entity_types, names
from tfwin_kb.entity_types import EntityType
from tfwin_kb.identity import roles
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

Post = tuple[int, int]  # an office and a year


@dataclass(eq=False, slots=True)
class _Body:
    spellings: Counter[int] = field(default_factory=Counter)
    forms: frozenset[str] = frozenset()  # legal ones
    aliases: frozenset[str] = frozenset()
    tickers: frozenset[str] = frozenset()  # acronyms among them
    holders: dict[Post, Counter[str]] = field(default_factory=dict)
    officers: frozenset[tuple[int, str]] = frozenset()  # each executive office and person, former ones too
    name: str = ""  # the commonest spelling when it was first formed
    members: list["_Body"] = field(default_factory=list)
    into: "_Body | None" = None

    def absorb(self, other: "_Body") -> None:
        self.spellings.update(other.spellings)
        self.forms |= other.forms
        self.aliases |= other.aliases
        self.tickers |= other.tickers
        self.officers |= other.officers
        for post, people in other.holders.items():
            self.holders.setdefault(post, Counter()).update(people)
        self.members.append(other)
        other.into = self

    def shares_people(self, other: "_Body") -> bool:
        """Whether someone has had the same role at both, at whatever time."""
        return not self._tenures().isdisjoint(other._tenures())

    def _tenures(self) -> set[tuple[int, str]]:
        return {(office, person) for (office, _), people in self.holders.items() for person in people}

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
        sides = [
            (types == number, column)
            for types, column in ((seen.entity_type, seen.entity), (seen.value_type, seen.value))
        ]
        if kind.is_body and any(chosen.any() for chosen, _ in sides):
            label = _Joining(seen, judgements, kind, sides, as_read).labels()
            for chosen, column in sides:
                column[chosen] = label[column[chosen]]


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
        self._spelled: dict[int, _Body] = defaultdict(_Body)
        for chosen, column in sides:
            for (number,), weight in seen.tally(chosen & (column != NOTHING), column).items():
                self._spelled[number].spellings[number] += weight
        self._observed = {
            number
            for chosen, column in sides
            for number in seen.names_in(column, chosen & ~seen.is_from(Source.FACT))
        }
        self._as_read: dict[int, dict[int, int]] = defaultdict(dict)
        for (number, written), weight in seen.tally(sides[0][0], seen.entity, as_read).items():
            self._as_read[number][written] = weight
        self._read_evidence(sides[0][0])

    def labels(self) -> np.ndarray:
        bodies = sorted(self._by_legal_form(), key=lambda each: (-each.spellings.total(), each.name))
        rank = {body: place for place, body in enumerate(bodies)}
        neighbours = self._neighbours(bodies)
        for body in sorted(neighbours, key=rank.__getitem__):
            # A name joins one commoner body at most, so "Renault-Nissan" cannot make one of two.
            earlier = sorted(
                (each for each in neighbours[body] if rank[each] < rank[body]), key=rank.__getitem__
            )
            scores = [(self._evidence(body, each), -rank[each], each) for each in earlier]
            if scores and max(scores)[0]:
                max(scores)[2].head.absorb(body)
        label = np.arange(len(self._seen.names), dtype="int32")
        taken: set[str] = set()
        for body in bodies:
            if not body.into:
                label[list(body.spellings)] = self._seen.number(self._label(body, taken))
            body.members.clear()  # or else they would wait for the collector of cycles
        return label

    def _read_evidence(self, chosen: np.ndarray) -> None:
        seen = self._seen
        # Files are left out: their years are often not those of the term.
        tied = chosen & seen.is_tie & ~seen.is_from(Source.FILE)
        held = tied & seen.present
        key = _person_keys(seen, seen.names_in(seen.value, tied))
        executive = tied & seen.in_roles(roles.is_executive)
        for entity, office, value in seen.tally(executive, seen.entity, seen.office, seen.value).rows:
            self._spelled[entity].officers |= {(office, key[value])}
        for (entity, office, year, value), weight in seen.tally(
            held, seen.entity, seen.office, seen.year, seen.value
        ).items():
            people = self._spelled[entity].holders.setdefault((office, year), Counter())
            people[key[value]] += weight
        for entity, alias in seen.tally(
            chosen & seen.is_placed & (seen.alias != NOTHING), seen.entity, seen.alias
        ).rows:
            aliases = seen.names[alias].split("|")
            self._spelled[entity].aliases |= set(map(_letters, aliases))
            self._spelled[entity].tickers |= {each for each in aliases if each.isupper() and " " not in each}

    def _by_legal_form(self) -> Iterator[_Body]:
        """Spellings with the same core are one, unless their forms and holders differ: Acme Inc, Acme AG."""
        by_core: dict[str, list[_Body]] = defaultdict(list)
        listed = listed_names(self._kind)
        for number, body in sorted(
            self._spelled.items(), key=lambda each: (-each[1].spellings.total(), each[0])
        ):
            body.name = name = self._seen.names[number]
            bare = names.without_legal_form(name)
            if form := names.fold(name[len(bare) :]):
                body.forms = frozenset([form])
            usual = listed.get(names.fold(bare), bare)
            alike = by_core[_letters(usual) + "'" * usual.endswith("'s") or name]  # Lloyd's is not Lloyds
            same = (
                each
                for each in alike
                if not self._kept_apart(body, each) and not self._are_rivals(body, each)
            )
            if first := next(same, None):
                first.absorb(body)
            else:
                alike.append(body)
                yield body

    def _are_rivals(self, body: _Body, other: _Body) -> bool:
        if not body.forms or not other.forms - body.forms or body.forms <= other.forms:
            return False
        has_other_tickers = body.tickers and other.tickers and body.tickers.isdisjoint(other.tickers)
        return self._clash(body, other, least=2) or (
            bool(has_other_tickers) and not body.shares_people(other)
        )

    def _clash(self, body: _Body, other: _Body, least: int = 1) -> bool:
        shared, clashing, _ = self._agreement(body, other)
        return clashing >= least and clashing > _CLEAR_MAJORITY * shared

    def _is_generic(self, name: str) -> bool:
        """Many a body is called "the Central Bank" for short."""
        words = names.core(name)
        is_plain = all(word in self._kind.heads or word in english.words("body") for word in words)
        return entity_types.lacks_country(name) or (is_plain and len(words) <= _LONGEST_GENERIC_NAME)

    def _neighbours(self, bodies: list[_Body]) -> dict[_Body, set[_Body]]:
        """Bodies that share a holder, a ticker or another name."""
        sharing: dict[object, set[_Body]] = defaultdict(set)
        for body in bodies:
            for (office, _), people in body.holders.items():
                for person in people:
                    sharing[office, person].add(body)
            for alias in (*body.aliases, _letters(body.name)):
                sharing[alias].add(body)
        neighbours: dict[_Body, set[_Body]] = defaultdict(set)
        for group in sharing.values():
            for one, other in combinations(group, 2) if 1 < len(group) <= _MOST_POSTS else ():
                neighbours[one].add(other)
                neighbours[other].add(one)
        return neighbours

    def _evidence(self, body: _Body, other: _Body) -> float:
        """How strongly a body seems to be a commoner one, or the one that this has joined. 0 if it is not."""
        head = other.head
        if self._kept_apart(body, head) or not self._observed.intersection(
            (*body.spellings, *head.spellings)
        ):
            return 0
        if any(self._is_generic(each.name) for each in (body, other)) or is_branch(body.name, head.name):
            return 0
        if all(names.fold(each.name) in listed_names(self._kind) for each in (body, head)):
            return 0
        # Marathon may be Marathon Oil or Marathon Petroleum, but not both.
        if any(self._clash(body, each) for each in head.members if names.spells_out(each.name, head.name)):
            return 0
        shared, clashing, people = self._agreement(body, head)
        is_shortened = any(names.may_shorten_body(body.name, each.name) for each in {other, head})
        is_named = _letters(body.name) in head.aliases or _letters(other.name) in body.aliases
        has_same_alias = not body.aliases.isdisjoint(head.aliases)
        if _is_a_unit(body, head) or _is_a_unit(head, body):
            return 0
        if is_shortened and (is_named or has_same_alias):
            return shared + 0.5 if shared >= _CLEAR_MAJORITY * clashing else 0
        if is_shortened and not clashing and not shared:
            return 0.25 * body.shares_people(head)
        if is_shortened:
            return shared if shared > _CLEAR_MAJORITY * clashing else 0
        # A parent lends its ticker to its divisions, and often its people too.
        is_linked = people > 1 or is_named or has_same_alias
        # After a rename, the news gives the former heads the new name too.
        is_linked |= (
            people == 1 and not clashing and len({who for _, who in body.officers & head.officers}) > 1
        )
        return shared if is_linked and shared > _RENAMED_MAJORITY * clashing else 0

    def _agreement(self, body: _Body, other: _Body) -> _Agreement:
        shared = clashing = staff = 0
        people = set()
        for (office, year), mine in body.holders.items():
            near = (other.holders.get((office, each)) for each in (year, year - 1, year + 1))
            around = [each for each in near if each]
            for person, count in mine.items() if around else ():
                is_office = self._is_office[office]
                if any(
                    theirs[person] >= (_HOLDERS_SHARE * theirs.total() if is_office else 1)
                    for theirs in around
                ):
                    if is_office:
                        shared += count
                        people.add(person)
                    else:
                        staff += count
                elif (
                    is_office
                    and 2 * max(around[0].values()) > around[0].total()
                    and (office, year) in other.holders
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
        observed = [number for number in body.spellings if number in self._observed]
        if not observed:
            return body.name
        counts: Counter[str] = Counter()
        for number in sorted(observed, reverse=True):  # of equals, eBay before EBay
            counts[self._bare(self._seen.names[number])] += body.spellings[number]
        (usual, most), *others = counts.most_common()
        # Mappings pick central banks and parties by their listed names.
        listed = (listed_names(self._kind).get(names.fold(name)) for name, _ in counts.most_common())
        # A name that takes a legal form is a full one already: Acme Plc is not called Acme Capital.
        is_full = any(
            self._bare(name) == usual != name for name in map(self._seen.names.__getitem__, observed)
        )
        share = _ACRONYM_SHARE if usual.isupper() else _FULL_NAME_SHARE
        fuller = (
            name
            for name, count in (() if is_full else others)
            if count >= max(share * most, min(2, most)) and names.spells_out(name, usual)
        )
        label = next(filter(None, listed), None) or self._as_written(next(fuller, usual), observed)
        label = body.name if names.fold(label) in taken else label
        taken.add(names.fold(label))
        return label

    def _as_written(self, name: str, spellings: list[int]) -> str:
        """The form of a name that most often stands beside titles: Acme rather than Acme Holdings."""
        counts: Counter[str] = Counter()
        for number in sorted(spellings, reverse=True):
            for written, weight in self._as_read[number].items():
                if _is_a_form_of(self._seen.names[written], name):
                    counts[self._bare(self._seen.names[written])] += weight
        return max(counts, key=counts.__getitem__, default=name)

    def _bare(self, name: str) -> str:
        bare = names.without_legal_form(name)
        return name if names.fold(bare) in self._kind.heads or len(bare) < 2 else bare  # News Corp


def _person_keys(seen: Sightings, values: list[int]) -> dict[int, str]:
    """A double surname alone has the key of its bearer: Peña Nieto, Enrique Peña Nieto."""
    words = {value: names.significant_words(seen.names[value]) for value in values}
    bearer = {each[-2:]: value for value, each in words.items() if len(each) > 2}
    return {value: names.person_key(seen.names[bearer.get(each, value)]) for value, each in words.items()}


def _is_a_unit(body: _Body, parent: _Body) -> bool:
    """Acme Plc is a whole name, so Acme Global Investors is not its fuller one unless they share people."""
    words, start = names.core(body.name), names.core(parent.name)
    is_longer = len(words) > len(start) and words[: len(start)] == start
    return is_longer and bool(parent.forms) and not body.shares_people(parent)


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
