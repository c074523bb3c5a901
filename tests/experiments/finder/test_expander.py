import json

import tiny
from litmine.corpus.documents import Document
from litmine.corpus.shards import write_shards
from litmine.experiments.finder import expander
from litmine.experiments.report.rendering import make_table
from litmine.experiments.report.sources import Sources
from litmine.files.atomic import read_json

TOPICS = {"multiple sclerosis": "brain lesions relapse", "mass spectrometry": "peptide ions fly"}


def test_a_distant_case_keeps_no_trace_of_its_answer(tmp_path):
    text = "Heart rate (HR) and blood pressure (BP) fell. Then HR rose, as heart rate does."
    write_shards([Document("a", (text,))], [tmp_path / "shard"])
    [read] = expander.read_corpus([tmp_path / "shard"])
    [case] = expander.distant_cases([read._replace(text=text)])
    assert case == ("HR", "Heart rate", " () and blood pressure (BP) fell. Then HR rose, as  does.")


def test_context_settles_what_counts_cannot(tmp_path):
    texts = [f"In {long} (MS) {words}, and so MS." for long, words in TOPICS.items()] * 500
    write_shards((Document(str(n), (t,)) for n, t in enumerate(texts)), [tmp_path / "shard"])
    rows = [
        {"short_term": "MS", "long_term": long, "tokens": ["In", "MS", *words.split()]}
        for long, words in TOPICS.items()
    ]
    (tmp_path / "labelled").write_text("\n".join(map(json.dumps, rows)))
    tagged = {
        "tokens": ["An", "R", "-", "CNN", "kW"],
        "labels": ["O", "B-short", "I-short", "I-short", "B-short"],
    }
    (tmp_path / "tagged").write_text(json.dumps([tagged | {"id": name} for name in "ae"]))
    labelled, sentences = (tiny.dataset(tmp_path / name) for name in ("labelled", "tagged"))
    outputs = tmp_path / "model.npz", tmp_path / "summary"
    expander.train_and_test([tmp_path / "shard"], labelled, labelled, sentences, *outputs, seed=0)
    sources = Sources(read_json(tmp_path / "summary"), "", {}, {}, {})
    values = {
        (cell.row, cell.column): cell.value
        for name in ("expansion", "mentions")
        for cell in make_table("expansion", name, sources).cells
    }
    assert values["Distant: Counts alone", "Coverage"] == 0
    assert values["Distant: Context, score of 0.5", "Coverage"] == 1
    assert values["Distant: Context, score of 0.5", "Precision"] == 1
    assert (values["Held-out half", "Precision"], values["Held-out half", "Recall"]) == (1, 0.5)
