"""What a caption must say about the settings behind each part of the studies."""

from dataclasses import dataclass
from typing import Any

from litmine.study.catalogue import Catalogue
from litmine.study.settings import Abbreviations, Embeddings, Settings


@dataclass(frozen=True)
class Description:
    """The model and corpora that a part uses, and the arguments of `report.setup.write_setup`."""

    role: str
    corpora: list[str]
    wording: dict[str, Any]


def describe(settings: Settings, catalogue: Catalogue, part: str) -> Description:
    wording: dict[str, Any] = {"preset": settings.preset, "details": [], "not_run": {}}
    if settings.precision == "low" and part != "contexts":
        wording["details"].append("BERT ran in low precision.")
    if part in ("systems", "rerankers", "finder"):
        study = settings.abbreviations
        wording["papers_model"] = Abbreviations().model
        whole = study.context == "passage"
        wording["details"].append(
            f"Context: the {'whole passage' if whole else 'defining sentence'}."
        )
        if demo := [name for name in study.gold_sets if name.startswith("Demo-")]:
            wording["details"].append(f"Model-written and model-labelled: {', '.join(demo)}.")
        if part == "systems":
            return Description("questions", [], wording)
        if not study.corpora_hold_gold:
            wording["details"].append("The rerankers' freq also counts the gold sets' own text.")
        return Description("questions", study.corpora, wording)
    wording["papers_model"] = Embeddings().model
    if part == "discovery":
        test = settings.discovery
        wording["details"].append(
            f"Left out of it: documents that match {test.exclude}. Candidates: {test.candidates}, "
            f"if they occur {test.min_count} times. Hits: {test.relevant}. BERT reads "
            f"{test.contexts} contexts a term."
        )
        return Description("base", [test.corpus], wording)
    if part == "recipe":
        wording["details"].append(
            f"BERT reads {settings.embeddings.sizes[-1]} short contexts a word."
        )
    if part in ("main", "pilot") and (absence := catalogue.biowordvec_absence()):
        wording["not_run"]["biowordvec"] = absence
    if part == "pilot":
        training = settings.embeddings.pretraining
        start = f" from {training.checkpoint}" if training.checkpoint else ""
        wording["details"].append(
            f"Further pre-training{start}: {training.steps:,} steps of {training.batch_size} pairs "
            f"(the paper has {Embeddings().pretraining.steps:,} steps)."
        )
    return Description("base", [settings.embeddings.corpus], wording)
