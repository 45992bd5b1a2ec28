"""Patterns as vectors: the mean of their words, joined to the mean v(entity) - v(value) of their pairs."""

from pathlib import Path

import numpy as np
from scipy import sparse

from tfwin_kb import names, patterns
from tfwin_kb.errors import InputError
from tfwin_kb.inference.truepie.word2vec import read_vectors
from tfwin_kb.inference.tuples import Tuples

DIMENSIONS = 48
CONTEXT_SMOOTHING = 0.75  # as in word2vec's negative sampling
POWER_ITERATIONS = 2


def embed_patterns(tuples: Tuples, pattern_pairs: sparse.csr_array, vectors: str | None) -> np.ndarray:
    """A unit vector for each pattern. `pattern_pairs` has a 1 where a pattern names a pair."""
    pattern_words, words = _bags(
        [
            [token for token in pattern.split(" ") if not (patterns.is_mention(token) and token.isupper())]
            for pattern in tuples.pattern_names.tolist()
        ]
    )
    pair_entities = _one_hot(tuples.pair_entity, len(tuples.entity_names))
    pair_values = _one_hot(tuples.pair_value, len(tuples.value_names))
    if vectors is None:
        word, entity, value = _learn(pattern_words, pattern_pairs, pair_entities, pair_values)
    else:
        word, entity, value = _look_up(
            Path(vectors), words, tuples.entity_names.tolist(), tuples.value_names.tolist()
        )
    # Both halves are scaled to one length, so a sum serves for a mean.
    difference = (pattern_pairs @ pair_entities) @ entity - (pattern_pairs @ pair_values) @ value
    return _unit(np.hstack([_unit(pattern_words @ word), _unit(difference)]))


def _learn(
    pattern_words: sparse.csr_array,
    pattern_pairs: sparse.csr_array,
    pair_entities: sparse.csr_array,
    pair_values: sparse.csr_array,
) -> list[np.ndarray]:
    """Vectors of the words, the entities and the values, from each match of a pattern read as a sentence.

    They factorise the positive pointwise mutual information, as skip-gram does implicitly.
    """
    pattern, pair = pattern_pairs.nonzero()
    parts = [pattern_words[pattern], pair_entities[pair], pair_values[pair]]
    sentences = sparse.hstack(parts, format="csr")
    together = (sentences.T @ sentences).tocoo()
    distinct = together.row != together.col
    token, context, count = together.row[distinct], together.col[distinct], together.data[distinct]
    frequency = np.bincount(token, count, sentences.shape[1])
    context_share = frequency**CONTEXT_SMOOTHING / (frequency**CONTEXT_SMOOTHING).sum()
    information = np.log(count / (frequency[token] * context_share[context])).clip(min=0).astype("float32")
    matrix = sparse.csr_array((information, (token, context)), shape=together.shape)
    # A randomised truncated SVD, with a fixed seed so that the same input gives the same vectors.
    sketch = np.random.default_rng(0).standard_normal((matrix.shape[0], DIMENSIONS), "float32")
    for _ in range(POWER_ITERATIONS):
        sketch = _orthonormal(matrix.T @ (matrix @ sketch))
    return np.split(_unit(matrix @ sketch), np.cumsum([part.shape[1] for part in parts[:2]]))


def _orthonormal(tall: np.ndarray) -> np.ndarray:
    """A basis of the columns' span, through their small Gram matrix: far quicker than QR."""
    squares, directions = np.linalg.eigh(tall.T @ tall)
    significant = squares >= squares.max() * 1e-6
    return tall @ (directions[:, significant] / np.sqrt(squares[significant].clip(min=1e-12)))


def _look_up(path: Path, *token_lists: list[str]) -> list[np.ndarray]:
    """Each token's vector from a file: that of the whole name if it is there, else the mean of its words."""
    word_lists = [[names.words(token) for token in tokens] for tokens in token_lists]
    wanted = {key for each_list in word_lists for words in each_list for key in (" ".join(words), *words)}
    found = read_vectors(path, wanted - {""})
    if not found:
        raise InputError(path, "it has a vector for none of the input's words and names")
    known = np.array(list(found.values()))
    row = {key: place for place, key in enumerate(found)}
    looked_up = []
    for each_list in word_lists:
        bags, keys = _bags(
            [
                [" ".join(words)] if " ".join(words) in row else [word for word in words if word in row]
                for words in each_list
            ]
        )
        looked_up.append(_unit(bags @ known[[row[key] for key in keys]]))
    return looked_up


def _bags(texts: list[list[str]]) -> tuple[sparse.csr_array, list[str]]:
    """A row for each text with a 1 for each of its words, and the words of the columns."""
    column: dict[str, int] = {}
    columns = [column.setdefault(word, len(column)) for text in texts for word in text]
    row_starts = np.cumsum([0, *map(len, texts)])
    ones = np.ones(len(columns), "float32")
    return sparse.csr_array((ones, columns, row_starts), shape=(len(texts), len(column))), list(column)


def _one_hot(numbers: np.ndarray, width: int) -> sparse.csr_array:
    ones = np.ones(len(numbers), "float32")
    return sparse.csr_array((ones, numbers, np.arange(len(numbers) + 1)), shape=(len(numbers), width))


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
