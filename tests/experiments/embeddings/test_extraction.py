import numpy as np
import pytest
import torch
import transformers

import tiny
from litmine.corpus.contexts import context_hash
from litmine.corpus.normalise import TOKEN, normalise
from litmine.corpus.sentences import sentences
from litmine.encoders import batching
from litmine.experiments.embeddings.extraction import extract_shard
from litmine.experiments.embeddings.means import write_means
from litmine.experiments.embeddings.sampling import SAMPLE
from litmine.files.atomic import read_json, write_json
from litmine.files.parquet import write_rows

TEXTS = [normalise(s) for paragraph in tiny.paragraphs(8) for s in sentences(paragraph)]
CONTEXTS = {w: [t for t in TEXTS if TOKEN.findall(t).count(w) == 1][:6] for w in tiny.WORDS}
CONTEXTS["cell"] = ["\u200b the \x07 cells of a cell"]


@pytest.fixture(scope="module")
def plain(encoder_folder):
    network = transformers.AutoModel.from_pretrained(encoder_folder).eval()
    return network, transformers.AutoTokenizer.from_pretrained(encoder_folder)


def plain_vector(network, tokenizer, text, word):
    """One sentence at a time, finding the word by counting pieces and not by offsets."""
    start = next(token.start() for token in TOKEN.finditer(text) if token[0] == word)
    first = 1 + len(tokenizer.tokenize(text[:start]))
    with torch.no_grad():
        states = network(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
    pieces = torch.cat(states.hidden_states)[:, first : first + len(tokenizer.tokenize(word))]
    return pieces.mean(dim=1).numpy()


def sample_row(word, rank, key, text):
    start, end = next(token.span() for token in TOKEN.finditer(text) if token[0] == word)
    return {"word": word, "rank": rank, "hash": key, "text": text, "start": start, "end": end}


@pytest.mark.parametrize("shards", [1, 3])
def test_extraction_equals_one_sentence_at_a_time(tmp_path, encoder, plain, shards, monkeypatch):
    monkeypatch.setattr(batching, "CPU_BATCH_PIECES", 150)
    monkeypatch.setattr("litmine.encoders.encoder.CHUNK_CONTEXTS", 12)
    sample, coverage, sizes = tmp_path / "sample", tmp_path / "coverage", [1, 3, 5]
    rows = [
        sample_row(word, rank, context_hash(text, 0), text)
        for word, texts in CONTEXTS.items()
        for rank, text in enumerate(texts)
    ]
    write_rows(sample, rows, SAMPLE)
    write_json(coverage, {"b": {"pairs": [{"first": w, "second": w} for w in tiny.WORDS]}})
    sums = [tmp_path / f"{shard}.npz" for shard in range(shards)]
    for shard, path in enumerate(sums):
        extract_shard(sample, coverage, encoder, path, sizes, 2, shard, shards, "float32", 0, 1)
    write_means(sums, coverage, tmp_path / "means.npy", tmp_path / "layout", sizes)

    means, words = np.load(tmp_path / "means.npy"), read_json(tmp_path / "layout")["words"]
    assert means.shape == (3, 3, len(tiny.WORDS), 16)
    for number, word in enumerate(words):
        vectors = [plain_vector(*plain, text, word) for text in CONTEXTS[word]]
        for band, n in enumerate(sizes):
            np.testing.assert_allclose(means[band, :, number], np.mean(vectors[:n], 0), atol=1e-5)
