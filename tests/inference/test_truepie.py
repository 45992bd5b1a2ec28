import numpy as np
import pytest

from tests.inference.generated import GOLFER, LEADER, SEED, run, spans
from tfwin_kb import KnowledgeBase
from tfwin_kb.errors import InputError
from tfwin_kb.inference.truepie.classifier import classify
from tfwin_kb.mapping import ONE_VALUE_EVER

RULER, CADDIE = "$COUNTRY ruler $PERSON", "$COUNTRY caddie $PERSON"


def named(pattern, people, countries, count=5):
    return [(pattern, "tag", f"country{number}", f"{people}{number}", 0, count) for number in countries]


def values(rows, invariants=(), **settings):
    return {span[1] for span in spans(run(rows, invariants, method="truepie", **settings))}


def test_self_training_reaches_pairs_that_share_no_pattern_with_the_seed():
    rows = (
        named(SEED, "chief", range(20))
        + named(LEADER, "chief", range(40))
        + named(GOLFER, "golfer", range(90))
    )
    found = run(rows + named(RULER, "chief", range(20, 45)), (), method="truepie")
    assert spans(found) == sorted((f"country{number}", f"chief{number}", "", "") for number in range(45))
    reliability = found.patterns.set_index("pattern")["reliability"]
    assert reliability[GOLFER] < 0 < 0.6 < reliability[RULER]


def test_a_hard_limit_keeps_the_heaviest_pair():
    rows = named(SEED, "chief", range(30)) + named(SEED, "rival", [0], count=4)
    found = run(rows, (), method="truepie")
    assert set(found.terms["value"]) == {f"chief{number}" for number in range(30)}
    assert "chief0 (country0)" in found.candidates.set_index("value")["reason"]["rival0"]


def test_only_a_well_supported_pair_exceeds_a_soft_limit_and_none_exceeds_an_invariant():
    rows = (
        named(SEED, "chief", range(30), 9) + named(SEED, "second", range(8), 5) + named(SEED, "weak", [0], 1)
    )
    assert "second0" in values(rows) and "weak0" not in values(rows)
    assert values(rows, (ONE_VALUE_EVER,)) == {f"chief{number}" for number in range(30)}


@pytest.fixture
def undecided():
    """The ruler pattern agrees with the seed on half of its pairs, so the classifier must decide."""
    rows = named(SEED, "chief", range(30)) + named(RULER, "chief", range(15, 45))
    return rows + named(GOLFER, "golfer", range(30)) + named(CADDIE, "caddie", range(30))


@pytest.mark.parametrize(("ruler", "is_accepted"), [("1 0.1", True), ("0.1 1", False)])
def test_the_word_vectors_decide_a_pattern_between_the_examples(undecided, tmp_path, ruler, is_accepted):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text(f"4 2\npresident 1 0\ngolfer 0 1\ncaddie 0 1\nruler {ruler}\n")
    assert ("chief40" in values(undecided, vectors=str(vectors))) == is_accepted


def test_vectors_learned_from_the_input_put_patterns_of_the_same_people_together(undecided):
    assert "chief40" in values(undecided)


def test_vectors_of_other_words_are_refused(undecided, tmp_path):
    (tmp_path / "vectors.txt").write_text("1 2\nzebra 1 0\n")
    with pytest.raises(InputError, match="none of the input's words"):
        values(undecided, vectors=str(tmp_path / "vectors.txt"))


def test_only_the_nearest_fifteen_vote_and_the_nearer_count_more():
    def at(*angles):
        return np.column_stack([np.cos(angles), np.sin(angles)])

    assert classify(at(0), at(0.1, 0.5, 0.5, 0.5), np.arange(4) < 1).tolist() == [True]
    assert classify(at(0, 1), at(*[0.4] * 15, *[0.5] * 99), np.arange(114) < 15).tolist() == [True, False]


def test_its_own_input_format_gives_statements_without_time(tmp_path):
    lines = [f"{SEED}\t0\t2\tcountry{number}\tchief{number}\t3\n" for number in range(12)]
    (tmp_path / "patterns.tsv").write_text("".join(lines))
    kb = KnowledgeBase.build(tmp_path / "patterns.tsv", "president", tmp_path / "kb", method="truepie")
    assert len(kb.terms) == 12
    turtle = (tmp_path / "kb" / "graph.ttl").read_text()
    assert "ps:P39" in turtle and "pq:P580" not in turtle and "pq:P582" not in turtle
