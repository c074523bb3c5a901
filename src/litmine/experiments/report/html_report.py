"""report.html: one offline file with the verdicts, tables, figures, errors and provenance."""

import base64
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from litmine.experiments.report.overviews import overview
from litmine.experiments.report.rendering import draw_figure, fill_template, make_table
from litmine.experiments.report.sources import Sources
from litmine.experiments.report.verdicts import NOT_TESTABLE, read_claims
from litmine.experiments.setup.outputs import HEADINGS, PAPERS, topics_of
from litmine.experiments.setup.provenance import describe_run, jobs_behind
from litmine.experiments.setup.settings import Settings
from litmine.files.atomic import read_json, write_text
from litmine.files.receipts import current_commit


def write_report(
    claims: Path,
    mistakes: Path,
    topics: list[Path],
    datasets: list[Path],
    models: list[Path],
    report: Path,
    results: Path,
    published: list[Path],
    logs: Path,
    real_results: Path,
    settings: Settings,
) -> None:
    """`topics` are the summaries and captions under `results`, from which all is drawn anew."""
    run = describe_run(jobs_behind([claims, mistakes, *topics, *datasets, *models], logs))
    page = fill_template(
        "report.html",
        papers=PAPERS,
        headings=HEADINGS,
        claims=read_claims(claims),
        studies={
            study: list(_outputs(study, topics_of(settings)[study], results / study, values))
            for study, values in zip(PAPERS, published, strict=True)
        },
        overviews={
            study: overview(
                study,
                {t.stem: read_json(t) for t in topics if t.parent == results / study / "summaries"},
            )
            for study in PAPERS
        },
        untested=NOT_TESTABLE,
        real_results=real_results.exists() and quote(os.path.relpath(real_results, report.parent)),
        mistakes=read_json(mistakes),
        provenance=_provenance(run, settings.seed),
        settings=settings,
        settings_text=yaml.safe_dump(settings.model_dump(mode="json"), sort_keys=False),
    )
    write_text(report, page)


def _outputs(
    study: str, outputs: dict[str, str], folder: Path, published: Path
) -> Iterator[dict[str, Any]]:
    for output, topic in outputs.items():
        summary, setup = (folder / kind / f"{topic}.json" for kind in ("summaries", "setup"))
        sources = Sources.load(summary, setup, published)
        if output.startswith("figure"):
            with tempfile.TemporaryDirectory() as scratch:
                title = draw_figure(study, output, sources, image := Path(scratch) / "figure.png")
                yield {"title": title, "png": base64.b64encode(image.read_bytes()).decode()}
        else:
            yield {"table": make_table(study, output, sources), "caption": sources.caption}


def _provenance(run: dict[str, Any], seed: int) -> dict[str, Any]:
    """A header and rows for each list."""
    facts = {"commit": current_commit() or "not a checkout", "seed": seed, **run["machine"]}
    models = [(k, m["name"], m["revision"] or "a local folder") for k, m in run["models"].items()]
    files = [(name, *file) for name, own in run["datasets"].items() for file in own.items()]
    steps = [(k, s["jobs"], s["seconds"], ", ".join(s["commits"])) for k, s in run["steps"].items()]
    return {
        "Run": ((), facts.items()),
        "Models": (("Role", "Name", "Revision"), models),
        "Data": (("Dataset", "File", "Checksum"), files),
        "Packages": (("Package", "Version"), run["packages"].items()),
        "Time a rule": (("Rule", "Jobs", "Seconds", "Commits"), steps),
    }
