"""The choices that shape a knowledge base. They are stored with it, so that `add` repeats them."""

import re
from dataclasses import dataclass

from tfwin_kb.errors import TfwinError

METHODS = ("timeline", "tfwin", "truepie", "majority", "majority-intervals", "truthfinder")
SIGNALS = ("post", "tag")
COUNTS = ("both", "reliability", "trust", "none")
TAGGERS = ("rules", "spacy")

_BASE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|^`\\]*[/#:]")


@dataclass(frozen=True)
class Settings:
    method: str = "timeline"
    base: str = "http://example.org/tfwin-kb/"  # IRIs of statements and unlinked names start with it
    alpha: int = 7  # tfwin: the support that a tuple needs
    counts: str = "both"  # tfwin: the steps that weigh a tuple by its count
    shared_reliability: bool = False  # tfwin: one reliability for both signals
    vectors: str | None = None  # truepie: a word2vec file
    tagger: str = "rules"

    @property
    def graph(self) -> str:
        """The named graph of a TriG export, and of `push` by default."""
        return f"{self.base}graph"

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("counts", COUNTS), ("tagger", TAGGERS)):
            if getattr(self, name) not in choices:
                raise TfwinError(f"{name} is {getattr(self, name)!r}; choose from {', '.join(choices)}")
        if self.alpha < 1:
            raise TfwinError(f"alpha is {self.alpha}; it must be at least 1")
        if not _BASE.fullmatch(self.base):
            raise TfwinError(f"the base {self.base!r} must be an absolute IRI that ends in /, # or :")
        if re.match(r"https?://([^/]*\.)?wikidata\.org/", self.base, re.IGNORECASE):
            raise TfwinError(
                "the base must be your own: statements under wikidata.org would forge Wikidata's"
            )
