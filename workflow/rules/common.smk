import re
import sys
from pathlib import Path

from litmine.errors import LitmineError
from litmine.corpus.documents import Reading
from litmine.mining.options import MineOptions
from litmine.study.catalogue import PUBMED_FILE_PATTERN, Catalogue
from litmine.study.descriptions import describe
from litmine.study.loading import load_settings
from litmine.study.outputs import PAPERS, parts_of, suffixes, title_of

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
PARTS = parts_of(settings)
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
            settings.embeddings.pretraining.checkpoint or settings.embeddings.model,
        ),
        "questions": ("abbreviations.model", settings.abbreviations.model),
    }[role]


def pass_serving(wildcards, file):
    """A file of the pass that serves this n: the configured pass, or else one for that n alone."""
    sizes = PASSES.get((wildcards.model, wildcards.context), [])
    label = "-".join(map(str, sizes if int(wildcards.n) in sizes else [wildcards.n]))
    return f"{EMBEDDINGS}/vectors/{wildcards.model}/{wildcards.context}/n{label}/{file}"


def file_of_pass(model, context, file):
    label = "-".join(map(str, PASSES[model, context]))
    return f"{EMBEDDINGS}/vectors/{model}/{context}/n{label}/{file}"


def spreads_of(*parts):
    passes = {
        "main": [("base", "long"), ("base", "short")],
        "split": [("base", "short")],
        "pilot": [("base", "long"), ("pretrained", "long")],
    }
    return sorted({file_of_pass(*each, "spread.json") for part in parts for each in passes[part]})


def sizes_of(wildcards):
    return [int(size) for size in wildcards.sizes.split("-")]


def sample_for_pass(wildcards):
    return f"{EMBEDDINGS}/contexts/{wildcards.context}/n{max(sizes_of(wildcards))}.parquet"


def scores_of_part(wildcards):
    sizes, pilot_sizes = settings.embeddings.sizes, settings.embeddings.pilot_sizes
    models, contexts, sizes, static = {
        "main": ("base", CONTEXTS, sizes, STATIC_MODELS),
        "split": ("base", "short", sizes, "word2vec-300"),
        "pilot": (["base", "pretrained"], "long", pilot_sizes, STATIC_MODELS),
    }[wildcards.part]
    layers = expand(
        rules.score_layer.output.score,
        model=models,
        context=contexts,
        n=sizes,
        layer=LAYERS,
        benchmark=BENCHMARKS,
    )
    return layers + expand(rules.score_static.output.score, static=static, benchmark=BENCHMARKS)


def file_of_part(wildcards, folder):
    return f"{OUT}/{wildcards.study}/{folder}/{PARTS[wildcards.study][wildcards.output]}.json"


def files_of_parts(folder):
    return [
        f"{OUT}/{study}/{folder}/{part}.json"
        for study in PAPERS
        for part in sorted(set(PARTS[study].values()))
    ]


def outputs_in(suffix):
    return one_of(
        sorted({name for study in PARTS.values() for name in study if suffix in suffixes(name)})
    )


def outputs_of(study, *names):
    names = names or PARTS[study]
    return [f"{OUT}/{study}/{name}.{end}" for name in names for end in suffixes(name)]


def all_inputs(mining_tables=()):
    """The record of every dataset and model that the two studies and `mining_tables` use."""
    names = [settings.embeddings.corpus, *BENCHMARKS, *GOLD_SETS, *settings.abbreviations.corpora]
    names += ["BioWordVec"] if "biowordvec" in STATIC_MODELS else []
    if "recipe" in mining_tables:
        names += settings.recipe.checks
    if "discovery" in mining_tables:
        discovery = settings.discovery
        names += [discovery.corpus, discovery.candidates, discovery.relevant]
    return {
        "datasets": [DATASET.format(name) for name in dict.fromkeys(names)],
        "models": expand(
            rules.fetch_model.output.record, role=["base", "pretraining-start", "questions"]
        ),
    }


def mining_tables_made():
    return [name for name in PARTS["mining"] if Path(f"{OUT}/mining/{name}.tsv").exists()]


def measurements():
    """What the record keeps: both studies, and the mining tables that have been made."""
    mined = mining_tables_made()
    return [
        *expand(rules.collect_cosines.output.cosines, part=["main", "split", "pilot"]),
        *spreads_of("main", "pilot"),
        rules.count_contexts.output.summary,
        *expand(rules.run_ab3p.output.questions, benchmark=GOLD_SETS),
        *expand(rules.count_candidates.output.candidates, benchmark=GOLD_SETS),
        *(FINDER_PREDICTIONS if "finder" in PARTS["abbreviations"] else []),
        *files_of_parts("setup"),
        *(f"{OUT}/mining/{kind}/{part}.json" for kind in ("setup", "summaries") for part in mined),
    ]
