import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.text.reading import documents, pairs, read
from tfwin_kb import identity, keys, patterns, tables, text
from tfwin_kb.inputs import gather
from tfwin_kb.mapping import Attribute, shipped
from tfwin_kb.text import batches

ATTRIBUTES = [Attribute.load(name) for name in shipped()]
PIECES = (
    "Mexican Mexico U.S. President president of the former Ana Ruiz RUIZ al de W. CEO Acme Inc. "
    "capital Lima wife coach and his , . 's ’ ( ) - -- — as is sworn in resigns elects "
    "succeeding since 1999 May | $PERSON é"
)
texts = st.lists(
    st.tuples(
        st.sampled_from(PIECES.split()) | st.text(max_size=2), st.sampled_from([" "] * 6 + ["", "\n", "\n\n"])
    ),
    max_size=25,
).map(lambda pieces: "".join(word + space for word, space in pieces))


def resolved(given, **options):
    found = identity.resolve(text.extract(given, ATTRIBUTES, **options), ATTRIBUTES)
    return tables.in_use(found.observations).astype(dict.fromkeys(keys.TEXTS, "str"))


@pytest.fixture(scope="module")
def corpus():
    sentences = [
        "Mexican President Ana Ruiz spoke on Monday.",
        "President Ruiz met the Acme CEO, Eva Soto, in the Peruvian capital Lima.",
        "Rosa Paz is sworn in as President of Chile.",
    ]
    return documents(
        *({"text": f"{sentences[n % 3]} Item {n}.", "date": f"{1990 + n % 20}"} for n in range(120))
    )


@pytest.fixture(scope="module")
def expected(corpus):
    found = resolved([corpus], jobs=1)
    assert len(found) > len(corpus)
    return found


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 700)


@pytest.mark.parametrize("jobs", [1, 2])
def test_jobs_batches_and_order_change_nothing(corpus, expected, small_batches, jobs):
    backwards = corpus.take(list(range(len(corpus)))[::-1])
    found = resolved([backwards[:7], backwards[7:7], backwards[7:]], jobs=jobs)
    pd.testing.assert_frame_equal(found, expected)


def test_real_documents_read_the_same_in_any_order(shared):
    names = ("wikinews_2019.csv", "wikipedia-current-events.jsonl.gz")
    table = pa.concat_tables(next(iter(gather([shared / "data/news" / name]).documents)) for name in names)
    forwards = resolved([table], jobs=1)
    assert len(forwards) > 1000
    backwards = resolved([table.take(list(range(len(table)))[::-1])], jobs=1)
    pd.testing.assert_frame_equal(forwards, backwards)


@settings(max_examples=12)
@given(st.lists(texts, min_size=1, max_size=8))
def test_any_text_gives_well_formed_observations(written):
    table = documents(*written)
    found = resolved([table])
    pd.testing.assert_frame_equal(found, resolved([table.take(list(range(len(table)))[::-1])]))
    for row in found.itertuples():
        assert row.entity and row.value and row.sentence
        slots = patterns.slots(row.entity_type, row.value_type)
        assert [row.pattern.split(" ").count(slot) for slot in slots] == [1, 1]


@pytest.mark.parametrize(
    "filler", ["President ", "Ana ", "former ", "a", "1999-", "(", "\n", "U.S. ", "Mexico's ", "中"]
)
def test_a_long_odd_document_is_read(filler):
    found = read(f"{filler * 20_000} said Mexican President Vicente Fox.").query("signal == 'post'")
    assert found["value"].tolist() == ["Vicente Fox"]


def test_no_documents_give_an_empty_table():
    assert list(text.extract([], ATTRIBUTES)) == [*tables.OBSERVATIONS, *keys.KEYS, *text.EXTRA_COLUMNS]
    assert pairs("", " ", ".") == []


def test_a_surname_with_two_bearers_is_read_the_same_after_any_other_document():
    own = "Ana Ruiz met Eva Ruiz. Chilean President Ruiz spoke. Ruiz resigned."
    alone = text.extract([documents(own)], [])
    assert len(alone) == len(text.extract([documents("Sen. Tom", own)], []).query("document == 'd1'"))


@pytest.mark.parametrize("column", ["id", "date", "title", "url", "text"])
def test_a_batch_with_one_other_letter_is_another_part(column):
    def digest(**changed):
        cells = dict.fromkeys(("id", "date", "title", "url", "text"), "2005") | changed
        (batch,) = batches.batches([(pa.Table.from_pylist([cells]), 0)])
        return batch.digest(b"")

    assert digest() == digest() != digest(**{column: "2006"})
