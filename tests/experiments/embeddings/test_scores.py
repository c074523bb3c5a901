import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import spearmanr

from litmine.errors import LitmineError
from litmine.experiments.embeddings.static import score_static
from litmine.files.atomic import read_json, write_json
from litmine.stats.correlation import spearman
from litmine.vectors.similarity import read_benchmark
from litmine.vectors.storage import save_vectors


def test_spearman_equals_scipys_with_ties():
    first, second = np.random.default_rng(0).integers(6, size=(2, 50))
    assert spearman(first, second) == pytest.approx(spearmanr(first, second).statistic)


def test_spearman_is_undefined_without_variation_or_pairs():
    assert spearman([1, 1, 1], [1, 2, 3]) is None
    assert spearman([1, 2, np.nan], [1, 2, 3]) is None


def test_scoring_jobs_import_nothing_heavy():
    code = "import sys, litmine.experiments.embeddings.scoring; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numpy" in modules
    assert not modules & {"torch", "pandas", "scipy", "pyarrow"}


def test_static_scores_fall_back_to_lowercase_and_report_coverage(tmp_path):
    matrix = np.array([[1, 0], [1, 1], [0, 1], [-1, 0]], np.float32)
    save_vectors(tmp_path / "vectors", ["a", "usa", "c", "d"], matrix)
    rated = [("USA", 9), ("c", 1), ("d", 5), ("absent", 3)]
    pairs = [
        {"row": row, "first": "a", "second": word, "rating": rating, "one_piece": True}
        for row, (word, rating) in enumerate(rated)
    ]
    write_json(tmp_path / "coverage", {"b": {"total": 5, "pairs": pairs}})
    score_static(tmp_path / "vectors", tmp_path / "coverage", tmp_path / "score", "m", "b")
    score = read_json(tmp_path / "score")
    assert score["cosines"] == [0.707107, 0, -1, None]
    assert (score["rho"], score["rho_multi_piece"]) == (pytest.approx(0.5), None)
    assert (score["pairs_scored"], score["pairs_total"]) == (3, 5)


@pytest.mark.parametrize(
    "content",
    [
        "Asia\tlung cancer\t7.5\nDNA\tgène\t2\n".encode(),
        "My pairs;;\r\n\r\nWord 1;Word 2;Score\r\nAsia;lung cancer;7,5\r\n;;\r\nDNA;gène;2".encode(
            "cp1252"
        ),
        "Mean,id,Term1,Term2\n7.5,1,Asia,lung cancer\n2,2,DNA,gène\n".encode(),
        '# comment\n"Asia", "lung cancer", 7.5\nDNA,gène,2.0\n'.encode("utf-16"),
    ],
)
def test_benchmarks_as_people_save_them(tmp_path, content):
    (tmp_path / "pairs").write_bytes(content)
    assert read_benchmark(tmp_path / "pairs") == [("Asia", "lung cancer", 7.5), ("DNA", "gène", 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tb\t1\nc\td\thigh\n", "line 2 is not two terms and a rating"),
        ("a\tb\t1,273\nc\td\t2\n", "decimals or thousands"),
        ("a\tb\tn/a\nc\td\t1\n", "line 1 is not two terms and a rating"),
        ("only words\n", "has no row"),
    ],
)
def test_bad_benchmarks_are_named(tmp_path, content, message):
    (tmp_path / "pairs").write_text(content)
    with pytest.raises(LitmineError, match=message):
        read_benchmark(tmp_path / "pairs")
