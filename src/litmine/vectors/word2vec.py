"""Skip-gram word2vec (Mikolov et al. 2013) with gensim's defaults."""

from pathlib import Path

from gensim.models import Word2Vec

from litmine.vectors.files import save_vectors


def train_word2vec(
    text: Path,
    vectors: Path,
    dimensions: int,
    epochs: int,
    min_count: int,
    seed: int,
    deterministic: bool,
    threads: int,
) -> None:
    # Given a file, gensim's workers read it themselves and never wait for Python.
    model = Word2Vec(
        corpus_file=str(text),
        sg=1,
        vector_size=dimensions,
        epochs=epochs,
        min_count=min_count,
        seed=seed,
        workers=1 if deterministic else threads,
    )
    save_vectors(vectors, model.wv.index_to_key, model.wv.vectors)
