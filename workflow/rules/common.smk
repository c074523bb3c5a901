import re
import sys
from pathlib import Path

from litmine.errors import LitmineError
from litmine.corpus.documents import Reading
from litmine.files.atomic import read_json
from litmine.mining.options import MineOptions
from litmine.study.catalogue import PUBMED_FILE_PATTERN, Catalogue
from litmine.study.descriptions import describe
from litmine.study.loading import load_settings
from litmine.study.outputs import PAPERS, TOPICS_OF_PASS, topics_of, suffixes, title_of

ROOT = Path(workflow.basedir)
RESOURCES = ROOT / "resources"

try:
    # A config.yaml in the working folder takes the place of the one beside the Snakefile.
    config_file = Path("config.yaml") if Path("config.yaml").exists() else ROOT / "config.yaml"
    settings = load_settings(ROOT / "workflow/presets", config_file, config)
    OUT = f"results/{settings.preset}"
    catalogue = Catalogue(settings, RESOURCES, Path(f"{OUT}/data/demo"))
except LitmineError as error:
    sys.exit(f"litmine: error: {error}")

LOGS = f"{OUT}/logs"
DATASET = f"{OUT}/data/{{}}.json"
SHARDS = range(settings.shards)
TOPICS = topics_of(settings)
PUBLISHABLE_SETTINGS = settings.model_dump(mode="json", exclude={"data_dir", "datasets", "sources"})

EMBEDDINGS = f"{OUT}/embeddings"
BENCHMARKS = settings.embeddings.benchmarks
LAYERS = range(settings.embeddings.layers + 1)
CONTEXTS = ["long", "short"]
# The sample sizes that one pass of BERT serves, for each model and context kind.
PASSES = {
    ("base", "long"): sorted({*settings.embeddings.sizes, *settings.embeddings.pilot_sizes}),
    ("base", "short"): settings.embeddings.sizes,
    ("pretrained", "long"): settings.embeddings.pilot_sizes,
}
# Figures 3 and 4 count up to 5,000 contexts a word, whatever is sampled.
CONTEXT_CAP = max(5000, *PASSES["base", "long"])
STATIC_MODELS = ["word2vec-300", "word2vec-200", "glove-300"]
STATIC_MODELS += [] if catalogue.biowordvec_absence() else ["biowordvec"]

ABBREVIATIONS = f"{OUT}/abbreviations"
GOLD_SETS = settings.abbreviations.gold_sets
QUESTION_SHARDS = range(settings.abbreviations.question_shards)

# What is measured, and can be kept, alone.
PARTS = ["contexts", *map("-".join, PASSES), *STATIC_MODELS]
PARTS += [f"questions-{name}" for name in GOLD_SETS]
PARTS += [*{"finder"} & TOPICS["abbreviations"].keys(), *TOPICS["mining"]]

# The test of discovery runs the rules of `litmine mine`.
MINE = f"{OUT}/mining/discovery-corpus"
MINE_SHARDS = SHARDS
MINE_DATASET = DATASET.format(settings.discovery.corpus)
MINE_MODEL = f"{OUT}/models/base.json"
MINE_LOGS = f"{LOGS}/discovery"
LISTED = f"{MINE}/listed.json"
mining = MineOptions(
    # Only the candidates are ranked: these others just give the recipe its statistics.
    max_terms=1000,
    min_count=settings.embeddings.min_count,
    listed_min_count=settings.discovery.min_count,
    contexts=settings.discovery.contexts,
    precision=settings.precision,
    seed=settings.seed,
    deterministic=settings.deterministic,
    reading=Reading(**settings.reading.model_dump()),
    exclude=settings.discovery.exclude,
)


wildcard_constraints:
    benchmark="[^/]+",
    context="long|short",
    corpus="[^/]+",
    layer=r"\d+",
    model="base|pretrained",
    n=r"[1-9]\d*",
    name="[^/]+",
    part="[^/]+",
    topic="[^/]+",
    shard=r"\d+",
    sizes=r"\d+(-\d+)*",
    study="embeddings|abbreviations|mining",


def one_of(values):
    return "|".join(re.escape(str(value)) for value in values) or "(?!)"


def dataset_files(wildcards):
    if catalogue.awaits_pubmed_listing(wildcards.name):
        checkpoints.list_pubmed.get()
    return catalogue.locate(wildcards.name).paths


def downloadable():
    """A pattern for the downloads not yet on disk, so that no rerun can delete a user's data."""
    baseline = catalogue.pubmed_listing.parent
    held = one_of(path.name for path in baseline.glob("*.gz"))
    missing = one_of(path.relative_to(catalogue.data_dir) for path in catalogue.missing_downloads())
    return f"{missing}|{baseline.name}/(?!{held}){PUBMED_FILE_PATTERN}"


def model_setting(role):
    return {
        "base": ("embeddings.model", settings.embeddings.model),
        "pretraining-start": (
            "embeddings.pretraining.checkpoint",
            settings.embeddings.pretraining_start,
        ),
        "questions": ("abbreviations.model", settings.abbreviations.model),
    }[role]


def pass_serving(model, context, n, file):
    """A file of the pass that serves this n: the configured pass, or else one for that n alone."""
    sizes = PASSES.get((model, context), [])
    label = "-".join(map(str, sizes if int(n) in sizes else [n]))
    return f"{EMBEDDINGS}/vectors/{model}/{context}/n{label}/{file}"


def can_pretrain():
    if not settings.embeddings.pretraining.enabled:
        return False
    return read_json(Path(checkpoints.check_pretraining.get().output.verdict)) is None


def systems_of(topic):
    """The passes of BERT and the static vectors that a topic compares."""
    if topic == "pilot":
        return ["base-long", *["pretrained-long"] * can_pretrain(), *STATIC_MODELS]
    main = ["base-long", "base-short", *STATIC_MODELS]
    return main if topic == "main" else ["base-short", "word2vec-300"]


def measures_of(*systems):
    """The systems' cosines, and for the passes among them, how far the seed moves rho."""
    passes = [each for each in PASSES if "-".join(each) in systems]
    return {
        "cosines": [f"{EMBEDDINGS}/cosines/{system}.parquet" for system in dict.fromkeys(systems)],
        "spreads": [pass_serving(*each, PASSES[each][0], "spread.json") for each in passes],
    }


def sizes_of(wildcards):
    return [int(size) for size in wildcards.sizes.split("-")]


def sample_for_pass(wildcards):
    return f"{EMBEDDINGS}/contexts/{wildcards.context}/n{max(sizes_of(wildcards))}.parquet"


def scores_of_system(wildcards):
    if wildcards.system in STATIC_MODELS:
        return expand(
            rules.score_static.output.score, static=wildcards.system, benchmark=BENCHMARKS
        )
    model, context = wildcards.system.split("-")
    return expand(
        rules.score_layer.output.score,
        model=model,
        context=context,
        n=PASSES[model, context],
        layer=LAYERS,
        benchmark=BENCHMARKS,
    )


def file_of_topic(wildcards, folder):
    return f"{OUT}/{wildcards.study}/{folder}/{TOPICS[wildcards.study][wildcards.output]}.json"


def files_of_topics(folder):
    return [
        f"{OUT}/{study}/{folder}/{topic}.json"
        for study in PAPERS
        for topic in sorted(set(TOPICS[study].values()))
    ]


def outputs_in(suffix):
    return one_of(
        sorted({name for study in TOPICS.values() for name in study if suffix in suffixes(name)})
    )


def outputs_of(study, *names):
    names = names or TOPICS[study]
    return [f"{OUT}/{study}/{name}.{end}" for name in names for end in suffixes(name)]


def all_inputs():
    """The record of every dataset and model that the two studies use."""
    names = [settings.embeddings.corpus, *BENCHMARKS, *GOLD_SETS, *settings.abbreviations.corpora]
    names += ["BioWordVec"] if "biowordvec" in STATIC_MODELS else []
    roles = ["base", *["pretraining-start"] * settings.embeddings.pretraining.enabled, "questions"]
    return {
        "datasets": [DATASET.format(name) for name in dict.fromkeys(names)],
        "models": expand(rules.fetch_model.output.record, role=roles),
    }


def parts_to_record():
    """Both studies' parts, and the mining tables that have been made."""
    mined = [name for name in TOPICS["mining"] if Path(f"{OUT}/mining/{name}.tsv").exists()]
    return [part for part in PARTS if part not in TOPICS["mining"]] + mined


def files_of_part(wildcards):
    """A part's measurements, and the captions of the topics that rest on it."""
    part = wildcards.part
    if part.startswith("questions-"):
        name = part.removeprefix("questions-")
        return [
            *(f"{ABBREVIATIONS}/{kind}/{name}.parquet" for kind in ("questions", "candidates")),
            *(f"{ABBREVIATIONS}/setup/{topic}.json" for topic in ("systems", "rerankers")),
        ]
    if part == "finder":
        return [*FINDER_PREDICTIONS, f"{ABBREVIATIONS}/setup/finder.json"]
    if part == "contexts" or part in TOPICS["mining"]:
        folder = EMBEDDINGS if part == "contexts" else f"{OUT}/mining"
        return [f"{folder}/{kind}/{part}.json" for kind in ("summaries", "setup")]
    captions = [f"{EMBEDDINGS}/setup/{topic}.json" for topic in TOPICS_OF_PASS.get(part, [])]
    if part == "pretrained-long" and not can_pretrain():
        return captions
    return [*captions, *(file for files in measures_of(part).values() for file in files)]
