"""report.html: one offline file with the verdicts, tables, figures, errors and provenance."""

import base64
import csv
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any

import yaml

from litmine.files.atomic import read_json, write_text
from litmine.files.provenance import current_commit, describe_run, jobs_behind
from litmine.report import ASSETS
from litmine.report.cells import Sources
from litmine.report.claims import claim_figures
from litmine.report.figures import draw_figure
from litmine.report.table_formats import as_html
from litmine.report.tables import make_table
from litmine.study.outputs import HEADINGS, PAPERS, topics_of
from litmine.study.settings import Settings

FILTERS = ("system", "set", "kind")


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
    settings: Settings,
) -> None:
    """`topics` are the summaries and captions under `results`, from which all is drawn anew."""
    sections = {
        "Verdicts": _verdicts(claims),
        **{
            HEADINGS[study]: _study(study, topics_of(settings)[study], results, values)
            for study, values in zip(PAPERS, published, strict=True)
        },
        "Errors": _browser(read_json(mistakes)),
        "Provenance": _provenance(
            describe_run(jobs_behind([claims, mistakes, *topics, *datasets, *models], logs)),
            settings,
        ),
    }
    links = "".join(f'<a href="#s{at}">{title}</a>' for at, title in enumerate(sections))
    body = "\n".join(
        f'<section id="s{at}"><h2>{title}</h2>\n' + "\n".join(blocks) + "</section>"
        for at, (title, blocks) in enumerate(sections.items())
    )
    style, script = ((ASSETS / f"report.{end}").read_text("utf-8") for end in ("css", "js"))
    write_text(
        report,
        f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>litmine: the {settings.preset} preset</title><style>{style}</style></head>
<body><h1>Does BERT beat the baselines?</h1>
<p>Two papers' claims, tested with litmine's <b>{settings.preset}</b> preset.</p>
<nav>{links}</nav>
{body}
<script>{script}</script></body></html>
""",
    )


def _verdicts(claims: Path) -> Iterator[str]:
    with claims.open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    counts = Counter(row["verdict"] for row in rows)
    yield f"<p>Of {len(rows)} claims: {'; '.join(f'{v} ({n})' for v, n in counts.items())}.</p>"
    for study, title in PAPERS.items():
        yield f"<h3>{HEADINGS[study]}: <cite>{title}</cite></h3>"
        yield '<table class="claims"><thead>'
        yield "<tr><th>Claim<th>Verdict<th>Ours (95% interval)<th>Paper<tbody>"
        for row in (row for row in rows if row["paper"] == study):
            look = row["verdict"].split()[0].rstrip(":")
            ours = claim_figures(
                *(float(row[k]) if row[k] else None for k in ("ours", "low", "high"))
            )
            yield (
                f"<tr><th>{escape(row['claim'])}<small>{escape(row['note'])}</small>"
                f'<td><span class="verdict {look}">{row["verdict"]}</span>'
                f'<td data-label="Ours">{ours}<td data-label="Paper">{escape(row["published"])}'
            )
        yield "</table>"


def _study(study: str, outputs: dict[str, str], results: Path, published: Path) -> Iterator[str]:
    folder = results / study
    for output, topic in outputs.items():
        summary, setup = (folder / kind / f"{topic}.json" for kind in ("summaries", "setup"))
        sources = Sources.load(summary, setup, published)
        if output.startswith("figure"):
            with tempfile.TemporaryDirectory() as scratch:
                image = Path(scratch) / "figure.png"
                name = escape(draw_figure(study, output, sources, image))
                data = base64.b64encode(image.read_bytes()).decode()
            yield f'<div class="scroll"><img alt="{name}" src="data:image/png;base64,{data}"></div>'
        else:
            yield as_html(make_table(study, output, sources), sources.caption)


def _browser(mistakes: list[dict[str, str]]) -> Iterator[str]:
    yield '<p>Each wrong long form, <mark>marked</mark> in its sentence.</p><form id="filters">'
    for key in FILTERS:
        options = "".join(f"<option>{escape(v)}" for v in dict.fromkeys(m[key] for m in mistakes))
        yield f'<label>{key.title()} <select name="{key}">'
        yield f'<option value="">all{options}</select></label>'
    yield '<label>Search <input name="search" type="search"></label></form>'
    yield '<p id="count" class="note" aria-live="polite"></p><ul id="mistakes">'
    for mistake in mistakes:
        safe = {key: escape(text) for key, text in mistake.items()}
        yield (
            '<li data-system="{system}" data-set="{set}" data-kind="{kind}">'
            "{before}<mark>{answer}</mark>{after}<small><b>{short}</b>{gold_text}. "
            "{system} on {set}, document {document}: {kind}.</small>"
        ).format(gold_text=f" is <b>{safe['gold']}</b>" if safe["gold"] else "", **safe)
    yield '</ul><button id="more" hidden>Show more</button>'


def _provenance(run: dict[str, Any], settings: Settings) -> Iterator[str]:
    facts = {
        "commit": current_commit() or "not a checkout",
        "seed": settings.seed,
        **run["machine"],
    }
    yield _listing("Run", ("", ""), facts.items())
    models = (
        (role, m["name"], m["revision"] or "a local folder") for role, m in run["models"].items()
    )
    yield _listing("Models", ("Role", "Name", "Revision"), models)
    files = ((name, *file) for name, own in run["datasets"].items() for file in own.items())
    yield _listing("Data", ("Dataset", "File", "Checksum"), files)
    yield _listing("Packages", ("Package", "Version"), run["packages"].items())
    steps = ((k, s["jobs"], s["seconds"], ", ".join(s["commits"])) for k, s in run["steps"].items())
    yield _listing("Time a rule", ("Rule", "Jobs", "Seconds", "Commits"), steps)
    config = escape(yaml.safe_dump(settings.model_dump(mode="json"), sort_keys=False))
    yield f"<details><summary>Settings</summary><pre>{config}</pre></details>"


def _listing(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    head = "".join(f"<th>{name}" for name in header if name)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape('' if v is None else str(v))}" for v in row) for row in rows
    )
    return (
        f"<details{' open' if title == 'Run' else ''}><summary>{title}</summary>"
        f'<div class="scroll"><table class="numbers"><thead><tr>{head}'
        f"<tbody>{body}</table></div></details>"
    )
