"""Each study's tables and figures, and the part of the study that each is made from."""

PARTS = {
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
    },
}


def suffixes(output: str) -> tuple[str, ...]:
    return ("png", "pdf") if output.startswith("figure") else ("md", "tex", "tsv")
