"""Applying the recipe, and putting the results where a user finds them."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from litmine.files.atomic import whole_file, whole_folder, write_json
from litmine.mining.folder import SHARD, SOURCE, TERMS
from litmine.mining.recipe import RECIPE, REFERENCE_TERMS
from litmine.mining.tagging import training_key
from litmine.mining.terms import Terms
from litmine.vectors.files import load_vectors, save_vectors


def write_term_vectors(
    terms: Path, vectors: Path, static: Path | None = None, means: Path | None = None
) -> None:
    chosen, parts = Terms.load(terms), []
    reference = np.arange(min(REFERENCE_TERMS, len(chosen)))
    if means:
        with np.load(means) as stored:
            parts.append(RECIPE.bert_part(stored["means"], int(stored["layers"]), reference))
    if static:
        keys = [training_key(term.number) for term in chosen]
        table = dict(zip(*load_vectors(static, set(keys).__contains__), strict=True))
        parts.append(RECIPE.static_part(np.array([table[key] for key in keys]), reference))
    matrix = RECIPE.fuse(*parts) if len(parts) > 1 else parts[0]
    save_vectors(vectors, [term.name for term in chosen], matrix)


def publish(
    terms: Path,
    made: Path,
    shards: list[Path],
    index: Path,
    vectors: Path,
    source: dict[str, Any],
) -> None:
    """Copy all that ranking needs out of the work folder, in one job, so that the parts match."""
    with whole_folder(index) as folder, whole_file(vectors) as scratch:
        shutil.copyfile(made, scratch)
        shutil.copyfile(terms, folder / TERMS)
        for number, shard in enumerate(shards):
            shutil.copyfile(shard, folder / SHARD.format(number))
        write_json(folder / SOURCE, source | {"shards": len(shards)})
