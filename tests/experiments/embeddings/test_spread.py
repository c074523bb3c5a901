import numpy as np
import pytest

from litmine.corpus.contexts import ELIGIBLE
from litmine.experiments.embeddings.means import write_spread
from litmine.files.atomic import read_json, write_json
from litmine.stats.correlation import spearman

WORDS, N, AVAILABLE = 600, 10, 40


def test_the_spread_from_one_sample_matches_that_of_real_seeds(tmp_path):
    random = np.random.default_rng(0)
    meanings = random.normal(size=(WORDS, 1, 16))
    contexts = meanings + random.normal(size=(WORDS, AVAILABLE, 16))
    ratings = (meanings[::2] * meanings[1::2]).sum(axis=(1, 2)) + 3 * random.normal(size=WORDS // 2)

    def rho_of_a_new_seed():
        chosen = random.random((WORDS, AVAILABLE)).argsort(axis=1)[:, :N, None]
        vectors = np.take_along_axis(contexts, chosen, axis=1).mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return spearman((vectors[::2] * vectors[1::2]).sum(axis=1), ratings)

    names = [f"w{at:03}" for at in range(WORDS)]
    pairs = [
        {"first": a, "second": b, "rating": rating, "one_piece": True}
        for a, b, rating in zip(names[::2], names[1::2], ratings, strict=True)
    ]
    write_json(tmp_path / "coverage", {"b": {"pairs": pairs}})
    write_json(tmp_path / "words", names)
    eligible = np.zeros(WORDS * AVAILABLE, ELIGIBLE)
    eligible["word"] = np.arange(WORDS).repeat(AVAILABLE)
    np.save(tmp_path / "eligible.npy", eligible)
    sums = np.array([contexts[:, half:N:2].sum(axis=1) for half in (0, 1)])[:, None, None]
    np.savez(tmp_path / "sums.npz", sums=sums, counts=np.full((2, 1, WORDS), N // 2))
    files = (tmp_path / name for name in ("eligible.npy", "words", "coverage", "spread"))
    write_spread([tmp_path / "sums.npz"], *files, "base", "short", [N])
    [found] = read_json(tmp_path / "spread")
    assert found["all"] == pytest.approx(np.std([rho_of_a_new_seed() for _ in range(200)]), rel=0.3)
    assert found["M"] is None
