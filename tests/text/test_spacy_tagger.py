import sys

import pytest

from tests.text.reading import pairs
from tfwin_kb.errors import TfwinError
from tfwin_kb.text.reader import reader_for


def test_spacy_finds_the_same_pairs():
    pytest.importorskip("en_core_web_sm")
    articles = [
        "Déjà vu — Mexican President Vicente Fox's aides met former French President Jacques\nChirac.",
        "Barack Obama is sworn in as President of the United States.",
    ]
    assert len(pairs(*articles)) == 3
    assert pairs(*articles, tagger="spacy") == pairs(*articles)


def test_without_spacy_the_message_says_what_to_install(monkeypatch):
    reader_for.cache_clear()
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(TfwinError, match=r"pip install 'tfwin-kb\[spacy\]'"):
        pairs("Mexican President Vicente Fox spoke.", tagger="spacy")
