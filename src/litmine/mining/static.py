"""word2vec on the tagged text, with the embedding study's settings."""

import shutil
import tempfile
from pathlib import Path

from litmine.mining.estimates import announce
from litmine.vectors.word2vec import train_word2vec

DIMENSIONS = 300
EPOCHS = 5
# A rough rate for one core, used only to warn of long work.
BYTES_A_SECOND = 100_000


def train_static(
    texts: list[Path], vectors: Path, seed: int, deterministic: bool, threads: int
) -> None:
    size = sum(path.stat().st_size for path in texts)
    announce("Training word2vec", size / BYTES_A_SECOND / (1 if deterministic else threads))
    with tempfile.NamedTemporaryFile(dir=vectors.parent, prefix=".partial-") as joined:
        for path in texts:
            with path.open("rb") as part:
                shutil.copyfileobj(part, joined)
        joined.flush()
        # The text holds nothing but terms, so it needs no minimum count.
        train_word2vec(
            Path(joined.name), vectors, DIMENSIONS, EPOCHS, 1, seed, deterministic, threads
        )
