"""Turning a dataset's files into corpus shards."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from litmine.corpus.documents import Document, Reading
from litmine.corpus.readers import read_documents
from litmine.corpus.shards import write_shards
from litmine.errors import LitmineError
from litmine.files.atomic import write_json
from litmine.files.datasets import dataset_paths


def ingest_corpus(
    corpus: str,
    dataset: Path,
    shards: list[Path],
    summary: Path,
    reading: Reading | None = None,
    exclude: str | None = None,
) -> None:
    """Leave out the documents in which the pattern `exclude` matches, in any case."""
    paths = dataset_paths(dataset)
    summary.parent.mkdir(parents=True, exist_ok=True)
    documents = read_documents(paths, reading, scratch=summary.parent)
    totals = Counter(documents=0, words=0, excluded=0)

    def kept() -> Iterator[Document]:
        for document in documents:
            if exclude and re.search(exclude, document.text, re.I):
                totals.update(excluded=1)
            else:
                totals.update(documents=1, words=len(document.text.split()))
                yield document
        if not totals["words"]:
            raise LitmineError(f"The corpus {corpus} holds no text. Check {paths[0]}.")

    write_shards(kept(), shards)
    write_json(summary, {"name": corpus, **totals, "skipped": documents.skipped})
