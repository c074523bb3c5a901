"""What a table or figure was computed from, in words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litmine.experiments.setup.catalogue import Catalogue
from litmine.experiments.setup.settings import Abbreviations, Embeddings, Settings
from litmine.files.atomic import read_json, write_json


@dataclass(frozen=True)
class Description:
    """The model and corpora that a topic uses, and the arguments of `write_setup`."""

    role: str | None
    corpora: list[str]
    wording: dict[str, Any]


def describe(settings: Settings, catalogue: Catalogue, topic: str) -> Description:
    wording: dict[str, Any] = {"preset": settings.preset, "details": [], "not_run": {}}
    without_models = {"expansion": [settings.expansion.corpus], "passes": ["pubmed"]}
    if corpora := (without_models | {"backtest": list(settings.backtests)}).get(topic):
        return Description(None, corpora, wording | {"papers_model": ""})
    if settings.precision == "low" and topic != "contexts":
        wording["details"].append("BERT ran in low precision.")
    if topic == "compare":
        own = settings.comparison
        wording["details"].append(
            f"Encoders read {own.contexts} short contexts a term of {own.corpus}."
        )
        wording["details"] += [f"word2vec learned from {own.word2vec_corpus}."] * bool(own.word2vec)
        used = dict.fromkeys([own.corpus, *[own.word2vec_corpus] * bool(own.word2vec)])
        return Description(None, list(map(str, used)), wording | {"papers_model": ""})
    if topic in ("systems", "rerankers", "finder"):
        study = settings.abbreviations
        wording["papers_model"] = Abbreviations().model
        whole = ((topic == "finder" and study.finder_context) or study.context) == "passage"
        wording["details"].append(
            f"Context: the {'whole passage' if whole else 'defining sentence'}."
        )
        if demo := [name for name in study.gold_sets if name.startswith("Demo-")]:
            wording["details"].append(f"Model-written and model-labelled: {', '.join(demo)}.")
        if topic == "systems":
            return Description("questions", [], wording)
        if not study.corpora_hold_gold:
            wording["details"].append("The rerankers' freq also counts the gold sets' own text.")
        return Description("questions", study.corpora, wording)
    wording["papers_model"] = Embeddings().model
    if topic == "discovery":
        test = settings.discovery
        wording["details"].append(
            f"Left out of it: documents that match {test.exclude}. Candidates: {test.candidates}, "
            f"if they occur {test.min_count} times. Hits: {test.relevant}. BERT reads "
            f"{test.contexts} contexts a term."
        )
        return Description("base", [test.corpus], wording)
    if topic == "recipe":
        wording["details"].append(
            f"BERT reads {settings.recipe.contexts} short contexts a term. Sentence encoder: "
            f"{settings.recipe.sentence_model}."
        )
    if topic in ("main", "pilot") and (absence := catalogue.biowordvec_absence()):
        wording["not_run"]["biowordvec"] = absence
    training, checkpoint = settings.embeddings.pretraining, settings.embeddings.pretraining_start
    if topic == "pilot" and not training.enabled:
        wording["not_run"]["pretrained"] = "further pre-training is switched off"
    elif topic == "pilot":
        start = f" from {checkpoint}" if checkpoint != settings.embeddings.model else ""
        wording["pretraining"] = (
            f"Further pre-training{start}: {training.steps:,} steps of {training.batch_size} pairs "
            f"(the paper has {Embeddings().pretraining.steps:,} steps)."
        )
    return Description("base", [settings.embeddings.corpus], wording)


def write_setup(
    model: list[Path],
    corpora: list[Path],
    obstacle: list[Path],
    setup: Path,
    preset: str,
    papers_model: str,
    details: list[str],
    not_run: dict[str, str],
    pretraining: str = "",
) -> None:
    """`not_run` gives the reason for each model that this run leaves out.

    The sentence on `pretraining` is left out if the check of the model found an `obstacle` to it.
    """
    sentences, summaries = [f"Preset: {preset}."], list(map(read_json, corpora))
    for name in (read_json(path)["name"] for path in model):
        stand_in = "" if name == papers_model else f", standing in for {papers_model}"
        sentences.append(f"Model: {name}{stand_in}.")
    if summaries:
        sentences.append(f"Corpus: {' and '.join(map(_size, summaries))}.")
    if obstacle and (reason := read_json(obstacle[0])):
        not_run = not_run | {"pretrained": reason}
    elif pretraining:
        details = [*details, pretraining]
    documents = {summary["name"]: summary["documents"] for summary in summaries}
    caption = " ".join([*sentences, *details])
    write_json(setup, {"caption": caption, "not_run": not_run, "documents": documents})


def _size(corpus: dict[str, Any]) -> str:
    skipped = f"; damaged records skipped: {corpus['skipped']:,}" if corpus["skipped"] else ""
    return "{name} ({documents:,} documents, {words:,} words{})".format(skipped, **corpus)
