import gzip
import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors

import tiny
from litmine.errors import LitmineError
from litmine.vectors.storage import load_vectors, save_vectors

MATRIX = np.array([[1, -2.5, 3], [0.25, 5, 6]], np.float32)
GLOVE = "a\u00a0b 1 -2.5 3\n. . . 0.25 5e0 6\n"


def binary(keys, ending):
    return b"2 3\n" + b"".join(
        k + b" " + v.tobytes() + ending for k, v in zip(keys, MATRIX, strict=True)
    )


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        (GLOVE.encode(), ["a\u00a0b", ". . ."]),
        (f"2 3\n{GLOVE}".replace("\n", " \r\n").encode("utf-16"), ["a\u00a0b", ". . ."]),
        (b"2 3\ntype 2 1 -2.5 3\n7 0.25 5 6", ["type 2", "7"]),
        (binary([b"a", "β".encode()], b"\n"), ["a", "β"]),
        (binary([b"a\xce", b"b"], b""), ["a\ufffd", "b"]),
        (gzip.compress(binary([b"a", b"b"], b"")), ["a", "b"]),
        (b"2 3\n  1 -2.5 3\nb 0.25 5 6", [" ", "b"]),
        (b"a 1 -2.5 3\n  0.25 5 6", ["a", " "]),
        (binary([b"a", b" "], b"\n"), ["a", " "]),
    ],
    ids=range(9),
)
def test_vector_files_in_their_usual_forms(tmp_path, content, keys):
    (tmp_path / "vectors").write_bytes(content)
    found = load_vectors(tmp_path / "vectors")
    assert found.keys == keys
    np.testing.assert_array_equal(found.matrix, MATRIX)


def test_phrases_go_through_gensim_and_back(tmp_path):
    save_vectors(tmp_path / "ours", ["heart rate", "β"], MATRIX)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "ours", binary=True)
    np.testing.assert_array_equal(theirs["heart_rate"], MATRIX[0])
    for is_binary in (True, False):
        theirs.save_word2vec_format(tmp_path / "theirs", binary=is_binary)
        keys, matrix = load_vectors(tmp_path / "theirs", "β".__eq__)
        assert (keys, matrix.tolist()) == (["β"], MATRIX[1:].tolist())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (binary([b"a", b"b"], b"")[:-1], "holds 1 of the 2 vectors.*truncated"),
        (f"3 3\n{GLOVE}".encode(), "holds 2 of the 3 vectors"),
        (b"a 1 2 3\nb 1 2", "line 2 is not a word and 3 numbers"),
        (b"a 1.0 2.0\nb 1.0 2.0 3.0", "line 2 is not a word and 2 numbers"),
        (b"a 1 nan 3", "`a` is not finite"),
        (binary([b"a", b"b c d e f"], b""), "a key holds a space"),
        (tiny.tar({"vectors.txt": GLOVE}), "is an archive"),
        (pickle.dumps({"a": 1}), "a pickle"),
        (b"Some prose.", "not a file of vectors"),
        (b"", "not a file of vectors"),
    ],
    ids=range(10),
)
def test_damaged_vector_files_are_named(tmp_path, content, message):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(LitmineError, match=f"vectors.*{message}"):
        load_vectors(tmp_path / "vectors")
