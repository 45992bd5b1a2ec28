"""spaCy's named entities as mentions. The gazetteer still names the countries and the user's own types."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tfwin_kb.errors import TfwinError
from tfwin_kb.text import lexicon as lx
from tfwin_kb.text.gazetteer import Gazetteer
from tfwin_kb.text.mentions import Mentions
from tfwin_kb.text.tokens import Tokens

_MODEL = "en_core_web_sm"
_SENTENCES_AT_ONCE = 20


class SpacyTagger:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._is_place = gazetteer.is_place
        self._types = {
            label: number for number, each in enumerate(gazetteer.kinds) for label in each.spacy_labels
        }
        try:
            import spacy

            self._language = spacy.load(_MODEL, enable=["ner"])
        except (ImportError, OSError):
            raise TfwinError(
                f"the spacy tagger needs spaCy and its model: pip install 'tfwin-kb[spacy]', "
                f"then python -m spacy download {_MODEL}"
            ) from None

    def __call__(self, tokens: Tokens, known: Mentions) -> Mentions:
        found = np.array(list(self._entities(tokens)), np.int64).reshape(-1, 3)
        start, end = np.searchsorted(tokens.start, found[:, 0]), np.searchsorted(tokens.start, found[:, 1])
        # spaCy's spans may take in a title, an article or a possessive, which belong to the pattern.
        outside = tokens.among("the", "'s", "'") | (tokens.has(lx.TITLE) & ~tokens.has(lx.NAMESAKE))
        while (trimmed := (start < end) & outside[start]).any():
            start += trimmed
        while (trimmed := (start < end) & outside[end - 1]).any():
            end -= trimmed
        tagged = Mentions.unlisted(start, end, found[:, 2]).where(start < end)
        listed = np.isin(tagged.start << 32 | tagged.end, known.start << 32 | known.end)
        wider = ~listed & ~self._is_place[tagged.type] & (tagged.end - tagged.start > 1)
        return Mentions.merged([tagged.where(wider), known, tagged], len(tokens.word))

    def _entities(self, tokens: Tokens) -> Iterator[tuple[int, int, int]]:
        """Each entity's first and last byte in the batch, and its type."""
        sentences = tokens.sentence_starts[:-1]
        # Passages are counted from each text's start, so that they do not depend on the batch.
        nth = np.arange(len(sentences)) - np.searchsorted(
            sentences, tokens.text_starts[tokens.text_of(sentences)]
        )
        bounds = tokens.start[sentences[nth % _SENTENCES_AT_ONCE == 0]].tolist()
        passages = ((tokens.text[start:end].decode(), start) for start, end in pairwise(bounds))
        lines = ((text.replace("\n", " ")[: self._language.max_length], start) for text, start in passages)
        for passage, offset in self._language.pipe(lines, as_tuples=True):
            text = passage.text
            for entity in passage.ents:
                if entity.label_ in self._types:
                    start = offset + len(text[: entity.start_char].encode())
                    yield start, start + len(entity.text.encode()), self._types[entity.label_]
