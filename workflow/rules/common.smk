import re
import sys
from pathlib import Path

from litmine.errors import LitmineError
from litmine.files.fingerprint import code_fingerprint
from litmine.study.catalogue import PUBMED_FILE_PATTERN, Catalogue
from litmine.study.loading import load_settings

ROOT = Path(workflow.basedir)
RESOURCES = ROOT / "resources"
CALL = "../scripts/call.py"
ENVIRONMENT = "../../envs/litmine.yaml"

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
MODEL_THREADS = 8


wildcard_constraints:
    benchmark="[^/]+",
    context="long|short",
    corpus="[^/]+",
    layer=r"\d+",
    model="base|pretrained",
    n=r"[1-9]\d*",
    name="[^/]+",
    shard=r"\d+",


def call(function):
    """Name a package function with a digest of its code, so that editing it reruns the rule."""
    return f"litmine.{function} {code_fingerprint('litmine.' + function.split(':')[0])}"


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
    pubmed = f"{re.escape(str(baseline))}/(?!{held}){PUBMED_FILE_PATTERN}"
    return f"{one_of(catalogue.missing_downloads())}|{pubmed}"


def model_setting(role):
    return {
        "base": ("embeddings.model", settings.embeddings.model),
        "pretraining-start": (
            "embeddings.pretraining.checkpoint",
            settings.embeddings.pretraining.checkpoint or settings.embeddings.model,
        ),
        "questions": ("abbreviations.model", settings.abbreviations.model),
    }[role]
