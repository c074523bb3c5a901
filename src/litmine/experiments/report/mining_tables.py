"""The tables that go past the papers: the recipe's scores, and the test of discovery."""

from typing import Any

from litmine.experiments.report.sources import Sources
from litmine.mining.build.learning import passes_for
from litmine.views.tables import Cell, Table, estimated

RECIPE_ROWS = {
    "w2v": "w2v 300",
    "layer": "Best BERT layer",
    "word2vec": "Recipe: word2vec",
    "bert": "Recipe: bert",
    "fused": "Recipe: fused",
    "unseen": "Fused, chosen on other folds",
    "lead": "Lead over the better baseline",
    "bare": "Sentence encoder, bare term",
    "bare_cleaned": "Its part of the recipe alone",
    "sentence": "Recipe: sentence",
    "sentence_unseen": "Sentence, chosen on other folds",
    "sentence_lead": "Lead over the best single ingredient",
}
JOINED = ("fused", "sentence")
CHOSEN_HERE = "The recipe was chosen on the small preset's benchmarks: judge it by the row below"


def recipe(sources: Sources) -> Table:
    summary = sources.summary
    cells = [
        estimated(
            label,
            name,
            results["rho"][system],
            layer=results["best_layer"] if system == "layer" else None,
            footnote=CHOSEN_HERE if system in JOINED and "unseen" in results["rho"] else "",
        )
        for system, label in RECIPE_ROWS.items()
        for name, results in summary["benchmarks"].items()
        if system in results["rho"]
    ]
    pairs = ", ".join(f"{name} {each['pairs']:,}" for name, each in summary["benchmarks"].items())
    notes = [
        f"Each of {len(summary['by_fold'])} folds chooses a recipe on the pairs that share no word "
        "with it. A lead is that of those choices, or of the shipped recipe on a benchmark that "
        "played no part.",
        _choice("fused", summary),
        *([_choice("sentence", summary["sentence"])] if "sentence" in summary else []),
        f"Pairs covered: {pairs}. Intervals are 95%, over pairs.",
    ]
    return Table("Spearman's rho of the recipes that `mine` uses.", "Vectors", cells, 3, notes)


def passes(sources: Sources) -> Table:
    summary = sources.summary
    cells = [
        estimated(f"{half}: {count} passes", measure, interval)
        for half, own in sorted(summary["halves"].items())
        for count, results in own["passes"].items()
        for measure, interval in zip(("AUC", "Reciprocal rank"), results, strict=True)
    ]
    sizes = " and ".join(str(own["diseases"]) for _, own in sorted(summary["halves"].items()))
    note = (
        f"Drugs are ranked by their cosine to each of {sizes} diseases, and hits are those that "
        "repoDB lists as approved. The reciprocal rank is 1 over the place of the first hit. "
        f"`mine` gives these {summary['tokens']:,} tokens {passes_for(summary['tokens'])} passes. "
        "Intervals are over diseases."
    )
    title = f"Passes of word2vec over {summary['documents']:,} random abstracts."
    return Table(title, "Diseases", cells, 3, [note])


def backtest(sources: Sources) -> Table:
    cells, notes = [], []
    for corpus, test in sources.summary.items():
        for hits, results in test["hits"].items():
            name = corpus if hits == "Later documents" else f"{corpus}, {hits}"
            for each in results:
                row = f"{name}: {each['ranker']}" + ", years shuffled" * (each["years"] != "real")
                cells.append(
                    estimated(row, each["measure"], [each[k] for k in ("value", "low", "high")])
                )
                if each["measure"] == "AUC" and each["lead"] is not None:
                    lead = [each[key] for key in ("lead", "lead_low", "lead_high")]
                    cells.append(estimated(row, "AUC less frequency's", lead))
            notes.append(
                f"{name}: cut after {test['cut']}, {results[0]['queries']:,} queries, "
                f"{test['candidates']:,} candidates."
            )
    notes.append(
        "A hit first shares a document with the query after the cut, or in a second test is listed "
        "for it. The vectors were trained on the years up to the cut. Intervals are over queries."
    )
    return Table(
        "Backtests: ranking what no document yet ties to a query.", "Ranked by", cells, 3, notes
    )


def discovery(sources: Sources) -> Table:
    summary = sources.summary
    cells: list[Cell] = [
        estimated(system, measure, interval)
        for system, measures in summary["systems"].items()
        for measure, interval in measures.items()
    ]
    bands = "; ".join(f"{band}: {hits} of {n:,}" for band, (n, hits) in summary["bands"].items())
    notes = [
        f"{summary['excluded']:,} documents were left out. {summary['hits']} of the "
        f"{summary['candidates']:,} candidates are hits, so chance has an AUC of 0.5 and a "
        f"precision of {summary['hits'] / summary['candidates']:.2f}.",
        f"Hits by band of frequency are {bands}.",
        "Co-occurrence counts the documents shared with the query, and its share divides that by "
        "the candidate's documents. Intervals are 95%, over candidates.",
    ]
    title = f'Discovery: candidates ranked against "{summary["query"]}".'
    return Table(title, "Ranked by", cells, 3, notes)


def _choice(method: str, made: dict[str, Any]) -> str:
    overall = "the same" if made["overall"] == made["shipped"] else _described(made["overall"])
    guided = f", with {made['guide']:,} pairs from repoDB," if made.get("guide") else ""
    return (
        f"Shipped for {method}: {_described(made['shipped'])}. Of {made['tried']:,} recipes, all "
        f"pairs here{guided} choose {overall}."
    )


def _described(recipe: dict[str, Any]) -> str:
    is_one = recipe["first_layer"] == recipe["last_layer"]
    return (
        ("layer {last_layer}" if is_one else "layers {first_layer} to {last_layer}")
        + (", the last {last_weight} times over" if recipe.get("last_weight", 1) > 1 else "")
        + ", less {bert_components} components, at a share of {bert_share}; word2vec less "
        "{static_components} components"
    ).format(**recipe)
