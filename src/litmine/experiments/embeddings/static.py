"""Static vectors: their training text, without punctuation or stop words, and their scores."""

from collections import Counter
from pathlib import Path

from litmine.corpus.normalise import TOKEN
from litmine.corpus.shards import shard_passages
from litmine.errors import LitmineError
from litmine.experiments.embeddings.scoring import covered_words, write_score
from litmine.files.atomic import read_json, write_json
from litmine.files.datasets import dataset_paths
from litmine.vectors.storage import load_vectors
from litmine.vectors.word2vec import join_texts, text_writer


def write_static_shard(sentences: Path, words: Path, text: Path, counts: Path) -> None:
    """Write a sentence a line, and count the tokens. Stop words listed in `words` are kept."""
    from gensim.parsing.preprocessing import STOPWORDS

    dropped = STOPWORDS - set(read_json(words))
    seen: Counter[str] = Counter()
    with text_writer(text, seen) as write:
        for sentence in shard_passages(sentences):
            write([token for token in TOKEN.findall(sentence) if token not in dropped])
    write_json(counts, seen, indent=None)


def join_static_text(
    texts: list[Path], counts: list[Path], min_count: int, text: Path, vocabulary: Path
) -> None:
    """Join the shards' text, and list the words of at least `min_count`, commonest first."""
    total: Counter[str] = Counter()
    for path in counts:
        total.update(read_json(path))
    kept = sorted((-count, word) for word, count in total.items() if count >= min_count)
    if not kept:
        raise LitmineError(
            f"No word occurs {min_count} times. Add text, or lower `embeddings.min_count`."
        )
    join_texts(texts, text)
    write_json(vocabulary, {word: -count for count, word in kept}, indent=0)


def score_static(vectors: Path, coverage: Path, score: Path, static: str, benchmark: str) -> None:
    words = covered_words(coverage)
    # Published vectors such as BioWordVec have lowercase keys only.
    wanted = {*words, *(word.lower() for word in words)}
    table = dict(zip(*load_vectors(vectors, wanted.__contains__), strict=True))
    keys = {word: word if word in table else word.lower() for word in words}
    found = {word: table[key] for word, key in keys.items() if key in table}
    write_score(found, coverage, benchmark, {"model": static}, score)


def score_published(dataset: Path, coverage: Path, score: Path, benchmark: str) -> None:
    score_static(dataset_paths(dataset)[0], coverage, score, "biowordvec", benchmark)
