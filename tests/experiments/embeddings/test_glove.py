import random
from collections import Counter

import numpy as np
import pytest

from litmine.experiments.embeddings import cooccurrence, glove
from litmine.files.atomic import write_json
from litmine.vectors.storage import load_vectors


def test_counts_equal_brute_force_when_the_table_spills(tmp_path, monkeypatch):
    monkeypatch.setattr(cooccurrence, "TABLE_BITS", 10)
    monkeypatch.setattr(cooccurrence, "CHUNK_BYTES", 500)
    chooser = random.Random(0)
    lines = [chooser.choices(range(320), k=chooser.randint(0, 20)) for _ in range(300)]
    (tmp_path / "text").write_text("\n".join(" ".join(map(str, line)) for line in lines))
    expected = Counter()
    for line in ([word for word in line if word < 300] for line in lines):
        for i, first in enumerate(line):
            for j, second in enumerate(line):
                if 0 < abs(i - j) <= 4:
                    expected[first, second] += 1 / abs(i - j)

    numbers = {str(word): word for word in range(300)}
    strata = list(cooccurrence.count_strata(tmp_path / "text", numbers, 4, tmp_path))
    cells = np.concatenate(strata).tolist()
    assert len(cells) == len(expected)
    assert {(row, column): count for row, column, count in cells} == pytest.approx(expected)
    for stratum in strata:
        assert len(set((stratum["column"] - stratum["row"]) % cooccurrence.BLOCKS)) <= 1


def test_one_step_worked_by_hand():
    vectors = np.array([[[1, 2]], [[3, -1]]], np.float32)
    biases = np.array([[0.5], [0.5]], np.float32)
    history, bias_history = np.full_like(vectors, 4), np.ones_like(biases)
    example = np.array([(0, 0, 1.0, 0.5)], glove.EXAMPLE)
    # The error is 3 - 2 + 0.5 + 0.5 - 1 = 1, so the slope is 0.5 and the step 0.025.
    assert glove.train_tile(example, vectors, history, biases, bias_history) == pytest.approx(0.25)
    np.testing.assert_allclose(vectors, [[[0.9625, 2.0125]], [[2.9875, -1.025]]], rtol=1e-5)
    np.testing.assert_allclose(history[0], [[4 + 0.075**2, 4 + 0.025**2]], rtol=1e-6)
    np.testing.assert_allclose([*biases.flat, *bias_history.flat], [0, 0, 1.25, 1.25], atol=1e-6)


def test_training_finds_topics_and_does_not_depend_on_threads(tmp_path):
    chooser = random.Random(0)
    topics = [[f"{topic}{word}" for word in range(100)] for topic in "abc"]
    # GloVe ignores zero counts, so topics must meet now and then for it to tell them apart.
    words = [word for topic in topics for word in topic]
    lines = [
        " ".join(chooser.choices(chooser.choice(topics) * 10 + words, k=15)) for _ in range(9000)
    ]
    text, vocabulary = tmp_path / "text", tmp_path / "vocabulary"
    text.write_text("\n".join(lines))
    write_json(vocabulary, dict.fromkeys(words, 1))
    for threads in (1, 2):
        glove.train_glove(text, vocabulary, tmp_path / f"{threads}.bin", 10, 25, 15, 0, threads)
    assert (tmp_path / "1.bin").read_bytes() == (tmp_path / "2.bin").read_bytes()
    keys, matrix = load_vectors(tmp_path / "1.bin")
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    nearest = np.argsort(-matrix @ matrix.T)[:, 1]
    same = [key[0] == keys[other][0] for key, other in zip(keys, nearest, strict=True)]
    assert np.mean(same) > 0.95
