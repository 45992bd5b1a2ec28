"""What a batch's mentions are called, and what each of its documents is about."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa

from tfwin_kb import names
from tfwin_kb.names import countries
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.arrays import look_up, to_numpy
from tfwin_kb.text.gazetteer import Gazetteer, country_of_city
from tfwin_kb.text.mentions import Mentions
from tfwin_kb.text.tokens import Tokens

_LEGAL_FORM = re.compile(r"(?<=\w)(?: &|,)? (?:inc|corp|corporation|co|ltd|plc|llc|gmbh)\.?$", re.IGNORECASE)
_LONGEST_ACRONYM = 4


@dataclass(frozen=True)
class Naming:
    tokens: Tokens
    gazetteer: Gazetteer
    known: Mentions  # every spelling of the gazetteer, even within a longer name: "Senate of Kenya"
    mentions: Mentions

    def of_type(self, mentions: Mentions, kind: str) -> np.ndarray:
        listed = self.gazetteer.has_type(kind)[mentions.spelling]
        return listed | (mentions.type == self.gazetteer.types.index(kind))

    def names(self, mentions: Mentions, kind: str) -> np.ndarray:
        """The gazetteer's name for each mention, or else its own words."""
        found = self.gazetteer.names(kind)[mentions.spelling]
        unlisted = ~self.gazetteer.has_type(kind)[mentions.spelling]
        start, end = mentions.start[unlisted], mentions.end[unlisted]
        in_headline = (self.tokens.flags[start] & lx.HEADLINE != 0).tolist()
        written = zip(self.tokens.quote(start, end), in_headline, strict=True)
        found[unlisted] = [_tidied(*each, kind) for each in written]
        return found

    def subjects(self, kind: str, documents: np.ndarray) -> np.ndarray:
        """For each document, the name with over two thirds of its mentions of that type, or ""."""
        wanted = np.zeros(len(self.tokens.text_starts), bool)
        wanted[documents] = True
        parts = (self.known, self.mentions.where(self.mentions.spelling < 0))
        typed = Mentions.stacked(each.where(self.of_type(each, kind)) for each in parts)
        typed = typed.where(wanted[self.tokens.text_of(typed.start)])
        typed = typed.where(~self._bracketed(typed.start))  # "(Reuters)" is no subject
        document = self.tokens.text_of(typed.start)
        named = pa.array(self.names(typed, kind), pa.string()).dictionary_encode()
        keys, counts = np.unique(document << 32 | to_numpy(named.indices), return_counts=True)
        keys = keys[3 * counts > 2 * np.bincount(document)[keys >> 32]]
        choices = np.array([*named.dictionary.to_pylist(), ""], object)
        return choices[look_up(keys >> 32, keys & 0xFFFFFFFF, documents)]

    def dateline_countries(self, documents: np.ndarray) -> np.ndarray:
        """For each of the documents, the country of its dateline, or "". "PARIS, Texas" has none."""
        known = self.known.where(self.tokens.flags[self.known.start] & lx.DATELINE != 0)
        countries, cities, regions = (self.gazetteer.names(kind) for kind in ("COUNTRY", "CITY", "REGION"))
        found = np.full(len(self.tokens.text_starts), "", object)
        for document, spelling in zip(self.tokens.text_of(known.start), known.spelling, strict=True):
            if countries[spelling] or cities[spelling] or regions[spelling]:
                found[document] = countries[spelling] or country_of_city().get(cities[spelling], "")
        return found[documents]

    def _bracketed(self, places: np.ndarray) -> np.ndarray:
        opened, closed = (np.append(-1, np.flatnonzero(self.tokens.among(mark))) for mark in "()")
        opened, closed = (marks[np.searchsorted(marks, places) - 1] for marks in (opened, closed))
        return (opened > closed) & (opened >= self.tokens.sentence_around(places)[0])


@lru_cache(maxsize=1 << 16)
def _tidied(written: str, in_headline: bool, kind: str) -> str:
    if kind == "TEAM" and (country := countries.canonical(written)):
        return country
    personal = kind == "PERSON"
    name = re.sub(r"(?<=\w-) ", "", written)  # a line may break at a hyphen
    bare = name if personal else _LEGAL_FORM.sub("", name)
    if not lx.classes_of(bare.lower()) & lx.COMMON:  # "News Corp" is not "News"
        name = bare
    if name.endswith(".") and not re.search(r"\b(?:[JS][rR]|\w)\.$", name):
        name = name[:-1]
    shouted = in_headline and name.isupper() and (personal or len(name) > _LONGEST_ACRONYM)
    return names.readable(name.lower()) if shouted else name
