"""TruePIE (Li et al., KDD 2018): facts without time, from the patterns that are like the seed."""

import numpy as np
from scipy import sparse

from tfwin_kb import progress
from tfwin_kb.inference import findings
from tfwin_kb.inference.interface import Inference, Problem
from tfwin_kb.inference.truepie.arity import find_rivals, keep_heaviest, learn_limits
from tfwin_kb.inference.truepie.classifier import classify
from tfwin_kb.inference.truepie.embedding import embed_patterns
from tfwin_kb.inference.tuples import Tuples

EXAMPLE_RELIABILITY = 0.8  # θ: above it a pattern is a positive example, and below 1 - θ a negative one
# A pattern that only resembles the examples needs this much too, or "leader" brings in prime ministers.
CLASSIFIED_RELIABILITY = 0.7
PRIOR_PAIRS = 5  # unknown pairs added to each pattern, so that a few lucky ones do not make it an example


def infer(problem: Problem) -> Inference:
    tuples = Tuples.timeless(problem)
    counts = sparse.csr_array(
        (tuples.row_count.astype("float64"), (tuples.source_pattern[tuples.row_source], tuples.row_pair)),
        shape=(len(tuples.pattern_names), len(tuples.pair)),
    )
    names_pair = counts.sign().astype("float32")
    is_seed = tuples.pattern_names.isin(problem.attribute.seeds)
    seeded = is_seed @ counts > 0
    embedding = embed_patterns(tuples, names_pair, problem.settings.vectors)

    reliability, is_positive = is_seed.astype("float64"), is_seed.copy()
    # Every round but the last adds a pattern, so the loop always ends by itself.
    for _ in progress.track(range(len(is_seed)), "TruePIE rounds"):
        weight = (reliability * is_positive) @ counts
        limits = learn_limits(tuples, seeded, weight, problem.invariants)
        kept = keep_heaviest(weight, limits)
        rival = find_rivals(weight, kept, limits)
        label = kept.astype("int64") - (rival >= 0)
        # ρ = (positive + unknown / 2) / all, which is (1 + the mean label) / 2.
        mean_label = names_pair @ label / (np.diff(counts.indptr) + PRIOR_PAIRS)
        reliability = np.where(is_seed, 1, (1 + mean_label) / 2)
        added = _positive_patterns(embedding, reliability, ~is_positive)
        if not len(added):
            break
        is_positive[added] = True

    score, held = weight / (weight + 1), np.flatnonzero(kept)
    reason = findings.first_reason(
        tuples,
        (kept & seeded, "the seed pattern names it, and it fits the arity limits"),
        (kept, "patterns like the seed name it, and it fits the arity limits"),
        (weight == 0, "no pattern like the seed names it"),
        rival=rival,
        otherwise="an arity limit rules it out: {rival} weighs at least as much",
    )
    spans = findings.Spans(held, tuples.year[held], tuples.year[held], score[held])
    return findings.report(tuples, spans, (2 * reliability - 1)[tuples.source_pattern], score, reason)


def _positive_patterns(embedding: np.ndarray, reliability: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Those of the wanted patterns that are positive examples, or that the classifier puts with them."""
    positive, negative = reliability > EXAMPLE_RELIABILITY, reliability < 1 - EXAMPLE_RELIABILITY
    undecided = np.flatnonzero(wanted & ~positive & (reliability >= CLASSIFIED_RELIABILITY))
    is_example = positive | negative
    resembles = classify(embedding[undecided], embedding[is_example], positive[is_example])
    return np.concatenate([np.flatnonzero(wanted & positive), undecided[resembles]])
