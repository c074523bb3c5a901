"""The results page: the verdicts and every table and figure, made again from a kept record."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from litmine.abbreviations import findings as abbreviation_findings
from litmine.abbreviations.comparison import summarise_comparison
from litmine.abbreviations.reranking import summarise_rerankers
from litmine.abbreviations.systems import summarise_systems
from litmine.errors import LitmineError
from litmine.files.atomic import read_json, whole_folder, write_text
from litmine.files.provenance import file_checksums
from litmine.report.cells import Sources
from litmine.report.claims import Claim, claim_figures, judge_claims
from litmine.report.figures import draw_figure
from litmine.report.table_formats import as_markdown, escape_markdown
from litmine.report.tables import make_table
from litmine.study.outputs import HEADINGS, PAPERS, parts_of
from litmine.study.settings import Settings
from litmine.vectors import findings as embedding_findings
from litmine.vectors.correlations import summarise_cosines


def write_page(
    provenance: Path, datasets: list[Path], resources: Path, page: Path, figures: Path
) -> None:
    """Ratings and gold pairs are not in the record, so they are read from `datasets`."""
    run, record = read_json(provenance), provenance.parent
    settings = Settings.model_validate(run["settings"])
    with tempfile.TemporaryDirectory() as scratch, whole_folder(figures) as drawn:
        summaries = _summarise(record, settings, _checked(datasets, run), Path(scratch))
        findings = {study: read_json(summaries[study]) for study in PAPERS}
        claims = judge_claims(resources / "claims.tsv", findings, settings)
        sections = [_introduction(settings, run), _verdicts(claims)]
        for study, outputs in parts_of(settings).items():
            kept = {output: part for output, part in outputs.items() if part in summaries}
            sections += [f"## {HEADINGS[study]}\n"] if kept else []
            for output, part in kept.items():
                setup = record / study / "setup" / f"{part}.json"
                sources = Sources.load(summaries[part], setup, resources / f"published/{study}.tsv")
                if output.startswith("figure"):
                    name = f"{study}-{output}.png"
                    title = draw_figure(study, output, sources, drawn / name)
                    link = (figures / name).relative_to(page.parent).as_posix()
                    sections.append(f"![{title}]({link})\n")
                else:
                    table = make_table(study, output, sources)
                    sections.append(as_markdown(table, sources.caption))
    write_text(page, "\n".join(sections))


def _verdicts(claims: Iterator[Claim]) -> str:
    lines = ["## Verdicts", "", "| Claim | Verdict | Ours (95% interval) | Paper | Statistic |"]
    lines.append("|:--|:--|:--|:--|:--|")
    for claim in claims:
        ours = claim_figures(claim.ours, claim.low, claim.high)
        cells = (claim.claim, claim.verdict, ours, claim.published, claim.note)
        lines.append(f"| {' | '.join(map(escape_markdown, cells))} |")
    return "\n".join(lines) + "\n"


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
    """The file of each part that the record holds, and of each paper's findings."""
    kept = {path.stem: path for path in record.glob("*/summaries/*.json")}
    parts = [path.stem for path in record.glob("*/setup/*.json")]
    made = {name: scratch / f"{name}.json" for name in (*parts, *PAPERS)}
    benchmarks = [datasets[name] for name in settings.embeddings.benchmarks]
    spreads = sorted(record.glob("embeddings/vectors/*/*/*/spread.json"))
    cosines = {p: record / f"embeddings/cosines/{p}.parquet" for p in ("main", "split", "pilot")}
    for part, path in cosines.items():
        summarise_cosines(path, benchmarks, spreads, made[part], part)
    embedding_findings.write_findings([*cosines.values()], benchmarks, spreads, made["embeddings"])
    names = settings.abbreviations.gold_sets
    gold = [datasets[name] for name in names]
    questions = [record / f"abbreviations/questions/{name}.parquet" for name in names]
    candidates = [record / f"abbreviations/candidates/{name}.parquet" for name in names]
    summarise_systems(gold, questions, candidates, made["systems"])
    summarise_rerankers(gold, questions, candidates, made["rerankers"])
    abbreviation_findings.write_findings(gold, questions, candidates, made["abbreviations"])
    if "finder" in made:
        found = [record / f"abbreviations/finder/predictions/{name}.parquet" for name in names]
        summarise_comparison(gold, questions, candidates, found, made["finder"])
    return made | kept


def _introduction(settings: Settings, run: dict[str, Any]) -> str:
    rows = "\n".join(f"| {' | '.join(row)} |" for row in _substitutions(settings))
    minutes = sum(step["seconds"] for step in run["steps"].values()) / 60
    return f"""\
# Results of the `{settings.preset}` preset

`make page` writes this page from a [record](results/record): the mining tables' values, and from
one run of both studies each pair's cosine, each question's candidate offsets, and their
[provenance](results/record/provenance.json). That run's jobs took {minutes:.0f} minutes, added
up, on a shared machine of {run["machine"]["cores"]} cores.
[method.md](method.md) says how each value and verdict is reached.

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
