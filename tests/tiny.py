"""Small inputs of every kind, made from a seed."""

import io
import json
import os
import random
import shutil
import string
import tarfile
import zipfile
from pathlib import Path

from litmine.files.datasets import record_dataset

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
ONE_PIECE = ["cell", "gene", "virus", "blood", "grow", "bind", "treat", "show", "the", "of"]
MANY_PIECES = ["kinase", "plasma", "IL-6", "infect", "mutate", "tumour"]
WORDS = ONE_PIECE + MANY_PIECES


def vocabulary():
    characters = string.ascii_letters + string.digits + string.punctuation
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*special, *characters, *(f"##{c}" for c in characters), *ONE_PIECE]
    return {piece: number for number, piece in enumerate(pieces)}


def save_bert(folder, architecture, lowercase=False):
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary()),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.3,
    )
    getattr(transformers, architecture)(config).save_pretrained(folder)
    tokenizer = transformers.BertTokenizer(vocab=vocabulary(), do_lower_case=lowercase)
    tokenizer.save_pretrained(folder)
    return folder


def save_bioberts(folder):
    """Look-alikes of both BioBERT checkpoints, file for file, under their names on the hub."""
    import torch
    from safetensors.torch import load_file

    full = save_bert(folder / "dmis-lab/biobert-base-cased-v1.1", "BertForPreTraining")
    weights, config = (
        load_file(full / "model.safetensors"),
        json.loads((full / "config.json").read_text()),
    )
    bare = {key[5:]: value for key, value in weights.items() if key.startswith("bert.")}
    sizes = {
        key: value for key, value in config.items() if key.endswith(("_size", "_heads", "_layers"))
    }
    shutil.rmtree(full)
    for name, tensors, stated in (
        ("biobert-base-cased-v1.1", weights, sizes),
        ("biobert-v1.1", bare, sizes | {"model_type": "bert", "architectures": ["BertModel"]}),
    ):
        (own := folder / "dmis-lab" / name).mkdir()
        torch.save(tensors, own / "pytorch_model.bin")
        (own / "config.json").write_text(json.dumps(stated))
        (own / "vocab.txt").write_text("\n".join(vocabulary()) + "\n")
    (own / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    return folder / "dmis-lab"


def save_other_encoder(folder, kind):
    """An encoder that cannot be pre-trained as BERT is, with BERT's tokenizer."""
    import transformers

    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(vocabulary()), **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary(), do_lower_case=False).save_pretrained(folder)
    return folder


def program(folder, name, prints):
    """A stand-in for a program, and the PATH on which it is found."""
    (folder / name).write_text(f"#!/bin/sh\ncat << END\n{prints}\nEND\n")
    (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def sentence(chooser):
    clauses = [" ".join(chooser.choices(WORDS, k=chooser.randint(2, 6))) for _ in range(2)]
    text = ", ".join(clauses[: chooser.randint(1, 2)])
    return f"{text[0].upper()}{text[1:]} {chooser.randint(1, 99)}."


def paragraphs(count, seed=0):
    chooser = random.Random(seed)
    return [" ".join(sentence(chooser) for _ in range(5)) for _ in range(count)]


def benchmark(seed):
    chooser = random.Random(seed)
    pairs = [chooser.sample(ONE_PIECE if row < 8 else WORDS, 2) for row in range(24)]
    rows = [f"{a}\t{b}\t{chooser.uniform(0, 10):.2f}\n" for a, b in [*pairs, ("cell", "absent")]]
    return "".join(rows)


def tar(files, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(sheets):
    from openpyxl import Workbook

    book, packed = Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(packed)
    return packed.getvalue()


def parse(name, body, title="", abstract=()):
    return json.dumps(
        {
            "paper_id": name,
            "metadata": {"title": title},
            "abstract": [{"text": text} for text in abstract],
            "body_text": [{"text": text} for text in body],
        }
    )


def citation(pmid, title, abstract=""):
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article>'
        f"<ArticleTitle>{title}</ArticleTitle><Abstract>{abstract}</Abstract></Article>"
        "</MedlineCitation></PubmedArticle>"
    )


def pubmed(*records):
    return f"<?xml version='1.0'?>\n<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"


def dataset(path):
    record = path.with_name(f"{path.stem}.record.json")
    record_dataset(path.stem, [path], record, None, None)
    return record
