"""The results page: every table and figure, made again from a kept record."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from litmine.abbreviations.comparison import summarise_comparison
from litmine.abbreviations.reranking import summarise_rerankers
from litmine.abbreviations.systems import summarise_systems
from litmine.errors import LitmineError
from litmine.files.atomic import read_json, whole_folder, write_text
from litmine.files.provenance import file_checksums
from litmine.report.cells import Sources
from litmine.report.figures import draw_figure
from litmine.report.table_formats import as_markdown
from litmine.report.tables import make_table
from litmine.study.outputs import parts_of
from litmine.study.settings import Settings
from litmine.vectors.cosines import summarise_cosines

HEADINGS = {"embeddings": "Word vectors", "abbreviations": "Abbreviations"}


def write_page(
    provenance: Path, datasets: list[Path], published: Path, page: Path, figures: Path
) -> None:
    """Ratings and gold pairs are not in the record, so they are read from `datasets`."""
    run, record = read_json(provenance), provenance.parent
    settings = Settings.model_validate(run["settings"])
    sections = [_introduction(settings, run)]
    with tempfile.TemporaryDirectory() as scratch, whole_folder(figures) as drawn:
        summaries = _summarise(record, settings, _checked(datasets, run), Path(scratch))
        for study, outputs in parts_of(settings).items():
            sections.append(f"## {HEADINGS[study]}\n")
            for output, part in outputs.items():
                setup = record / study / "setup" / f"{part}.json"
                sources = Sources.load(summaries[part], setup, published / f"{study}.tsv")
                if output.startswith("figure"):
                    name = f"{study}-{output}.png"
                    title = draw_figure(study, output, sources, drawn / name)
                    link = (figures / name).relative_to(page.parent).as_posix()
                    sections.append(f"![{title}]({link})\n")
                else:
                    sections.append(
                        as_markdown(make_table(study, output, sources), sources.caption)
                    )
    write_text(page, "\n".join(sections))


def _checked(datasets: list[Path], run: dict[str, Any]) -> dict[str, Path]:
    by_name = {path.stem: path for path in datasets}
    settings = run["settings"]
    for name in (*settings["embeddings"]["benchmarks"], *settings["abbreviations"]["gold_sets"]):
        if name not in by_name or file_checksums(by_name[name]) != run["datasets"][name]:
            raise LitmineError(
                f"The record was made with a copy of {name} that this run does not have. Use the "
                f"preset {settings['preset']} and the files listed in its provenance.json."
            )
    return by_name


def _summarise(
    record: Path, settings: Settings, datasets: dict[str, Path], scratch: Path
) -> dict[str, Path]:
    summaries = {
        part: scratch / f"{part}.json"
        for outputs in parts_of(settings).values()
        for part in outputs.values()
    }
    benchmarks = [datasets[name] for name in settings.embeddings.benchmarks]
    for part in ("main", "pilot"):
        summarise_cosines(
            record / f"embeddings/cosines/{part}.parquet", benchmarks, summaries[part]
        )
    names = settings.abbreviations.gold_sets
    gold = [datasets[name] for name in names]
    questions = [record / f"abbreviations/questions/{name}.parquet" for name in names]
    candidates = [record / f"abbreviations/candidates/{name}.parquet" for name in names]
    summarise_systems(gold, questions, candidates, summaries["systems"])
    summarise_rerankers(gold, questions, candidates, summaries["rerankers"])
    if "finder" in summaries:
        found = [record / f"abbreviations/finder/predictions/{name}.parquet" for name in names]
        summarise_comparison(gold, questions, candidates, found, summaries["finder"], settings.seed)
    contexts = record / "embeddings/summaries/contexts.json"
    return summaries | {"split": summaries["main"], "contexts": contexts}


def _introduction(settings: Settings, run: dict[str, Any]) -> str:
    rows = "\n".join(f"| {' | '.join(row)} |" for row in _substitutions(settings))
    minutes = sum(step["seconds"] for step in run["steps"].values()) / 60
    return f"""\
# Results of the `{settings.preset}` preset

`make page` writes this page from the [record](results/record) of one run: each pair's cosine, each
question's candidate offsets, and their [provenance](results/record/provenance.json). Its jobs took
{minutes:.0f} minutes in all on {run["machine"]["cores"]} cores. [method.md](method.md) says how
each value is computed.

## What was substituted

A value made with another model, corpus or sample size neither confirms nor refutes the paper's.

| | The papers | This run |
|:--|:--|:--|
{rows}
"""


def _substitutions(settings: Settings) -> Iterator[tuple[str, str, str]]:
    theirs, ours = _choices(Settings()), _choices(settings)
    yield from ((name, theirs[name], ours[name]) for name in ours if ours[name] != theirs[name])
    yield "Text for word vectors", "CORD-19, over 500,000 articles", "as each caption states"
    yield "Text for freq", "All of PubMed", "as each caption states"


def _choices(settings: Settings) -> dict[str, str]:
    embeddings, abbreviations = settings.embeddings, settings.abbreviations
    return {
        "Encoder": f"`{embeddings.model}`",
        "Contexts a word": ", ".join(map(str, embeddings.sizes)),
        "Contexts a word in the pre-training study": ", ".join(map(str, embeddings.pilot_sizes)),
        "Further pre-training steps": f"{embeddings.pretraining.steps:,}",
        "BioWordVec": "scored" if embeddings.biowordvec == "download" else "not downloaded",
        "Question model": f"`{abbreviations.model}`",
        "A question's context": f"the {abbreviations.context}",
    }
