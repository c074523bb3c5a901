"""What a run of the experiments makes, and where: the paths that several rule files share."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from litmine.errors import LitmineError
from litmine.experiments.setup.catalogue import PUBMED_FILE_PATTERN, Catalogue
from litmine.experiments.setup.layers import load_settings
from litmine.experiments.setup.outputs import PAPERS, TOPICS_OF_PASS, suffixes, topics_of
from litmine.experiments.setup.settings import Settings
from litmine.files.atomic import read_json

ROOT = Path(__file__).parents[1]
RESOURCES = ROOT / "resources"


def plan_of(config: dict[str, Any]) -> "Plan":
    return _plan(json.dumps(config, default=str))


@cache
def _plan(config: str) -> "Plan":
    # A config.yaml in the working folder takes the place of the one beside the Snakefile.
    file = Path("config.yaml") if Path("config.yaml").exists() else ROOT / "config.yaml"
    try:
        return Plan(load_settings(ROOT / "workflow/presets", file, json.loads(config)))
    except LitmineError as error:
        sys.exit(f"litmine: error: {error}")


def one_of(values: Iterable[object]) -> str:
    return "|".join(re.escape(str(value)) for value in values) or "(?!)"


def sizes_of(wildcards: Any) -> list[int]:
    return [int(size) for size in wildcards.sizes.split("-")]


class Plan:
    """Methods that take Snakemake's `checkpoints` wait for a job before they can answer."""

    def __init__(self, settings: Settings) -> None:
        self.settings, study = settings, settings.embeddings
        self.publishable_settings = settings.model_dump(
            mode="json", exclude={"data_dir", "datasets", "sources"}
        )
        self.out = f"results/{settings.preset}"
        self.logs = f"{self.out}/logs"
        self.catalogue = Catalogue(settings, RESOURCES, Path(f"{self.out}/data/demo"))
        self.shards = range(settings.shards)
        self.corpus = f"{self.out}/corpora/{{corpus}}"
        self.topics = topics_of(settings)

        self.embeddings = f"{self.out}/embeddings"
        self.benchmarks = self.datasets(study.benchmarks)
        self.sentences = f"{self.out}/corpora/{study.corpus}/sentences/{{shard}}.parquet"
        self.layers = range(study.layers + 1)
        # The sample sizes that one pass of BERT serves, for each model and kind of context.
        self.passes = {
            ("base", "long"): sorted({*study.sizes, *study.pilot_sizes}),
            ("base", "short"): study.sizes,
            ("pretrained", "long"): study.pilot_sizes,
        }
        self.static_models = ["word2vec-300", "word2vec-200", "glove-300"]
        self.static_models += [] if self.catalogue.biowordvec_absence() else ["biowordvec"]
        self.systems = [*map("-".join, self.passes), *self.static_models]

        self.abbreviations = f"{self.out}/abbreviations"
        self.gold_sets = settings.abbreviations.gold_sets
        self.gold = self.datasets(self.gold_sets)
        self.question_shards = range(settings.abbreviations.question_shards)

        # What only its own target makes, each with its study.
        self.extras = {"compare": "comparison", "expansion": "expansion"}
        self.extras |= dict.fromkeys(self.topics["mining"], "mining")
        # What is measured, and can be kept, alone.
        self.parts = ["contexts", *self.systems, *(f"questions-{name}" for name in self.gold_sets)]
        self.parts += [*{"finder"} & self.topics["abbreviations"].keys(), *self.extras]

    def dataset(self, name: str) -> str:
        return f"{self.out}/data/{name}.json"

    def datasets(self, names: Iterable[str]) -> list[str]:
        return list(map(self.dataset, names))

    def dataset_files(self, name: str, checkpoints: Any) -> list[Path]:
        if self.catalogue.awaits_pubmed_listing(name):
            checkpoints.list_pubmed.get()
        return self.catalogue.locate(name).paths

    def downloadable(self) -> str:
        """A pattern for the downloads not yet on disk, so that no rerun deletes a user's data."""
        baseline, folder = self.catalogue.pubmed_listing.parent, self.catalogue.data_dir
        held = one_of(path.name for path in baseline.glob("*.gz"))
        missing = one_of(path.relative_to(folder) for path in self.catalogue.missing_downloads())
        return f"{missing}|{baseline.name}/(?!{held}){PUBMED_FILE_PATTERN}"

    def model(self, role: str) -> str:
        return f"{self.out}/models/{role}.json"

    def model_setting(self, role: str) -> dict[str, str]:
        study = self.settings.embeddings
        setting, name = {
            "base": ("embeddings.model", study.model),
            "pretraining-start": ("embeddings.pretraining.checkpoint", study.pretraining_start),
            "questions": ("abbreviations.model", self.settings.abbreviations.model),
            "sentence": ("recipe.sentence_model", self.settings.recipe.sentence_model),
        }[role]
        return {"setting": setting, "name": name}

    def inputs(self) -> dict[str, list[str]]:
        """Every dataset and model that the two papers need."""
        study, corpora = self.settings.embeddings, self.settings.abbreviations.corpora
        names = [study.corpus, *study.benchmarks, *self.gold_sets, *corpora]
        names += ["BioWordVec"] if "biowordvec" in self.static_models else []
        roles = ["base", *["pretraining-start"] * study.pretraining.enabled, "questions"]
        return {
            "datasets": self.datasets(dict.fromkeys(names)),
            "models": [*map(self.model, roles)],
        }

    def of_gold_sets(self, folder: str) -> list[str]:
        return [f"{self.abbreviations}/{folder}/{name}.parquet" for name in self.gold_sets]

    def of_backtest(self, *roles: str) -> Callable[[Any], list[str]]:
        """An input function for the datasets that have these roles in a corpus's backtest."""
        tests = self.settings.backtests
        return lambda own: self.datasets(
            filter(None, (getattr(tests[own.corpus], r) for r in roles))
        )

    def of_pass(self, model: str, context: str, n: int | str, file: str) -> str:
        """A file of the configured pass if it serves this n, or else of a pass for n alone."""
        sizes = self.passes.get((model, context), [])
        label = "-".join(map(str, sizes if int(n) in sizes else [n]))
        return f"{self.embeddings}/vectors/{model}/{context}/n{label}/{file}"

    def can_pretrain(self, checkpoints: Any) -> bool:
        if not self.settings.embeddings.pretraining.enabled:
            return False
        return read_json(Path(checkpoints.check_pretraining.get().output.verdict)) is None

    def scores_of(self, system: str) -> list[str]:
        folders = [system]
        if system not in self.static_models:
            model, context = system.split("-")
            sizes = self.passes[model, context]
            folders = [f"{model}/{context}/n{n}/layer{at}" for n in sizes for at in self.layers]
        names = self.settings.embeddings.benchmarks
        return [f"{self.embeddings}/scores/{own}/{name}.json" for own in folders for name in names]

    def measures_of(self, systems: Iterable[str]) -> dict[str, list[str]]:
        """The systems' cosines, and for the passes among them, how far the seed moves rho."""
        names = dict.fromkeys(systems)
        passes = {each: sizes for each, sizes in self.passes.items() if "-".join(each) in names}
        return {
            "cosines": [f"{self.embeddings}/cosines/{name}.parquet" for name in names],
            "spreads": [self.of_pass(*each, n[0], "spread.json") for each, n in passes.items()],
        }

    def compared_in(self, topics: list[str], checkpoints: Any) -> dict[str, list[str]]:
        """The measures of the passes and static vectors that some topics compare."""
        is_pretrained = "pilot" in topics and self.can_pretrain(checkpoints)
        systems = {
            "main": ["base-long", "base-short", *self.static_models],
            "split": ["base-short", "word2vec-300"],
            "pilot": ["base-long", *["pretrained-long"] * is_pretrained, *self.static_models],
        }
        return self.measures_of(system for topic in topics for system in systems[topic])

    def outputs_of(self, study: str, *names: str) -> list[str]:
        chosen = names or self.topics[study]
        return [f"{self.out}/{study}/{name}.{end}" for name in chosen for end in suffixes(name)]

    def outputs_in(self, suffix: str) -> list[str]:
        names = {name for outputs in self.topics.values() for name in outputs}
        return sorted(name for name in names if suffix in suffixes(name))

    def sources_of(self, study: str, output: str) -> dict[str, str]:
        """What a table or figure is made from."""
        topic = self.topics[study][output]
        return {
            "summary": f"{self.out}/{study}/summaries/{topic}.json",
            "setup": f"{self.out}/{study}/setup/{topic}.json",
            "published": f"{RESOURCES}/published/{study}.tsv",
        }

    def sources_of_papers(self) -> list[str]:
        sources = [self.sources_of(study, name) for study in PAPERS for name in self.topics[study]]
        return sorted({each[kind] for each in sources for kind in ("summary", "setup")})

    def parts_to_record(self) -> list[str]:
        """Both papers' parts, and the other tables that have been made."""
        return [
            part
            for part in self.parts
            if part not in self.extras
            or Path(f"{self.out}/{self.extras[part]}/{part}.tsv").exists()
        ]

    def files_of_part(self, part: str, checkpoints: Any) -> list[str]:
        """A part's measurements, and the captions of the topics that rest on it."""
        folder = self.abbreviations
        if part.startswith("questions-"):
            name = part.removeprefix("questions-")
            return [
                *(f"{folder}/{kind}/{name}.parquet" for kind in ("questions", "candidates")),
                *(f"{folder}/setup/{topic}.json" for topic in ("systems", "rerankers")),
            ]
        if part == "finder":
            return [*self.of_gold_sets("finder/predictions"), f"{folder}/setup/finder.json"]
        folder = f"{self.out}/{self.extras.get(part, 'embeddings')}"
        if part not in self.systems:
            return [f"{folder}/{kind}/{part}.json" for kind in ("summaries", "setup")]
        captions = [f"{folder}/setup/{topic}.json" for topic in TOPICS_OF_PASS.get(part, [])]
        if part == "pretrained-long" and not self.can_pretrain(checkpoints):
            return captions
        return [*captions, *(file for own in self.measures_of([part]).values() for file in own)]
