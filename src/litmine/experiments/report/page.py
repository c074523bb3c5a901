"""The results page: the verdicts, tables and figures that a record's parts support."""

import tempfile
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path

from litmine.errors import LitmineError
from litmine.experiments.abbreviations import claims as abbreviation_findings
from litmine.experiments.abbreviations.answers import summarise_systems
from litmine.experiments.abbreviations.reranking import summarise_rerankers
from litmine.experiments.embeddings import claims as embedding_findings
from litmine.experiments.embeddings.correlations import summarise_cosines
from litmine.experiments.finder.evaluation import summarise_comparison
from litmine.experiments.report.embedding_tables import STATIC_LABELS
from litmine.experiments.report.overviews import overview
from litmine.experiments.report.record import Part, open_record
from litmine.experiments.report.rendering import draw_figure, fill_template, make_table
from litmine.experiments.report.sources import Sources
from litmine.experiments.report.verdicts import Claim, judge_claims
from litmine.experiments.setup.outputs import HEADINGS, PAPERS, TOPICS_OF_PASS, topics_of
from litmine.experiments.setup.provenance import file_checksums
from litmine.experiments.setup.settings import Settings
from litmine.files.atomic import read_json, whole_folder, write_text
from litmine.views.tables import as_markdown, escape_markdown

SYSTEMS = (*TOPICS_OF_PASS, *STATIC_LABELS)


def write_page(
    record: Path, datasets: list[Path], resources: Path, page: Path, figures: Path
) -> None:
    """Ratings and gold pairs are not in the record, so they are read from `datasets`."""
    with tempfile.TemporaryDirectory() as scratch, whole_folder(figures) as drawn:
        parts = open_record(record, Path(scratch) / "parts")
        settings = _joint_settings(parts)
        summaries = _summarise(parts, settings, _checked(datasets, parts), Path(scratch))
        setups = _files(parts.values(), "*/setup/*.json")
        studies: dict[str, list[str]] = {heading: [] for heading in HEADINGS.values()}
        for study, outputs in topics_of(settings).items():
            shown, published = studies[HEADINGS[study]], resources / f"published/{study}.tsv"
            if own := {t: read_json(summaries[t]) for t in outputs.values() if t in summaries}:
                shown.append(f"{escape_markdown(overview(study, own))}\n")
            for output, topic in (each for each in outputs.items() if each[1] in summaries):
                sources = Sources.load(summaries[topic], setups[topic], published)
                if output.startswith("figure"):
                    name = f"{study}-{output}.png"
                    title = draw_figure(study, output, sources, drawn / name)
                    link = (figures / name).relative_to(page.parent).as_posix()
                    shown.append(f"![{title}]({link})\n")
                else:
                    shown.append(as_markdown(make_table(study, output, sources), sources.caption))
        text = fill_template(
            "results.md",
            preset=settings.preset,
            theirs=_choices(Settings()),
            ours=_choices(settings),
            claims=_claims(summaries, setups, settings, resources),
            studies=studies,
            parts=parts,
        )
    write_text(page, text)


def _files(parts: Iterable[Part], pattern: str) -> dict[str, Path]:
    return {path.stem: path for part in parts for path in part.folder.glob(pattern)}


def _joint_settings(parts: dict[str, Part]) -> Settings:
    """Each setting from the parts that it shaped. Parts that are compared have to agree."""
    asked = [name for name in parts if name.startswith("questions-")]
    _require_same(parts, SYSTEMS, "embeddings.corpus", "embeddings.benchmarks")
    _require_same(parts, SYSTEMS, "embeddings.min_count")
    _require_same(parts, TOPICS_OF_PASS, "embeddings.model", "embeddings.layers")
    _require_same(parts, asked, "abbreviations.model", "abbreviations.context")
    _require_same(parts, asked, "abbreviations.corpora")

    def settings_of(*names: str) -> Settings:
        return next(parts[name].settings for name in (*names, *parts) if name in parts)

    joint, pilot = settings_of(*SYSTEMS).model_dump(), settings_of("pretrained-long").embeddings
    joint["embeddings"] |= pilot.model_dump(include={"pilot_sizes", "pretraining"})
    joint["embeddings"]["sizes"] += settings_of("base-short", *SYSTEMS).embeddings.sizes
    joint["abbreviations"] = (questions := settings_of(*asked).abbreviations).model_dump()
    names = [*questions.gold_sets, *(name.removeprefix("questions-") for name in asked)]
    joint["abbreviations"]["gold_sets"] = [n for n in names if f"questions-{n}" in parts] or names
    return Settings.model_validate(joint)


def _require_same(parts: dict[str, Part], names: Iterable[str], *settings: str) -> None:
    for setting in settings:
        used = {str(attrgetter(setting)(parts[n].settings)): n for n in names if n in parts}
        if len(used) > 1:
            raise LitmineError(
                f"The parts {' and '.join(used.values())} differ in `{setting}`, so they cannot "
                "be compared. Make one again, or delete its folder."
            )


def _checked(datasets: list[Path], parts: dict[str, Part]) -> dict[str, Path]:
    """The datasets by name, once it is sure that every part had the same ratings and gold sets.

    A corpus has to be the same only among parts that are compared with each other.
    """
    known = {path.stem: ("this run", file_checksums(path)) for path in datasets}
    for name, part in parts.items():
        for dataset, files in part.provenance["datasets"].items():
            group = "vectors" if name in SYSTEMS else name.partition("-")[0]
            key = dataset if dataset in known else f"{group}/{dataset}"
            other, same = known.setdefault(key, (f"the part {name}", files))
            if files != same:
                raise LitmineError(
                    f"The part {name} was made with another copy of {dataset} than {other}. Use "
                    "the files listed in its provenance.json, or make it again."
                )
    return {path.stem: path for path in datasets}


def _paths(datasets: dict[str, Path], names: list[str]) -> list[Path]:
    if missing := [name for name in names if name not in datasets]:
        raise LitmineError(
            f"The kept measurements need {missing[0]}. Add it to this run's settings."
        )
    return [datasets[name] for name in names]


def _summarise(
    parts: dict[str, Part], settings: Settings, datasets: dict[str, Path], scratch: Path
) -> dict[str, Path]:
    """The summary of each topic that the parts support, and each such paper's findings."""
    made = _files(parts.values(), "*/summaries/*.json")

    def new(name: str) -> Path:
        return made.setdefault(name, scratch / f"{name}.json")

    def measures(*names: str) -> tuple[list[Path], list[Path], list[Path]]:
        folders = [parts[name].folder for name in names if name in parts]
        cosines, spreads = (
            [path for folder in folders for path in folder.glob(f"embeddings/{pattern}")]
            for pattern in ("cosines/*.parquet", "vectors/**/spread.json")
        )
        return cosines, _paths(datasets, settings.embeddings.benchmarks), spreads

    for topic, is_supported, systems in (
        ("main", bool({"base-long", "base-short"} & parts.keys()), ("base-long", "base-short")),
        ("pilot", {"base-long", "pretrained-long"} <= set(parts), ("base-long", "pretrained-long")),
        ("split", {"base-short", "word2vec-300"} <= set(parts), ("base-short", "word2vec-300")),
    ):
        if is_supported:
            static = STATIC_LABELS if topic != "split" else ()
            sizes = settings.embeddings.sizes_of(topic)
            summarise_cosines(*measures(*systems, *static), new(topic), topic, sizes)
    if "main" in made:
        embedding_findings.write_findings(*measures(*SYSTEMS), new("embeddings"))
    names = settings.abbreviations.gold_sets
    questions, candidates, predictions = (
        [files[name] for name in names if name in files]
        for kind in ("questions", "candidates", "finder/predictions")
        for files in [_files(parts.values(), f"abbreviations/{kind}/*.parquet")]
    )
    if questions:
        answered = (_paths(datasets, names), questions, candidates)
        summarise_systems(*answered, new("systems"))
        summarise_rerankers(*answered, new("rerankers"))
        abbreviation_findings.write_findings(*answered, new("abbreviations"))
        if len(predictions) == len(names) > 1:
            summarise_comparison(*answered, predictions, new("finder"))
    return made


def _claims(
    summaries: dict[str, Path], setups: dict[str, Path], settings: Settings, resources: Path
) -> Iterator[Claim]:
    findings = {study: read_json(summaries[study]) for study in PAPERS if study in summaries}
    documents = {
        study: read_json(setups[topic])["documents"]
        for study, topic in zip(PAPERS, ("main", "rerankers"), strict=True)
        if topic in setups
    }
    return judge_claims(resources / "claims.tsv", findings, settings, documents)


def _choices(settings: Settings) -> dict[str, str]:
    embeddings, abbreviations = settings.embeddings, settings.abbreviations
    return {
        "Encoder": embeddings.model,
        "Contexts a word": ", ".join(map(str, embeddings.sizes)),
        "Contexts a word in the pre-training study": ", ".join(map(str, embeddings.pilot_sizes)),
        "Further pre-training steps": f"{embeddings.pretraining.steps:,}",
        "BioWordVec": "scored" if embeddings.biowordvec == "download" else "not downloaded",
        "Question model": abbreviations.model,
        "A question's context": f"the {abbreviations.context}",
    }
