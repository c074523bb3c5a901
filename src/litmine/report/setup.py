"""What a table or figure was computed from, in words for its caption."""

from pathlib import Path
from typing import Any

from litmine.files.atomic import read_json, write_json


def write_setup(
    model: Path,
    corpora: list[Path],
    obstacle: list[Path],
    setup: Path,
    preset: str,
    papers_model: str,
    details: list[str],
    not_run: dict[str, str],
    pretraining: str = "",
) -> None:
    """`not_run` gives the reason for each model that this run leaves out.

    The sentence on `pretraining` is left out if the check of the model found an `obstacle` to it.
    """
    name, summaries = read_json(model)["name"], list(map(read_json, corpora))
    stand_in = "" if name == papers_model else f", standing in for {papers_model}"
    sentences = [f"Preset: {preset}.", f"Model: {name}{stand_in}."]
    if summaries:
        sentences.append(f"Corpus: {' and '.join(map(_size, summaries))}.")
    if obstacle and (reason := read_json(obstacle[0])):
        not_run = not_run | {"pretrained": reason}
    elif pretraining:
        details = [*details, pretraining]
    documents = {summary["name"]: summary["documents"] for summary in summaries}
    caption = " ".join([*sentences, *details])
    write_json(setup, {"caption": caption, "not_run": not_run, "documents": documents})


def _size(corpus: dict[str, Any]) -> str:
    skipped = f"; damaged records skipped: {corpus['skipped']:,}" if corpus["skipped"] else ""
    return "{name} ({documents:,} documents, {words:,} words{})".format(skipped, **corpus)
