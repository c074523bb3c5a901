"""`litmine backtest` on dated corpora, with vectors that saw only the early years as baselines."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from litmine.corpus.documents import Document
from litmine.corpus.shards import read_shard, write_shards
from litmine.errors import DamagedRecordError, LitmineError
from litmine.files.atomic import read_json, whole_file, write_json
from litmine.files.datasets import dataset_paths
from litmine.files.decoding import text_lines
from litmine.files.delimited import find_header, table_rows
from litmine.files.unpacking import unpack
from litmine.mining.backtest import Backtest, Ranker
from litmine.mining.build.learning import DIMENSIONS, count_tokens, passes_for
from litmine.mining.build.tagging import tag_shard, training_key
from litmine.mining.index import Index
from litmine.mining.occurrences import Mask
from litmine.mining.selection import Group
from litmine.mining.term_lists import read_term_list
from litmine.mining.terms import Terms
from litmine.vectors.recipe import RECIPE, REFERENCE_TERMS, Matrix, unit
from litmine.vectors.word2vec import fit_word2vec


def write_lists(datasets: list[Path], listed: Path) -> None:
    paths = [path for dataset in datasets for path in dataset_paths(dataset)]
    write_json(listed, [entry for path in paths for entry in read_term_list(path)])


def train_before_cut(
    shards: list[Path], lexicon: Path, terms: Path, vectors: Path, cut: int, seed: int, threads: int
) -> None:
    """Save word2vec's input and output vectors by term."""
    documents = (document for shard in shards for document in read_shard(shard))
    early = (document for document in documents if document.year and document.year <= cut)
    with training_text(early, lexicon, vectors.parent) as (text, tokens):
        if not tokens:
            raise LitmineError(f"No document is from up to {cut}. Choose a later cut.")
        inputs, outputs = term_vectors(
            text, Terms.load(terms), passes_for(tokens), 1, seed, threads
        )
    with whole_file(vectors) as scratch:
        np.savez(scratch, inputs=inputs, outputs=outputs)


@contextmanager
def training_text(
    documents: Iterable[Document], lexicon: Path, beside: Path
) -> Iterator[tuple[Path, int]]:
    """The text that `mine` would give word2vec for these documents, and its count of tokens."""
    beside.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=beside, prefix=".partial-") as folder:
        shard, index, text, counts = (Path(folder) / name for name in "abcd")
        write_shards(documents, [shard])
        tag_shard(shard, lexicon, index, text, counts)
        yield text, count_tokens(text)


def term_vectors(
    text: Path, terms: Terms, passes: int, min_count: int, seed: int, threads: int
) -> tuple[Matrix, Matrix]:
    """Input and output vectors. A term that word2vec did not learn gets zeros."""
    model = fit_word2vec(text, DIMENSIONS, passes, min_count, seed, threads)
    rows = np.array([model.wv.key_to_index.get(training_key(term.number), -1) for term in terms])
    return model.wv.vectors[rows] * (rows >= 0)[:, None], model.syn1neg[rows] * (rows >= 0)[:, None]


def run_backtest(
    terms: Path,
    shards: list[Path],
    vectors: Path,
    queries: list[Path],
    candidates: list[Path],
    links: list[Path],
    results: Path,
    cut: int,
) -> None:
    """`queries`, `candidates` and `links` are each one dataset or none."""
    mined, index = Terms.load(terms), Index(shards)
    if not (years := index.years()).any():
        raise LitmineError("A backtest needs a corpus whose documents have years.")
    lists = [dataset_paths(own[0])[0] if own else None for own in (queries, candidates)]
    test = Backtest(mined, index.occurrences([t.number for t in mined]), years, cut, *lists)
    with np.load(vectors) as stored:
        others = _by_vectors(mined, test.candidates, stored["inputs"], stored["outputs"])
    found = {"Later documents": list(test.results(others))}
    for dataset in links:
        truth = _approved(dataset_paths(dataset)[0], mined, test)
        found[read_json(dataset)["name"]] = list(test.results(others, truth))
    rows = {hits: [result._asdict() for result in own] for hits, own in found.items()}
    write_json(results, {"cut": cut, "candidates": len(test.candidates), "hits": rows})


def join_backtests(results: list[Path], summary: Path) -> None:
    write_json(summary, {path.parent.name: read_json(path) for path in results})


def _by_vectors(
    terms: Terms, candidates: list[Group], inputs: Matrix, outputs: Matrix
) -> dict[str, Ranker]:
    """The cosine that `rank` uses, and mat2vec's score (Tshitoyan et al. 2019)."""
    seen = np.flatnonzero(inputs.any(axis=1))
    cleaned = RECIPE.static_part(inputs, seen[:REFERENCE_TERMS])
    weights = np.array([term.frequency for term in terms], np.float32)

    def mean(matrix: Matrix, rows: list[int]) -> Matrix:
        return unit(weights[rows] @ matrix[rows])

    def ranker(of_query: Matrix, of_candidates: Matrix) -> Ranker:
        matrix = np.array([mean(of_candidates, rows) for _, rows in candidates])
        return lambda rows: (matrix @ mean(of_query, rows)).astype(float)

    return {"cosine": ranker(cleaned, cleaned), "mat2vec": ranker(inputs, outputs)}


def _approved(path: Path, terms: Terms, test: Backtest) -> Callable[[str], Mask]:
    """Which candidates repoDB lists as approved for a query."""
    drugs, rows = approved_drugs(path, terms), dict(test.queries)
    names = [name.casefold() for name, _ in test.candidates]
    return lambda query: np.isin(
        names, [drug for row in rows[query] for drug in drugs.get(row, ())]
    )


def approved_drugs(path: Path, terms: Terms) -> dict[int, set[str]]:
    """By the row of each indication that is a term."""
    drugs: dict[int, set[str]] = defaultdict(set)
    for entry in unpack(path):
        lines = list(text_lines(entry))
        header = find_header(lines, lambda own: {"drugname", "indname", "status"} <= set(own))
        if header is None:
            raise LitmineError(f"{path} lacks the columns drug_name, ind_name and status.")
        for row in table_rows(lines, header, entry.name):
            if isinstance(row, DamagedRecordError):
                raise row
            fields = dict(zip(header.names, row[1], strict=True))
            if (
                fields["status"] == "Approved"
                and (own := terms.row_of(fields["indname"])) is not None
            ):
                drugs[own].add(fields["drugname"].casefold())
    return drugs
