"""What a table or figure was computed from, in words for its caption."""

from pathlib import Path

from litmine.files.atomic import read_json, write_json


def write_setup(
    model: Path,
    corpora: list[Path],
    setup: Path,
    preset: str,
    papers_model: str,
    details: list[str],
    not_run: dict[str, str],
) -> None:
    """`not_run` gives the reason for each model that this run leaves out."""
    name = read_json(model)["name"]
    stand_in = "" if name == papers_model else f", standing in for {papers_model}"
    sentences = [f"Preset: {preset}.", f"Model: {name}{stand_in}."]
    if corpora:
        sizes = [
            "{name} ({documents:,} documents, {words:,} words)".format(**read_json(summary))
            for summary in corpora
        ]
        sentences.append(f"Corpus: {' and '.join(sizes)}.")
    write_json(setup, {"caption": " ".join([*sentences, *details]), "not_run": not_run})
