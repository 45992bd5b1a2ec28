"""The names of companies, agencies, teams and unlisted places."""

from functools import cached_property

import numpy as np

from tfwin_kb.arrays import after, before, look_up, reduce_spans, runs, spread
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.gazetteer import Gazetteer
from tfwin_kb.text.mentions import PEOPLE, UNTYPED, Mentions
from tfwin_kb.text.tagging.echoes import echoes
from tfwin_kb.text.tagging.titles import Titles, first_type
from tfwin_kb.text.tagging.words import Words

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
        self._listed = known.cover(len(words))
        self._taken = people.cover(len(words))
        start, end = runs(self._body_words(titles), self._breaks())
        is_known = look_up(known.start, known.end, start) == end
        # "Iran and Iraq" and "London Tokyo" are listed names side by side.
        all_places = reduce_spans(
            np.logical_and, known.where(gazetteer.is_place[known.type]).cover(len(words)), start, end
        )
        is_cut = words.hyphenated[start] & ~words.qualifier[start - 1] & ~words.function[start - 1]
        fits = ~is_known & ~all_places & ~is_cut & (end - start <= _LONGEST_NAME)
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
        return stretches._replace(
            type=np.where(self._is_surname, UNTYPED, echoes(self._words, bodies, stretches))
        )

    def loosely_typed(self) -> Mentions:
        """The same for the rules that hold only where the document knows no better."""
        words, start, end = self._words, self.start, self.end
        kind = first_type(np.where(self._is_distinct & ~self._is_surname, self._told.loosely, 0))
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
        found = np.full(len(kind), UNTYPED)
        has_title = self._titles.of(self.start[tagged], self.end[tagged] + 1).possibly != 0
        found[tagged[has_title]] = kind[tagged[has_title]]
        return found

    def _by_head_word(self) -> np.ndarray:
        """As in "Acme Motors" and "Toledo Rovers". The last head word decides."""
        words, start, end = self._words, self.start, self.end
        heads = self._gazetteer.head_types(words.tokens)
        places = np.append(-1, np.flatnonzero(words.head))
        last = places[np.searchsorted(places, end) - 1]
        kind = np.where(last >= start, heads[words.tokens.word[last]], UNTYPED)
        is_thing = words.tokens.has(lx.THING, at=end - 1) & ~words.head[end - 1]
        # "Toledo United" is a side, and "United Widgets" is not.
        of_side = self._gazetteer.has_plural_names[kind]
        misplaced = of_side & (last != end - 1) & ~words.legal[last] & ~words.upper[last]
        found = np.where(is_thing | (end - start == 1) | misplaced, UNTYPED, kind)
        sure = first_type(self._told.surely)
        overruled = (found != UNTYPED) & (sure != UNTYPED) & self._gazetteer.is_body[sure]
        return np.where(overruled, sure, found)

    def _by_sure_title(self) -> np.ndarray:
        """As in "Acme's chief executive" and "the mayor of Funafuti"."""
        words, start, end = self._words, self.start, self.end
        kind = first_type(self._told.surely)
        # A company's name may be made of ordinary words, as in "Best Buy". A place's is not.
        for_body = self._gazetteer.is_body[kind]
        shared = self._told.possibly & self._gazetteer.country_bit != 0
        ordinary_name = (
            for_body
            & ~shared
            & ((end - start > 1) | ~(words.head | words.qualifier | words.tokens.has(lx.THING))[start])
        )
        ordinary_name &= (end - start > 1) | ~(
            (words.capital | words.possessive)[start - 1] & words.inner[start]
        )
        fits = self._is_distinct | (ordinary_name & ~words.tokens.has(lx.DESCRIPTOR, at=start))
        # "Maybe President Fox will": only another use of the word shows that it is a name.
        is_short = words.tokens.start[end] - words.tokens.start[start] <= _LONGEST_ACRONYM + 1
        lone_opener = (end - start == 1) & ~words.telling[start] & ~(words.upper[start] & is_short)
        doubtful = np.flatnonzero(lone_opener & shared)
        fits[doubtful] &= words.tokens.used_in_text(words.telling, start[doubtful])
        acronym = words.upper[end - 1] & ~words.headline[start] & ~words.head[end - 1]
        is_bank = kind != UNTYPED
        is_bank[is_bank] = words.matches(end[is_bank] - 1, "bank$")  # "Riksbank Governor"
        kind = np.where((acronym | is_bank) & (kind != UNTYPED), self._gazetteer.company_type, kind)
        return np.where(fits, kind, UNTYPED)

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
        return np.where(
            self._is_distinct & ~self._is_surname, self._titles.introduced(self.start, self.end), UNTYPED
        )

    @cached_property
    def _is_surname(self) -> np.ndarray:
        surnames = self._words.marked(self._people.end[self._people.type == PEOPLE] - 1)
        lone = self.end - self.start == 1
        lone[lone] = self._words.tokens.used_in_text(surnames, self.start[lone])
        return lone

    @cached_property
    def _is_distinct(self) -> np.ndarray:
        return reduce_spans(np.logical_or, self._words.distinctive & ~self._listed, self.start, self.end)

    def _body_words(self, titles: Titles) -> np.ndarray:
        words = self._words
        plain = (
            words.capital
            & (~words.function | self._acronyms_like_words())
            & ~words.title
            & ~self._in_role(titles)
        )
        plain &= ~(words.initial & before(words.tokens.among("/")))  # the end of "I/B/E/S."
        plain &= ~words.no_name_in_headline & ~words.no_name_at_start & ~(words.headline & words.cue)
        word = (plain | self._listed | words.legal) & ~self._taken
        word |= self._titles_in_names(word, titles) & ~self._taken
        word |= self._numbers_in_names(word, titles)
        word |= self._links(word) & before(word) & after(word)
        word |= self._complements(word)
        word |= (
            words.hyphenated
            & before(word)
            & ~words.tokens.has(lx.PARTICIPLE | lx.LOWER | lx.TITLE)
            & ~words.qualifier
        )
        return word | self._possessives_in_names(word)

    def _acronyms_like_words(self) -> np.ndarray:
        """As in "ON Semiconductor"."""
        words = self._words
        return words.upper & words.telling & after(words.telling & ~words.upper) & ~before(words.upper)

    def _in_role(self, titles: Titles) -> np.ndarray:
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
            & after(words.tokens.among("chief") & ~words.capital)
            & before(words.telling & ~self._listed)
        )
        own &= ~words.tokens.among("senior", "managing", "prime", "non")
        # "Farmers Union National President"
        own &= ~(words.tokens.among("national") & before(words.upper | words.head))
        leads = words.qualifier & after(words.title & words.inner) & ~own
        trails = words.portfolio & before(words.tokens.among("of", "for") & before(words.title))
        trails &= ~before(before(titles.starts_sure_title | before(titles.starts_sure_title)))
        for _ in range(_LONGEST_PORTFOLIO):
            leads |= words.qualifier & after(leads & words.inner)
            trails |= (words.portfolio | words.conjunction) & before(trails)
        # Any common words may name a ministry: "Civil Aviation and Tourism Minister".
        ministry = words.tokens.among("minister", "secretary") & ~titles.starts_sure_title
        common = words.capital & words.tokens.has(lx.COMMON | lx.HEAD | lx.PORTFOLIO) & ~self._listed
        for _ in range(_LONGEST_PORTFOLIO + 2):
            ministry |= (common | words.conjunction & before(common)) & after(ministry & words.inner)
        # After a listed name, any words at all: "EU Internal Market Commissioner".
        field = words.tokens.among("minister", "commissioner") & words.capital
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
        stands_beside = words.tokens.among(
            "former", "ex", "then", "acting", "interim", "outgoing", "incoming", "opposition", "ruling"
        )
        return leads | trails | stands_beside | (words.qualifier & words.hyphenated & before(words.title))

    def _titles_in_names(self, word: np.ndarray, titles: Titles) -> np.ndarray:
        """As in "Duke Energy", "General Growth Properties" and "Burger King Chief Executive"."""
        words = self._words
        goes_on = after(word & words.inner & ~self._listed) & ~(
            before(words.title | words.portfolio) & words.inner
        )
        closes = after(words.legal | words.head | (titles.starts_sure_title & words.inner)) | words.ticker
        ends_name = before(word & ~self._listed) & words.inner & closes & ~words.qualifier
        ends_name &= ~words.tokens.among("general")
        return words.rank & (goes_on | ends_name)

    def _numbers_in_names(self, word: np.ndarray, titles: Titles) -> np.ndarray:
        """As in "Level 3 Communications", "Studio 54 Inc" and "Six Flags CEO"."""
        words, has = self._words, self._words.tokens.has
        closes = after(words.head | words.legal | titles.starts_sure_title) | words.ticker
        figure = (
            has(lx.NUMBER) & ~has(lx.TIME | lx.ORDINAL) & before(word & ~self._listed) & words.inner & closes
        )
        spelled = words.tokens.among("one", "two", "three", "four", "five", "six", "seven") & words.capital
        spelled[spelled] = words.tokens.used_in_text(words.telling, np.flatnonzero(spelled))
        return figure | (spelled & (after(word) | before(word)))

    def _links(self, word: np.ndarray) -> np.ndarray:
        """The small words inside a name."""
        words, among = self._words, self._words.tokens.among
        ordinary = words.tokens.has(lx.COMMON | lx.PORTFOLIO | lx.HEAD) & words.capital & ~self._listed
        named_for = among("of", "for", "on") & before(words.head & ~words.legal)  # "Bank of Mexico"
        named_for &= words.of | after((~self._listed | after(words.telling & ~words.title)) & ~words.function)
        before_legal_form = (words.comma | words.conjunction) & after(words.legal)  # "Tesla, Inc."
        coordinated = (
            words.conjunction & before(ordinary & ~words.head) & after(ordinary)
        )  # "Gas and Electric"
        coordinated |= (
            words.conjunction & before(~words.legal & ~words.ticker) & after(words.head & after(words.legal))
        )
        foreign = words.tokens.has(lx.PARTICLE) & (
            ~words.function | words.tokens.among("do")
        )  # "Banco do Brasil"
        raised = (
            words.function & words.telling & ~words.upper & ~words.tokens.has(lx.TIME)
        )  # "Research In Motion"
        inside = (
            among("in") & before(words.telling & ~self._listed & ~words.legal) & after(after(words.legal))
        )
        # "People's Party", "Ohio's Democratic Party"
        of_towns = words.marked(self._known.end[self._gazetteer.is_town[self._known.spelling]])
        national = words.marked(self._known.start[self._gazetteer.is_national[self._known.spelling]])
        owner = before(words.tokens.has(lx.COMMON) & ordinary & ~words.head & ~words.portfolio)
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

    def _complements(self, word: np.ndarray) -> np.ndarray:
        """What completes a name after "president of": "Doctors for Peace", "Gun Makers of Ohio"."""
        words, among = self._words, self._words.tokens.among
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
        link &= ~among("to", "in", "on") | after(words.tokens.has(lx.COMMON | lx.PORTFOLIO))
        says_where = before(words.head) | after(among(*_COMPASS) | words.tokens.has(lx.THING))
        link &= ~(among("in") & says_where)
        ends_name = self._listed | words.legal | words.ticker
        link_with_article = (
            among("of", "for", "on") & before(~ends_name) & after(words.the & after(named & ~self._listed))
        )
        owner = words.of & before(words.title)
        places = np.flatnonzero(word & (before(owner) | before(words.the & before(owner))))
        found = np.zeros(len(words), bool)
        for _ in range(_LONGEST_NAME):
            length = link[places + 1] + 2 * link_with_article[places + 1]
            found[spread(places + 1, places + 1 + length + (length > 0))] = True
            places = places + 1 + length
            places = places[(word[places] | (length > 0)) & words.inner[places]]
        return found

    def _fixed_pairs(self, word: np.ndarray) -> np.ndarray:
        """The "and" of "Bray and Dorn", in a text that never has either word without the other."""
        words, used = self._words, self._words.tokens.used_in_text
        free = word & words.capital & ~self._listed & ~words.legal & ~words.upper & ~words.headline
        in_list = before(words.comma & before(words.capital))
        places = np.flatnonzero(words.conjunction & before(free & ~words.head & ~in_list) & after(free))
        apart = used(words.capital & ~after(words.conjunction), places - 1)
        apart |= used(words.capital & ~before(words.conjunction), places + 1)
        return words.marked(places[~apart])

    def _possessives_in_names(self, word: np.ndarray) -> np.ndarray:
        """The 's of "Lowe's", in a text that has "Lowe's Inc", or never has "Lowe" alone."""
        words = self._words
        places = np.flatnonzero(words.possessive & before(word & words.distinctive))
        sure = after(words.possessive & after(words.legal | words.tokens.among("companies")))
        owns_nothing = after((words.function & ~words.qualifier) | words.comma)
        sure |= after(words.possessive & owns_nothing)
        bare = words.capital & ~after(words.possessive)
        used = words.tokens.used_in_text
        legal = used(after(words.possessive & after(words.legal)), places - 1)
        # "Tom's Sporting Goods Inc"
        has_form = after(words.legal) | after(words.telling & after(words.legal))
        first_name = words.given & ~self._listed & ~(before(words.capital) & words.inner)
        legal |= first_name[places - 1] & (words.telling & has_form)[places + 1]
        return words.marked(places[legal | (used(sure, places - 1) & ~used(bare, places - 1))])

    def _breaks(self) -> np.ndarray:
        words, known, gazetteer = self._words, self._known, self._gazetteer
        breaks = ~words.inner | before(words.ticker)
        breaks |= before(words.legal & ~words.head) & ~(
            words.legal | words.comma | words.conjunction | words.of
        )
        source = known.end[words.tokens.among("told", at=known.start - 1)]  # "told Reuters Acme would"
        breaks[source[words.distinctive[source]]] = True
        adjective = gazetteer.is_adjective[known.spelling]
        is_paired = words.marked(known.end[adjective])[known.start]  # "Danish American Foods"
        breaks[known.start[adjective & ~is_paired & (self._listed | words.head)[known.start - 1]]] = True
        return breaks
