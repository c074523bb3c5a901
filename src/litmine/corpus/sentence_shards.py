"""A corpus shard as normalised sentences."""

from pathlib import Path

from litmine.corpus.documents import Document
from litmine.corpus.normalise import normalise
from litmine.corpus.sentences import sentences
from litmine.corpus.shards import read_shard, shard_writer


def normalise_shard(shard: Path, normalised: Path) -> None:
    """Write the same documents with a normalised sentence in each passage."""
    with shard_writer(normalised) as writer:
        for document in read_shard(shard):
            # Sentences are found first, while capitals still mark their starts.
            found = (normalise(s) for passage in document.passages for s in sentences(passage))
            writer.add(Document(document.id, tuple(found)))
