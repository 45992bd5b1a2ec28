"""The names in a batch: where they stand, and what they are called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np
import pyarrow.compute as pc

from tfwin_kb import english, entity_types, names, patterns
from tfwin_kb.arrays import spread, to_numpy
from tfwin_kb.entity_types import EntityType
from tfwin_kb.errors import TfwinError
from tfwin_kb.mapping import Attribute
from tfwin_kb.names import countries
from tfwin_kb.sorting import among, distinct
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.asides import ASIDE
from tfwin_kb.text.gazetteer import Entry, Gazetteer, Phrases
from tfwin_kb.text.mentions import UNTYPED, Mentions, Tagger, resolve_surnames
from tfwin_kb.text.rule_tagger import RuleTagger
from tfwin_kb.text.tagging import listed
from tfwin_kb.text.tokens import Tokens, split

_LONGEST_ACRONYM = 4
_TIDY = r"^(?:(?:[A-Z][a-z]+|[A-Z]+) )*(?:[A-Z][a-z]+|[A-Z]+)$"  # as most names are
_AFTER_HYPHEN = re.compile(r" (?<=\w- )")
# Where a scraper lost the space after a name: "OkoroRepublicans", but not "McDonald" or "FitzGerald".
_GLUED_ON = re.compile(r"(?<= )(?!Fitz|Della|Vander|Mac|Abdul|Abdel)([A-Z][a-z]{3,})[A-Z][A-Za-z].*")


class NameFinder:
    """Finds and types every name in a batch, whatever is sought."""

    def __init__(
        self,
        entries: Sequence[Entry] = (),
        own_types: Sequence[EntityType] = (),
        tagger: str = "rules",
        titles: Sequence[str] = (),
    ) -> None:
        """`entries` and `own_types` are the user's, and `titles` those that `own_titles` gives."""
        self.gazetteer = Gazetteer(entries, own_types)
        self._titles = Phrases(split(list(titles))) if titles else None
        self._heads = [names.fold(head) for each in own_types for head in each.heads]
        self._tagger: Tagger = RuleTagger(self.gazetteer)
        if tagger == "spacy":
            from tfwin_kb.text.spacy_tagger import SpacyTagger

            self._tagger = SpacyTagger(self.gazetteer)

    def __call__(self, tokens: Tokens) -> "Naming":
        if self._heads:
            tokens.flags[tokens.among(*self._heads)] |= lx.HEAD
        known = self.gazetteer.find(tokens)
        if len((datelines := listed.datelines(tokens, known, self.gazetteer))[0]):
            tokens = tokens.with_datelines(*datelines)
        if self._titles:
            start, end, _ = self._titles.find(tokens.vocabulary, tokens.word, tokens.opens)
            inner = spread(start, end - 1)
            tokens.flags[inner] = tokens.flags[inner] & ~np.uint32(lx.HEAD | lx.PORTFOLIO) | lx.QUALIFIER
            tokens.flags[end - 1] |= lx.TITLE
            known = known.where(~among(known.end - 1, distinct(spread(start, end))))
        return Naming(tokens, self.gazetteer, known, *resolve_surnames(tokens, self._tagger(tokens, known)))

    def check(self, attribute: Attribute) -> None:
        """Refuse an attribute with a type that no name can have."""
        for kind in (attribute.entity_type, attribute.value_type):
            if kind.name in self.gazetteer.types:
                continue
            if kind.kind_of:
                raise TfwinError(
                    f"{attribute.name}: a {kind.noun} is read as {kind.kind_of}; write that type "
                    f'instead, and add entities = ["${kind.name}"]'
                )
            raise TfwinError(
                f"{attribute.name}: no name has the type {kind.name}; list some in a gazetteer, "
                f"declare it in types/{kind.name.lower()}.toml, or use one of "
                f"{', '.join(self.gazetteer.types)}"
            )


def own_titles(attribute: Attribute) -> tuple[str, ...]:
    """The wordings of an attribute's titles that would be taken for names, unless the finder is told of them.

    These are titles that `english` lacks ("abbot"), and a place's titles that name a body ("army chief").
    """

    def is_own(words: list[str]) -> bool:
        classes = list(map(lx.classes_of, words))
        names_body = any(each & (lx.HEAD | lx.QUALIFIER) == lx.HEAD for each in classes)
        return not any(each & lx.TITLE for each in classes) or (names_body and attribute.entity_type.is_place)

    if not attribute.value_type.is_person or attribute.entity_type.is_person:
        return ()
    # A seed holds a title where it reads "X abbot Y" or "abbot of X". Its other words may be verbs.
    entity, value = map(re.escape, patterns.slots(attribute.entity, attribute.value))
    shape = rf"{entity} (?:'s )?([^$,]+?)(?<!ed) (?:, )?{value}|(?:^|the |, )([^$,]+?) of (?:the )?{entity}"
    in_seeds = (found[1] or found[2] for seed in attribute.seeds for found in re.finditer(shape, seed))
    written = (*in_seeds, *(title.partition("(")[0] for title in attribute.titles))
    roles = sorted(attribute.roles.intersection(map(english.role, written)))
    return tuple(wording for role in roles if is_own(role.split()) for wording in english.wordings(role))


@dataclass(frozen=True)
class Naming:
    tokens: Tokens
    gazetteer: Gazetteer
    known: Mentions  # every spelling of the gazetteer, even within a longer name: "Senate of Kenya"
    mentions: Mentions
    named_by: np.ndarray  # for each mention, the one that gives its name: itself, or a surname's full bearer

    def type_names(self, mentions: Mentions) -> np.ndarray:
        return np.array(self.gazetteer.types, object)[mentions.type]

    def names(self, mentions: Mentions, kind: str = "") -> np.ndarray:
        """The gazetteer's name for each mention, or else its own words. `kind` overrides their types."""
        gazetteer = self.gazetteer
        numbers = np.full(len(mentions.start), gazetteer.types.index(kind)) if kind else mentions.type
        found = np.full(len(numbers), "", object)
        for number in distinct(numbers).tolist():
            chosen = numbers == number
            found[chosen] = self._names(mentions.where(chosen), gazetteer.kinds[number])
        national = np.flatnonzero(gazetteer.is_national[mentions.spelling])
        for place, country in zip(national, self._countries_in(mentions.where(national)), strict=True):
            if country and countries.canonical(country):
                found[place] = entity_types.in_country(found[place], country)
        return found

    def _names(self, mentions: Mentions, kind: EntityType) -> np.ndarray:
        gazetteer, spelling = self.gazetteer, mentions.spelling
        found, named = gazetteer.names(kind.name)[spelling], gazetteer.has_type(kind.name)[spelling]
        for lender in set(kind.borrows) & set(gazetteer.types):
            unnamed = np.flatnonzero(~named)
            found[unnamed] = gazetteer.names(lender)[spelling[unnamed]]
            named[unnamed] = found[unnamed] != ""
        start, end = mentions.start[~named], mentions.end[~named]
        if kind.tags:
            is_tag = gazetteer.tag_types(self.tokens)[self.tokens.word[end - 1]] != UNTYPED
            end = end - (is_tag & (end - start > 1))
        quotes = self.tokens.quote(start, end)
        written, in_headline = to_numpy(quotes), self.tokens.has(lx.HEADLINE, at=start)
        odd = in_headline | ~to_numpy(pc.match_substring_regex(quotes, _TIDY))
        written[odd] = list(map(_tidied, written[odd], in_headline[odd].tolist(), repeat(kind.is_person)))
        found[~named] = written
        return found

    def _countries_in(self, mentions: Mentions) -> np.ndarray:
        """The country that each mention holds, or ""."""
        gazetteer = self.gazetteer
        nations = self.known.where(self.known.type == gazetteer.country_type)
        first = np.searchsorted(nations.start, mentions.start)
        inside = np.append(nations.start, len(self.tokens.word))[first] < mentions.end
        spelling = np.where(inside, np.append(nations.spelling, -1)[first], -1)
        return gazetteer.names(gazetteer.types[gazetteer.country_type])[spelling]


@lru_cache(maxsize=1 << 16)
def _tidied(written: str, in_headline: bool, personal: bool) -> str:
    if "\ufffd" in written:  # a letter was lost before the text reached us
        return ""
    name = " ".join(ASIDE.sub(" ", written).split()).rstrip(" ,-")
    name = _AFTER_HYPHEN.sub("", name).replace("’", "'")  # a line may break at a hyphen
    if personal:
        name = _GLUED_ON.sub(r"\1", name.replace(",", ""))
    if name.endswith(".") and not re.search(r"\b(?:[JS][rR]|\w)\.$", name):
        name = name[:-1]
    if not (in_headline and name.isupper()):
        return name
    pairs = zip(name.split(), names.readable(name.lower().replace("_", "-")).split(), strict=True)
    return " ".join(shouted if not personal and _is_acronym(shouted) else plain for shouted, plain in pairs)


def _is_acronym(word: str) -> bool:
    return len(word) <= _LONGEST_ACRONYM and not lx.classes_of(word.lower())
