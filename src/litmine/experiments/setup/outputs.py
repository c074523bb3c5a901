"""Each study's tables and figures, and the topic whose summary each is made from."""

import re

from litmine.experiments.setup.settings import Settings

HEADINGS = {
    "embeddings": "Word vectors",
    "comparison": "Encoders compared",
    "abbreviations": "Abbreviations",
    "expansion": "Mentions and expansion",
    "mining": "Mining",
}
PAPERS = {
    "embeddings": "Feasibility of BERT Embeddings for Domain-Specific Knowledge Mining",
    "abbreviations": "Better than BERT but Worse than Baseline",
}
_TOPICS = {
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
        "figure_finder": "finder",
        "finder": "finder",
        "finder_development": "finder",
        "finder_whole": "finder",
    },
    "comparison": {"compare": "compare", "figure_compare": "compare"},
    "expansion": {"mentions": "expansion", "expansion": "expansion"},
    "mining": {
        "recipe": "recipe",
        "passes": "passes",
        "backtest": "backtest",
        "discovery": "discovery",
    },
}
TOPICS_OF_PASS = {
    "base-long": ["main"],
    "base-short": ["main", "split"],
    "pretrained-long": ["pilot"],
}


def topics_of(settings: Settings) -> dict[str, dict[str, str]]:
    """The finder is scored by models trained on the other gold sets, so one set is too few."""
    has_others = len(settings.abbreviations.gold_sets) > 1
    return {
        study: {
            output: topic for output, topic in outputs.items() if has_others or topic != "finder"
        }
        for study, outputs in _TOPICS.items()
    }


def title_of(study: str, output: str) -> str:
    if numbered := re.fullmatch(r"(table|figure)(\d)", output):
        return f"{numbered[1].title()} {numbered[2]} of “{PAPERS[study]}”, made again"
    return f"{HEADINGS[study]}: {output}, which neither paper has"


def suffixes(output: str) -> tuple[str, ...]:
    return ("png", "pdf") if output.startswith("figure") else ("md", "tex", "tsv")
