"""Each study's tables and figures, and the part of the study that each is made from."""

from litmine.study.settings import Settings

_PARTS = {
    "embeddings": {
        "table1": "main",
        "figure1": "main",
        "table2": "split",
        "figure2": "split",
        "figure3": "contexts",
        "figure4": "contexts",
        "table3": "pilot",
        "figure5": "pilot",
    },
    "abbreviations": {
        "table1": "systems",
        "table2": "systems",
        "table3": "systems",
        "table4": "rerankers",
        "table5": "rerankers",
        "reranked": "rerankers",
        "figure1": "rerankers",
        "figure2": "rerankers",
        "finder": "finder",
        "finder_whole": "finder",
    },
}


def parts_of(settings: Settings) -> dict[str, dict[str, str]]:
    """The finder is scored by models trained on the other gold sets, so one set is too few."""
    has_others = len(settings.abbreviations.gold_sets) > 1
    return {
        study: {output: part for output, part in outputs.items() if has_others or part != "finder"}
        for study, outputs in _PARTS.items()
    }


def suffixes(output: str) -> tuple[str, ...]:
    return ("png", "pdf") if output.startswith("figure") else ("md", "tex", "tsv")
