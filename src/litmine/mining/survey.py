"""One shard's counts of words, of runs of two and three words, and of definitions."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

from litmine.abbreviations.dictionary import singular
from litmine.abbreviations.finder import finding
from litmine.corpus.shards import read_shard
from litmine.files.atomic import write_json
from litmine.mining.spellings import TOKEN, fold, spelling_of

MOST_RUNS = 4_000_000
_TOKEN_OR_BREAK = re.compile(rf"{TOKEN.pattern}|[^\w\s]")
# On gensim's stop list, but part of terms such as `immune system` and `side effects`.
CONTENT_WORDS = {"back", "computer", "fire", "side", "system", "thick", "thin"}


@cache
def stop_words() -> frozenset[str]:
    from gensim.parsing.preprocessing import STOPWORDS

    return frozenset(STOPWORDS - CONTENT_WORDS | {"al", "et"})


def is_content(token: str) -> bool:
    return len(token) > 1 and token not in stop_words() and any(map(str.isalpha, token))


def survey_shard(shard: Path, survey: Path) -> None:
    words: Counter[str] = Counter()
    runs: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    definitions: Counter[str] = Counter()
    content: dict[str, bool] = {}
    model, rarest = finding.shipped_model(), 1
    for document in read_shard(shard):
        tokens = list(map(fold, _TOKEN_OR_BREAK.findall(" . ".join(document.passages))))
        distinct = set(tokens)
        content |= {token: is_content(token) for token in distinct if token not in content}
        words.update(tokens)
        documents.update(token for token in distinct if not token.islower())
        kept = [token if content[token] else "" for token in tokens]
        runs.update(f"{a} {b}" for a, b in pairwise(kept) if a and b)
        triples = zip(kept, kept[1:], kept[2:], strict=False)
        runs.update(f"{a} {b} {c}" for a, b, c in triples if a and b and c)
        definitions.update(
            {
                f"{spelling_of(singular(found.short, found.long))}\t{spelling_of(found.long)}"
                for found in finding.find(document.text, model)
            }
        )
        if len(runs) > MOST_RUNS:
            runs, rarest = without_rare(runs, rarest), rarest + 1
    counts = {"words": words, "documents": documents, "definitions": definitions}
    write_json(survey, counts | {"runs": without_rare(runs, 1)}, indent=None)


def without_rare(counts: Counter[str], rarest: int) -> Counter[str]:
    return Counter({key: count for key, count in counts.items() if count > rarest})
