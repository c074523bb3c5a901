import tiny
from litmine.vectors.word2vec import train_word2vec


def test_deterministic_training_repeats_exactly(tmp_path):
    (tmp_path / "text").write_text("\n".join(tiny.paragraphs(500)))
    for name, seed in (("first", 0), ("again", 0), ("other", 1)):
        train_word2vec(tmp_path / "text", tmp_path / name, 8, 2, 1, seed, True, threads=2)
    first, again, other = ((tmp_path / name).read_bytes() for name in ("first", "again", "other"))
    assert first == again != other
