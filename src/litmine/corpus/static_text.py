"""The text and vocabulary that static models train on: no punctuation and no stop words."""

import shutil
from collections import Counter
from pathlib import Path

from litmine.corpus.normalise import TOKEN
from litmine.corpus.shards import shard_passages
from litmine.errors import LitmineError
from litmine.files.atomic import read_json, whole_file, write_json


def write_static_shard(sentences: Path, words: Path, text: Path, counts: Path) -> None:
    """Write a sentence a line, and count the tokens. Stop words listed in `words` are kept."""
    from gensim.parsing.preprocessing import STOPWORDS

    dropped = STOPWORDS - set(read_json(words))
    seen: Counter[str] = Counter()
    with whole_file(text) as scratch, scratch.open("w", encoding="utf-8") as lines:
        for sentence in shard_passages(sentences):
            if tokens := [token for token in TOKEN.findall(sentence) if token not in dropped]:
                seen.update(tokens)
                lines.write(" ".join(tokens) + "\n")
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
    with whole_file(text) as scratch, scratch.open("wb") as joined:
        for path in texts:
            with path.open("rb") as part:
                shutil.copyfileobj(part, joined)
    write_json(vocabulary, {word: -count for count, word in kept}, indent=0)
