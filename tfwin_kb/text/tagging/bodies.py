"""The names of companies, agencies, teams and unlisted places."""

from functools import cached_property

import numpy as np

from tfwin_kb.arrays import reduce_spans, spread
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.gazetteer import Gazetteer
from tfwin_kb.text.marks import Marks, after, before, runs
from tfwin_kb.text.mentions import PEOPLE, UNTYPED, Mentions
from tfwin_kb.text.tagging.echoes import echoes
from tfwin_kb.text.tagging.titles import Titles, first_type
from tfwin_kb.text.tagging.words import Uses, Words

_LONGEST_NAME = 10  # tokens
_LONGEST_PORTFOLIO = 3
_LONGEST_ACRONYM = 4  # letters
_COMPASS = [point + ending for point in ("north", "south", "east", "west") for ending in ("", "ern")]


class Bodies:
    """The stretches of words that may name a body, and the rules that give them a type."""

    def __init__(
        self, words: Words, titles: Titles, gazetteer: Gazetteer, known: Mentions, people: Mentions
    ) -> None:
        self._words, self._titles, self._gazetteer = words, titles, gazetteer
        self._known, self._people = known, people
        self._listed = words.within(known)
        self._taken = words.within(people)
        start, end = runs(self._body_words(titles), self._breaks())
        known_end = np.zeros(len(words), np.int32)
        known_end[known.start] = known.end
        is_known = known_end.take(start) == end
        # "Iran and Iraq" and "London Tokyo" are listed names side by side.
        in_place = known.where(gazetteer.is_place[known.type]).cover(len(words))
        all_places = reduce_spans(np.logical_and, in_place, start, end)
        is_cut = (words.hyphenated & ~before(words.qualifier | words.function))[start]
        fits = np.flatnonzero(~is_known & ~all_places & ~is_cut & (end - start <= _LONGEST_NAME))
        self.start, self.end = start[fits], end[fits]
        self._told = titles.of(self.start, self.end)

    def typed(self) -> Mentions:
        """Each stretch with the type from the first rule that gives one, or UNTYPED."""
        kind = np.full(len(self.start), UNTYPED)
        for rule in (
            self._by_legal_form,
            self._by_state,
            self._by_tag,
            self._by_head_word,
            self._by_sure_title,
            self._by_plural,
            self._by_noun,
        ):
            kind = np.where(kind == UNTYPED, rule(), kind)
        return Mentions.unlisted(self.start, self.end, kind)

    def echoing(self, bodies: Mentions) -> Mentions:
        """The stretches, each with the type of the body in its text for which it is short, or UNTYPED."""
        stretches = Mentions.unlisted(self.start, self.end, np.full(len(self.start), UNTYPED))
        return stretches._replace(type=self._unless_surname(echoes(self._words, bodies, stretches)))

    def loosely_typed(self) -> Mentions:
        """The same for the rules that hold only where the document knows no better."""
        words, start, end = self._words, self.start, self.end
        kind = self._unless_surname(first_type(self._told.loosely * self._is_distinct))
        # "NBA player" names a league, and an acronym with any title a body.
        acronym = (end - start == 1) & words.upper[start] & words.distinctive[start] & ~words.headline[start]
        kind[acronym & ~words.initial[start] & (self._told.possibly != 0)] = self._gazetteer.company_type
        return Mentions.unlisted(start, end, kind)

    def _by_legal_form(self) -> np.ndarray:
        """As in "Acme Inc" and "Acme (ACM.N)"."""
        last = self.end - 1
        found = (self._words.legal[last] & ~self._words.head[last]) | self._words.ticker[last]
        return np.where(found, self._gazetteer.company_type, UNTYPED)

    def _by_state(self) -> np.ndarray:
        """As in "Canton, Ohio-based Acme"."""
        words, known = self._words, self._known
        states = known.where(
            self._gazetteer.is_town[known.spelling] & words.tokens.among("based", at=known.end)
        )
        found = (words.comma & after(words.marked(states.start)))[self.end]
        return np.where(found, self._gazetteer.city_type, UNTYPED)

    def _by_tag(self) -> np.ndarray:
        """As in "Kunar province governor" and "leader of the Nahda party"."""
        words = self._words
        kind = self._gazetteer.tag_types(words.tokens)[words.tokens.word[self.end]]
        tagged = np.flatnonzero((kind != UNTYPED) & words.inner[self.end] & self._is_distinct)
        has_title = self._titles.of(self.start[tagged], self.end[tagged] + 1).possibly != 0
        return self._only(tagged[has_title], kind[tagged[has_title]])

    def _by_head_word(self) -> np.ndarray:
        """As in "Acme Motors" and "Toledo Rovers". The last head word decides."""
        asked = np.flatnonzero(self.end - self.start > 1)
        words, start, end = self._words, self.start[asked], self.end[asked]
        heads = self._gazetteer.head_types(words.tokens)
        places = np.append(-1, words.head.places())
        last = places[np.searchsorted(places, end) - 1]
        kind = np.where(last >= start, heads[words.tokens.word[last]], UNTYPED)
        is_thing = words.tokens.has(lx.THING, at=end - 1) & ~words.head[end - 1]
        # "Toledo United" is a side, and "United Widgets" is not.
        of_side = self._gazetteer.has_plural_names[kind]
        misplaced = of_side & (last != end - 1) & ~words.legal[last] & ~words.upper[last]
        found = np.where(is_thing | misplaced, UNTYPED, kind)
        sure = first_type(self._told.surely[asked])
        overruled = (found != UNTYPED) & (sure != UNTYPED) & self._gazetteer.is_body[sure]
        return self._only(asked, np.where(overruled, sure, found))

    def _by_sure_title(self) -> np.ndarray:
        """As in "Acme's chief executive" and "the mayor of Funafuti"."""
        asked = np.flatnonzero(self._told.surely != 0)
        words, start, end = self._words, self.start[asked], self.end[asked]
        kind = first_type(self._told.surely[asked])
        # A company's name may be made of ordinary words, as in "Best Buy". A place's is not.
        shared = self._told.possibly[asked] & self._gazetteer.country_bit != 0
        names_nothing = words.head | words.qualifier | words.has(lx.THING)
        names_nothing |= before(words.capital | words.possessive) & words.inner
        ordinary_name = self._gazetteer.is_body[kind] & ~shared & ((end - start > 1) | ~names_nothing[start])
        fits = self._is_distinct[asked] | (ordinary_name & ~words.tokens.has(lx.DESCRIPTOR, at=start))
        # "Maybe President Fox will": only another use of the word shows that it is a name.
        is_short = words.tokens.start[end] - words.tokens.start[start] <= _LONGEST_ACRONYM + 1
        lone_opener = (end - start == 1) & ~words.telling[start] & ~(words.upper[start] & is_short)
        doubtful = np.flatnonzero(lone_opener & shared)
        fits[doubtful] &= words.telling_uses.include(start[doubtful])
        acronym = words.upper[end - 1] & ~words.headline[start] & ~words.head[end - 1]
        is_bank = words.matches(end - 1, "bank$")  # "Riksbank Governor"
        kind[acronym | is_bank] = self._gazetteer.company_type
        return self._only(asked, np.where(fits, kind, UNTYPED))

    def _by_plural(self) -> np.ndarray:
        """As in "the Boston Beaneaters"."""
        words, start, end = self._words, self.start, self.end
        found = (
            words.the[start - 1]
            & (end - start > 1)
            & (words.distinctive & ~words.given & ~words.upper)[end - 1]
        )
        towns = self._known.where(self._gazetteer.is_town[self._known.spelling])
        found &= words.marked(towns.start)[start]
        found[found] = words.matches(end[found] - 1, "[^s]s$") & ~self._listed[end[found] - 1]
        return np.where(found, self._gazetteer.side_type, UNTYPED)

    def _by_noun(self) -> np.ndarray:
        """As in "the carmaker Acme", "the capital, Funafuti" and "Acme, a subsidiary of"."""
        kind = self._titles.introduced(self.start, self.end)
        return self._unless_surname(np.where(self._is_distinct, kind, UNTYPED))

    def _only(self, stretches: np.ndarray, kind: np.ndarray) -> np.ndarray:
        """The type of every stretch, where only some have one."""
        found = np.full(len(self.start), UNTYPED)
        found[stretches] = kind
        return found

    def _unless_surname(self, kind: np.ndarray) -> np.ndarray:
        """The types of the stretches, but none for a lone word that is a surname in its text."""
        lone = np.flatnonzero((kind != UNTYPED) & (self.end - self.start == 1))
        kind[lone[self._surnames.include(self.start[lone])]] = UNTYPED
        return kind

    @cached_property
    def _surnames(self) -> Uses:
        last = self._people.end[self._people.type == PEOPLE] - 1
        return Uses(self._words.tokens, last)

    @cached_property
    def _is_distinct(self) -> np.ndarray:
        unlisted = self._words.distinctive & ~self._listed
        return reduce_spans(np.logical_or, unlisted.booleans, self.start, self.end)

    def _body_words(self, titles: Titles) -> Marks:
        words = self._words
        plain = (
            words.capital
            & (~words.function | self._acronyms_like_words())
            & ~words.title
            & ~self._in_role(titles)
        )
        plain &= ~(words.initial & before(words.among("/")))  # the end of "I/B/E/S."
        plain &= ~words.no_name_in_headline & ~words.no_name_at_start & ~(words.headline & words.cue)
        word = (plain | self._listed | words.legal) & ~self._taken
        word |= self._titles_in_names(word, titles) & ~self._taken
        word |= self._numbers_in_names(word, titles)
        word |= self._links(word) & before(word) & after(word)
        word |= self._complements(word)
        word |= (
            words.hyphenated
            & before(word)
            & ~words.has(lx.PARTICIPLE | lx.LOWER | lx.TITLE)
            & ~words.qualifier
        )
        return word | self._possessives_in_names(word)

    def _acronyms_like_words(self) -> Marks:
        """As in "ON Semiconductor"."""
        words = self._words
        return words.upper & words.telling & after(words.telling & ~words.upper) & ~before(words.upper)

    def _in_role(self, titles: Titles) -> Marks:
        """The qualifiers that belong to a title: "Acme Finance Director", but not "Acme Energy CEO"."""
        words = self._words
        own = (
            words.portfolio
            & after(titles.starts_sure_title & words.title)
            & ~before(words.title & ~words.rank)
        )
        for _ in range(_LONGEST_PORTFOLIO - 1):
            own |= words.portfolio & after(own)
        # A title keeps to one case, so "Finance" is the name's in "League of World Finance chief".
        own |= (
            words.portfolio
            & after(words.among("chief") & ~words.capital)
            & before(words.telling & ~self._listed)
        )
        own &= ~words.among("senior", "managing", "prime", "non")
        # "Farmers Union National President"
        own &= ~(words.among("national") & before(words.upper | words.head))
        leads = words.qualifier & after(words.title & words.inner) & ~own
        trails = words.portfolio & before(words.among("of", "for") & before(words.title))
        trails &= ~before(before(titles.starts_sure_title | before(titles.starts_sure_title)))
        for _ in range(_LONGEST_PORTFOLIO):
            leads |= words.qualifier & after(leads & words.inner)
            trails |= (words.portfolio | words.conjunction) & before(trails)
        # Any common words may name a ministry: "Civil Aviation and Tourism Minister".
        ministry = words.among("minister", "secretary") & ~titles.starts_sure_title
        common = words.capital & words.has(lx.COMMON | lx.HEAD | lx.PORTFOLIO) & ~self._listed
        for _ in range(_LONGEST_PORTFOLIO + 2):
            ministry |= (common | words.conjunction & before(common)) & after(ministry & words.inner)
        # After a listed name, any words at all: "EU Internal Market Commissioner".
        field = words.among("minister", "commissioner") & words.capital
        for _ in range(_LONGEST_PORTFOLIO + 2):
            field |= (words.telling & ~self._listed | words.conjunction) & after(field & words.inner)
        owned = field & before(self._listed)
        for _ in range(_LONGEST_PORTFOLIO + 1):
            owned |= field & before(owned)
        ministry |= owned
        # "Republican House Speaker"
        ends_before_title = self._known.where(
            (words.title | words.qualifier)[self._known.end] & (self._known.end - self._known.start == 1)
        )
        leads |= ministry | (
            words.qualifier & ~words.portfolio & after(words.marked(ends_before_title.start))
        )
        # "Former" and "Acting" never start a name, though "First" and "New" may.
        stands_beside = words.among(
            "former", "ex", "then", "acting", "interim", "outgoing", "incoming", "opposition", "ruling"
        )
        return leads | trails | stands_beside | (words.qualifier & words.hyphenated & before(words.title))

    def _titles_in_names(self, word: Marks, titles: Titles) -> Marks:
        """As in "Duke Energy", "General Growth Properties" and "Burger King Chief Executive"."""
        words = self._words
        goes_on = after(word & words.inner & ~self._listed) & ~(
            before(words.title | words.portfolio) & words.inner
        )
        closes = after(words.legal | words.head | (titles.starts_sure_title & words.inner)) | words.ticker
        ends_name = before(word & ~self._listed) & words.inner & closes & ~words.qualifier
        ends_name &= ~words.among("general")
        return words.rank & (goes_on | ends_name)

    def _numbers_in_names(self, word: Marks, titles: Titles) -> Marks:
        """As in "Level 3 Communications", "Studio 54 Inc" and "Six Flags CEO"."""
        words, has = self._words, self._words.has
        closes = after(words.head | words.legal | titles.starts_sure_title) | words.ticker
        figure = (
            has(lx.NUMBER) & ~has(lx.TIME | lx.ORDINAL) & before(word & ~self._listed) & words.inner & closes
        )
        places = (words.among("one", "two", "three", "four", "five", "six", "seven") & words.capital).places()
        spelled = words.marked(places[words.telling_uses.include(places)])
        return figure | (spelled & (after(word) | before(word)))

    def _links(self, word: Marks) -> Marks:
        """The small words inside a name."""
        words, among = self._words, self._words.among
        ordinary = words.has(lx.COMMON | lx.PORTFOLIO | lx.HEAD) & words.capital & ~self._listed
        named_for = among("of", "for", "on") & before(words.head & ~words.legal)  # "Bank of Mexico"
        named_for &= words.of | after((~self._listed | after(words.telling & ~words.title)) & ~words.function)
        before_legal_form = (words.comma | words.conjunction) & after(words.legal)  # "Tesla, Inc."
        coordinated = (
            words.conjunction & before(ordinary & ~words.head) & after(ordinary)
        )  # "Gas and Electric"
        coordinated |= (
            words.conjunction & before(~words.legal & ~words.ticker) & after(words.head & after(words.legal))
        )
        foreign = words.has(lx.PARTICLE) & (~words.function | words.among("do"))  # "Banco do Brasil"
        raised = words.function & words.telling & ~words.upper & ~words.has(lx.TIME)  # "Research In Motion"
        inside = (
            among("in") & before(words.telling & ~self._listed & ~words.legal) & after(after(words.legal))
        )
        # "People's Party", "Ohio's Democratic Party"
        of_towns = words.marked(self._known.end[self._gazetteer.is_town[self._known.spelling]])
        national = words.marked(self._known.start[self._gazetteer.is_national[self._known.spelling]])
        owner = before(words.has(lx.COMMON) & ordinary & ~words.head & ~words.portfolio)
        inside |= words.possessive & (owner | (of_towns & after(national)))
        # "Transportation and Infrastructure Committee", "Steelworkers of America President"
        panel = among("committee", "subcommittee", "commission", "association", "agency", "department")
        unlisted = words.telling & ~self._listed
        coordinated |= (
            words.conjunction
            & before(ordinary & ~words.head)
            & after(unlisted & after(panel & words.capital))
        )
        named_for |= (
            words.of
            & before(unlisted & ~words.title & ~words.legal)
            & after(self._listed & after(words.title))
        )
        coordinated |= inside | self._fixed_pairs(word)
        slash = among("/") & before(~words.initial & ~words.legal) & after(~words.initial & ~words.legal)
        return named_for | before_legal_form | coordinated | foreign | raised | slash | among("&", "*", "+")

    def _complements(self, word: Marks) -> Marks:
        """What completes a name after "president of": "Doctors for Peace", "Gun Makers of Ohio"."""
        words, among = self._words, self._words.among
        named = words.telling & ~words.function & ~self._taken
        # A title may end such a name, if no one's name follows it.
        named &= ~words.title | ~after(words.capital | words.of) & ~before(
            words.conjunction & before(words.title)
        )
        small = among("of", "for") | (among("to", "in", "on", "and") & after(~self._listed & ~words.upper))
        link = small & before(~self._listed & ~words.legal & ~words.ticker) & after(named)
        link &= ~words.conjunction | (
            after(~words.title | words.portfolio) & before(~words.head) & ~after(after(words.possessive))
        )
        link &= ~among("to", "in", "on") | after(words.has(lx.COMMON | lx.PORTFOLIO))
        says_where = before(words.head) | after(among(*_COMPASS) | words.has(lx.THING))
        link &= ~(among("in") & says_where)
        ends_name = self._listed | words.legal | words.ticker
        link_with_article = (
            among("of", "for", "on") & before(~ends_name) & after(words.the & after(named & ~self._listed))
        )
        owner = words.of & before(words.title)
        places = (word & (before(owner) | before(words.the & before(owner)))).places()
        found = np.zeros(len(words), bool)
        for _ in range(_LONGEST_NAME):
            length = link[places + 1] + 2 * link_with_article[places + 1]
            found[spread(places + 1, places + 1 + length + (length > 0))] = True
            places = places + 1 + length
            places = places[(word[places] | (length > 0)) & words.inner[places]]
        return Marks.of(found)

    def _fixed_pairs(self, word: Marks) -> Marks:
        """The "and" of "Bray and Dorn", in a text that never has either word without the other."""
        words, used = self._words, self._words.used_in_text
        free = word & words.capital & ~self._listed & ~words.legal & ~words.upper & ~words.headline
        in_list = before(words.comma & before(words.capital))
        places = (words.conjunction & before(free & ~words.head & ~in_list) & after(free)).places()
        places = places[~used(words.capital & ~after(words.conjunction), places - 1)]
        return words.marked(places[~used(words.capital & ~before(words.conjunction), places + 1)])

    def _possessives_in_names(self, word: Marks) -> Marks:
        """The 's of "Lowe's", in a text that has "Lowe's Inc", or never has "Lowe" alone."""
        words = self._words
        places = (words.possessive & before(word & words.distinctive)).places()
        sure = after(words.possessive & after(words.legal | words.among("companies")))
        owns_nothing = after((words.function & ~words.qualifier) | words.comma)
        sure |= after(words.possessive & owns_nothing)
        bare = words.capital & ~after(words.possessive)
        used = words.used_in_text
        legal = used(after(words.possessive & after(words.legal)), places - 1)
        # "Tom's Sporting Goods Inc"
        has_form = after(words.legal) | after(words.telling & after(words.legal))
        first_name = words.given & ~self._listed & ~(before(words.capital) & words.inner)
        legal |= first_name[places - 1] & (words.telling & has_form)[places + 1]
        return words.marked(places[legal | (used(sure, places - 1) & ~used(bare, places - 1))])

    def _breaks(self) -> Marks:
        words, known, gazetteer = self._words, self._known, self._gazetteer
        breaks = ~words.inner | before(words.ticker)
        breaks |= before(words.legal & ~words.head) & ~(
            words.legal | words.comma | words.conjunction | words.of
        )
        source = known.end[words.tokens.among("told", at=known.start - 1)]  # "told Reuters Acme would"
        breaks |= words.marked(source) & words.distinctive
        adjectives = known.where(gazetteer.is_adjective[known.spelling])
        is_paired = words.marked(adjectives.end)  # "Danish American Foods"
        return breaks | words.marked(adjectives.start) & ~is_paired & before(self._listed | words.head)
