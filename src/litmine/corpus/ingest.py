"""Turning a dataset's files into corpus shards."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from litmine.corpus.documents import Document
from litmine.corpus.readers import read_documents
from litmine.corpus.shards import write_shards
from litmine.errors import LitmineError
from litmine.files.atomic import write_json
from litmine.files.datasets import dataset_paths


def ingest_corpus(corpus: str, dataset: Path, shards: list[Path], summary: Path) -> None:
    paths = dataset_paths(dataset)
    totals = Counter(documents=0, words=0)

    def counted() -> Iterator[Document]:
        for document in read_documents(paths):
            totals.update(documents=1, words=len(document.text.split()))
            yield document
        if not totals["words"]:
            raise LitmineError(f"The corpus {corpus} holds no text. Check {paths[0]}.")

    write_shards(counted(), shards)
    write_json(summary, {"name": corpus, **totals})
