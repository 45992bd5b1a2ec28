"""The default tagger: names found by their capitals, their words and the titles around them."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import after, before, look_up, reduce_spans, runs, to_numpy
from tfwin_kb.text.gazetteer import Gazetteer
from tfwin_kb.text.mentions import (
    CITY,
    COUNTRY,
    ORGANIZATION,
    PERSON,
    TEAM,
    TYPES,
    UNTYPED,
    Mentions,
    is_short,
)
from tfwin_kb.text.relations import Relation
from tfwin_kb.text.tokens import Tokens

_LONGEST_NAME = 9  # tokens
_NO_NAME = lx.FUNCTION | lx.TITLE | lx.QUALIFIER | lx.COMMON | lx.TEAM_HEAD


class RuleTagger:
    def __init__(self, relations: Sequence[Relation], gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        # "The capital, Naypyidaw": a role tells its holder's type, just as a title does.
        self._introducers = [
            (TYPES.index(each.holder), [role[-1] for role in each.roles])
            for each in relations
            if each.holder in lx.TITLE_OF
        ]

    def __call__(self, tokens: Tokens, known: Mentions) -> Mentions:
        length, own = len(tokens.word), self._gazetteer.is_own[known.spelling]
        words = _Words(tokens)
        known = known.where(own | ~words.in_personal_name(known))
        listed = known.cover(length)
        names = words.names(listed)
        for kind, roles in self._introducers:
            names.type[words.beside(tokens.among(*roles), names)] = kind
        people = names.where(names.type != UNTYPED)
        adjective = self._gazetteer.is_adjective[known.spelling]
        bodies = words.bodies(known, adjective, listed, people.cover(length))
        # "Israeli-Palestinian" and "US-led" name no country; "ex-Mexican" does.
        tied = words.hyphenated[known.end] | (words.hyphenated & ~before(words.qualifier))[known.start]
        own = self._gazetteer.is_own[known.spelling]
        lone = names.where(names.type == UNTYPED)
        branches = words.branches(lone, known.where((known.type == COUNTRY) & ~adjective))
        return Mentions.merged([known.where(own), people, bodies, branches, known.where(~tied), lone], length)


class _Words:
    """The classes of a batch's tokens, and the rules that read them."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, has = tokens, tokens.has
        self.capital, self.given, self.hyphenated = has(lx.CAPITAL), has(lx.GIVEN), has(lx.HYPHENATED)
        self.title, self.qualifier, self.headline = has(lx.TITLE), has(lx.QUALIFIER), has(lx.HEADLINE)
        self.given &= self.capital
        self.of, self.the, self.comma = tokens.among("of"), tokens.among("the"), tokens.among(",")
        self.possessive = tokens.among("'s", "'")
        self.unlisted = self.capital & ~has(_NO_NAME)
        self.inner = ~tokens.opens
        # A name may follow "President-elect", "Minister of Finance" and "Minister for Foreign Affairs" too.
        ends_title = self.title | (has(lx.PARTICIPLE) & self.qualifier & before(self.title))
        portfolio = self.qualifier & self.capital & before(tokens.among("of", "for") & before(self.title))
        self.titled = before(ends_title | portfolio | (self.qualifier & before(portfolio))) & self.inner

    def in_personal_name(self, known: Mentions) -> np.ndarray:
        """Which listed words are part of someone's name: "Michael Jordan", "Santiago Peña"."""
        start, end = known.start, known.end
        outside = ~known.cover(len(self.capital))
        named_before = (self.unlisted & outside)[start - 1] & self.inner[start]
        named_after = (self.unlisted & outside & self.inner & ~self.tokens.has(lx.UPPER))[end]
        city = (known.type == CITY) & ~self.headline[start]
        ends_name = named_before & (self.given[start - 1] | (city & self.inner[start - 1]))
        starts_name = named_after & self.given[start] & ~self.of[start - 1]
        return (end - start == 1 + self.possessive[end - 1]) & (
            ends_name | starts_name | (self.titled[start] & city & named_after)
        )

    def names(self, listed: np.ndarray) -> Mentions:
        """Stretches of words that are neither common nor listed: PERSON where likely, else UNTYPED."""
        word = self._name_words(listed)
        # "CEO of Rappler Maria Ressa"
        owned = before(self.of & before(self.title))
        start, end = runs(word, ~self.inner | (self.given & before(owned & ~self.given)))
        flags = self.tokens.flags
        first, previous, following = flags[start], flags[start - 1], flags[end]
        given = first & (lx.GIVEN | lx.INITIAL) != 0
        continued = (following & (lx.CAPITAL | lx.OPENS | lx.QUALIFIER | lx.TITLE) == lx.CAPITAL) & (
            following & (lx.HEAD | lx.TEAM_HEAD | lx.PLACE_HEAD) != 0
        )
        heads_title = (following & (lx.TITLE | lx.OPENS) == lx.TITLE) & ~(given & (previous & lx.CUE != 0))
        titled = self.titled[start] & ~continued & ~(heads_title & (following & lx.CAPITAL != 0))

        placed = (self.the | self.tokens.among("in", "at", "near", "a", "(", "via"))[start - 1]
        modified = previous & (lx.CAPITAL | lx.COMMON | lx.HEAD) == lx.CAPITAL | lx.COMMON
        owner = (self._owner_type(start, end) >= 0) & (following & lx.CUE == 0)
        modified |= (
            following & (lx.HEAD | lx.LOWER | lx.TITLE) == lx.HEAD | lx.LOWER
        )  # "the Ennahda Nour party"
        doubtful = (placed | modified) & self.inner[start] | owner
        doubtful |= self.headline[start] & (following & lx.CUE == 0) & ~self.comma[end]
        full = ~is_short(self.tokens, start, end) & ~continued & ~heads_title & (given | ~doubtful)
        lettered = reduce_spans(np.bitwise_and, flags, start, end) & (lx.INITIAL | lx.SUFFIX) == 0
        kind = np.where((titled | full) & lettered & (end - start <= _LONGEST_NAME), PERSON, UNTYPED)
        return Mentions.unlisted(start, end, kind)

    def beside(self, role: np.ndarray, names: Mentions) -> np.ndarray:
        """Which names a role introduces or describes: "capital, X" and "X, the capital"."""
        introduced = before(role | (self.comma & before(role)))[names.start] & self.inner[names.start]
        described = (self.comma & after(self.the & after(role)))[names.end]
        return (introduced | described) & ~self.given[names.start]

    def bodies(
        self, known: Mentions, adjective: np.ndarray, listed: np.ndarray, taken: np.ndarray
    ) -> Mentions:
        """Organisations, teams and towns, told by a word of their name or by a title that belongs to them."""
        has, flags = self.tokens.has, self.tokens.flags
        head = has(lx.HEAD) & self.capital
        in_role = self.qualifier & (~has(lx.COMMON) | after(self.title | self.qualifier | listed)) & ~head
        word = self.capital & ~has(lx.FUNCTION | lx.TITLE) & ~in_role & ~(self.headline & has(lx.CUE))
        word = (word | listed) & ~taken
        link = self.tokens.among("of", "for") & before(head)
        link |= self.comma & after(head & has(lx.ABBREVIATION))  # "Tesla, Inc."
        common = has(lx.COMMON)
        link |= self.tokens.among("and") & before(common & ~head) & after(common)  # "Gas and Electric"
        word |= before(word) & after(word) & (link | self.tokens.among("&"))
        breaks = ~self.inner
        breaks[known.start[adjective & (listed | head)[known.start - 1]]] = True
        start, end = runs(word, breaks)

        classes = reduce_spans(np.bitwise_or, np.where(listed, flags & lx.CAPITAL, flags), start, end)
        nth = np.searchsorted(known.start, start)
        known_type, known_start, known_end = (
            np.append(each, -1)[nth] for each in (known.type, known.start, known.end)
        )
        leads, alone = known_start == start, (known_start == start) & (known_end == end)
        distinct = reduce_spans(np.logical_or, self.unlisted & ~listed, start, end) & ~listed[end - 1]
        owner = self._owner_type(start, end)
        # "NBA player" names a league.
        owner[
            (owner == TEAM)
            & (flags[end - 1] & (lx.UPPER | lx.HEADLINE | lx.TEAM_HEAD) == lx.UPPER)
            & ~listed[start]
        ] = UNTYPED
        kind = np.where(distinct, owner, UNTYPED)
        kind[(classes & lx.HEAD != 0) & (kind != TEAM) & (flags[end - 1] & lx.PLACE_HEAD == 0)] = ORGANIZATION
        plural = to_numpy(pc.ends_with(self.tokens.vocabulary.take(self.tokens.word[end - 1]), "s"))
        plural &= (end - start > 1) & (flags[end - 1] & (lx.GIVEN | lx.UPPER) == 0)
        # "The Boston Beaneaters", "X of the Toledo Mud Hens"
        players = (self.of & before(taken))[start - 2]
        side = ((leads & (known_type == CITY)) | players) & distinct & plural & self.the[start - 1]
        kind[(kind == UNTYPED) & (side | ((classes & lx.TEAM_HEAD != 0) & (end - start > 1)))] = TEAM
        # "England coach" is of the national side.
        noun = ~np.append(adjective, False)[nth]
        kind[alone & noun & (owner == TEAM) & ((known_type == COUNTRY) | (known_type == CITY))] = TEAM
        return Mentions.unlisted(start, end, kind).where((kind != UNTYPED) & (end - start <= _LONGEST_NAME))

    def branches(self, lone: Mentions, countries: Mentions) -> Mentions:
        """Organisations named for a country, where a title shows it: "Swim Australia president"."""
        start = look_up(lone.end, lone.start, countries.start)
        titled = self.tokens.flags[countries.end] & lx.TITLE_OF["ORGANIZATION"] != 0
        found = Mentions.unlisted(start, countries.end, np.full(len(start), ORGANIZATION))
        return found.where((start >= 0) & titled & self.inner[countries.start] & ~self.headline[start])

    def _name_words(self, listed: np.ndarray) -> np.ndarray:
        has, tokens = self.tokens.has, self.tokens
        word = self.unlisted & ~listed & (~has(lx.UPPER) | has(lx.HEADLINE | lx.INITIAL | lx.SUFFIX))
        # Where a capital says nothing, the ending must: "Embattled", "FOX MEETS BUSH".
        particle = has(lx.PARTICLE) & ~listed & (~has(lx.FUNCTION) | after(self.hyphenated))
        unsure = np.flatnonzero(word & ~self.given & (self.headline | ~self.inner))
        spelled = tokens.vocabulary.take(tokens.word[unsure])
        inflected = to_numpy(pc.match_substring_regex(spelled, r"^.{3,}(ed|ing|ly)$"))
        inflected |= self.headline[unsure] & (
            to_numpy(pc.ends_with(spelled, "s")) | (tokens.flags[unsure] & lx.CUE != 0)
        )
        awaited = before(self.given | particle | has(lx.INITIAL)) & ~has(lx.CUE)
        word[unsure[inflected & ~(awaited & self.inner)[unsure]]] = False

        follows = before(word) & self.inner
        namesake = has(lx.NAMESAKE) & self.capital & ~listed & ~after(has(lx.NUMBER))
        namesake &= ~(self.headline & has(lx.FUNCTION))
        last = ~after(self.capital & self.inner & ~has(lx.FUNCTION))
        word |= namesake & ((follows & last) | (before(self.given) & self.inner))
        word |= namesake & self.titled & np.where(self.title, last & ~after(self.of), has(lx.FUNCTION))
        word |= has(lx.INITIAL) & follows & after(word)
        word |= self.unlisted & ~listed & self.titled & after(word) & has(lx.UPPER)  # "Senator JD Vance"
        for _ in range(2):  # "de la Rua", "Abd al-Rahman al-Said"
            word |= (
                particle
                & after(word & self.inner)
                & (before(word | particle) | self.titled | after(self.hyphenated))
            )
            word |= self.hyphenated & before(word) & ~has(lx.PARTICIPLE | lx.TITLE) & ~listed
        return word

    def _owner_type(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """The type that a title gives each span, as in "X's former coach" and "coach of X"; else UNTYPED."""
        flags, final = self.tokens.flags, len(self.capital) - 1
        place = end + self.possessive[end]
        linked = start - 1 - self.the[start - 1]
        titles = np.where(self.of[linked], flags[linked - 1], 0)
        going = np.ones(len(start), bool)
        for _ in range(3):
            here = flags[np.minimum(place, final)]
            going &= (here & (lx.TITLE | lx.QUALIFIER) != 0) & (here & lx.OPENS == 0)
            titles, place = titles | np.where(going, here, 0), place + 1
        # "X names Jane Doe as chief executive", "X fires CEO Jane Doe"
        acting = np.flatnonzero((flags[end] & lx.CUE != 0) & (flags[start] & lx.GIVEN == 0))
        acting = acting[self.capital[np.minimum(end[acting] + 1, final)]]
        going = np.ones(len(acting), bool)
        for distance in range(1, 7):
            here = flags[np.minimum(end[acting] + distance, final)]
            going &= here & lx.OPENS == 0
            titles[acting[going]] |= here[going] & lx.TITLE_OF["ORGANIZATION"]
        kind = np.full(len(start), UNTYPED)
        for name, flag in lx.TITLE_OF.items():
            kind[titles & flag != 0] = TYPES.index(name)
        return kind
