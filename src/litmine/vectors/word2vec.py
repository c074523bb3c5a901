"""Skip-gram word2vec (Mikolov et al. 2013) with gensim's defaults, and the text that it reads."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from litmine.files.atomic import whole_file
from litmine.vectors.storage import save_vectors


@contextmanager
def text_writer(target: Path, counts: Counter[str]) -> Iterator[Callable[[list[str]], None]]:
    """Yield a function that writes a sentence's tokens as a line, and adds them to `counts`."""
    with whole_file(target) as scratch, scratch.open("w", encoding="utf-8") as lines:

        def write(tokens: list[str]) -> None:
            if tokens:
                counts.update(tokens)
                lines.write(" ".join(tokens) + "\n")

        yield write


def join_texts(texts: list[Path], target: Path) -> None:
    with whole_file(target) as scratch, scratch.open("wb") as joined:
        for path in texts:
            with path.open("rb") as part:
                shutil.copyfileobj(part, joined)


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
    model = fit_word2vec(text, dimensions, epochs, min_count, seed, 1 if deterministic else threads)
    save_vectors(vectors, model.wv.index_to_key, model.wv.vectors)


def fit_word2vec(
    text: Path,
    dimensions: int,
    epochs: int,
    min_count: int,
    seed: int,
    threads: int,
    window: int = 5,
) -> Any:
    from gensim.models import Word2Vec

    # Given a file, gensim's workers read it themselves and never wait for Python.
    return Word2Vec(
        corpus_file=str(text),
        sg=1,
        vector_size=dimensions,
        window=window,
        epochs=epochs,
        min_count=min_count,
        seed=seed,
        workers=threads,
    )
