"""Tables 1 to 5 of the abbreviation paper, and the values behind its figures."""

from typing import Any

from litmine.experiments.report.sources import Sources
from litmine.stats.bootstrap import Z
from litmine.views.tables import Cell, Table, estimated

OWN_SET = "Fitted on the set that it is tested on"
UNIDENTIFIED = (
    "The data do not determine this model: a feature is constant or separates the answers"
)
INTERVALS = "Intervals are over documents."
COEFFICIENTS = 4
SYSTEM_LABELS = {
    "ab3p": "Ab3P",
    "bert": "BERT-SQuAD",
    "reranker": "BERT reranked",
    "finder": "litmine",
    "finder+freq": "litmine + freq",
    "finder+bert": "litmine + BERT",
    "finder+both": "litmine + both",
}


def table1(sources: Sources) -> Table:
    cells = [
        estimated(name, label, results[system])
        for name, results in sources.summary.items()
        for system, label in (("ab3p", "Ab3P"), ("bert", "BERT-SQuAD"))
    ]
    sizes = [
        f"{name}: {results['gold_pairs']:,} gold pairs, {results['questions']:,} questions."
        for name, results in sources.summary.items()
    ]
    return Table(
        "Table 1. F of Ab3P and of BERT-SQuAD.", "Benchmark", cells, notes=[INTERVALS, *sizes]
    )


def table2(sources: Sources) -> Table:
    cells = [
        Cell(name, label, results["correct_given_charmatch"][match])
        for name, results in sources.summary.items()
        for match, label in enumerate(("not charmatch", "charmatch"))
    ]
    title = "Table 2. The share of BERT's top answers that are correct, by charmatch."
    return Table(title, "Benchmark", cells, decimals=2)


def table3(sources: Sources) -> Table:
    cells = [
        Cell(str(rank), name, count)
        for name, results in sources.summary.items()
        for rank, count in enumerate(results["correct_by_rank"])
    ]
    return Table("Table 3. Correct answers by BERT's rank.", "Rank", cells, decimals=0)


def table4(sources: Sources) -> Table:
    cells = []
    for label, model in _numbered(sources).items():
        values, errors = model["coefficients"], model["errors"]
        for at, value in enumerate(values):
            interval = (value - Z * errors[at], value + Z * errors[at]) if errors else None
            footnote = "" if errors else UNIDENTIFIED
            cells.append(Cell(f"β{at}", label, value, interval=interval, footnote=footnote))
        cells += [Cell(f"β{at}", label, 0.0) for at in range(len(values), COEFFICIENTS)]
    title = (
        "Table 4. The rerankers' coefficients: z = β0 + β1 rank + β2 charmatch + β3 log(1 + freq)."
    )
    order = (
        f"Each group of models is fitted on {', '.join(sources.summary['ab3p'])}, in that order."
    )
    notes = [order, "Intervals are clustered by document."]
    return Table(title, "Model", cells, 1, notes, is_turned=True)


def table5(sources: Sources) -> Table:
    sets = len(sources.summary["ab3p"])
    cells = [
        Cell(
            "{} (M {}-{})".format(count := model["features"], (count - 1) * sets + 1, count * sets),
            model["fitted_on"],
            model["median_probability"],
        )
        for model in sources.summary["models"]
    ]
    title = "Table 5. The median probability that a reranker gives to correct answers."
    return Table(title, "Features", cells, notes=["Each is tested on the set it was fitted on."])


def reranked(sources: Sources) -> Table:
    models = sources.summary["models"]
    rows = {f"Model {number}": model for number, model in enumerate(models, start=1)}
    others = sources.summary["without_self_counts"]
    for number, model in enumerate(others, start=len(models) - len(others) + 1):
        rows[f"Model {number} without self-counts"] = model
    cells = [
        estimated(row, name, f, footnote=OWN_SET if name == model["fitted_on"] else "")
        for row, model in rows.items()
        for name, f in model["f"].items()
    ]
    cells += [estimated("Ab3P", name, f) for name, f in sources.summary["ab3p"].items()]
    note = (
        "The paper draws these values but does not print them. Without self-counts, freq leaves "
        "out the gold sets' own text."
    )
    return Table(
        "F after reranking: the values in Figures 1 and 2.",
        "System",
        cells,
        notes=[INTERVALS, note],
    )


def finder(sources: Sources) -> Table:
    title = "litmine's finder and the paper's systems, on the held-out half of each set."
    return _comparison(title, sources.summary["held_out"])


def finder_development(sources: Sources) -> Table:
    title = "litmine's finder and Ab3P on the other half, which guided the finder's design."
    sets = sources.summary["development"]
    return _comparison(
        title, {name: {s: own[s] for s in ("ab3p", "finder")} for name, own in sets.items()}
    )


def finder_whole(sources: Sources) -> Table:
    title = "The same on whole sets, half of which guided the finder's design."
    return _comparison(title, sources.summary["whole"])


def _comparison(title: str, sets: dict[str, Any]) -> Table:
    cells = []
    for name, systems in sets.items():
        for system, results in systems.items():
            row = f"{name}: {SYSTEM_LABELS[system]}"
            cells += [Cell(row, key.title(), results[key]) for key in ("precision", "recall")]
            for key, column in (
                ("f", "F"),
                ("over_ab3p", "Lead over Ab3P"),
                ("over_finder", "Lead over litmine"),
            ):
                if key in results:
                    cells.append(estimated(row, column, results[key]))
    note = (
        "The finder and the three-feature reranker are fitted without the set that they are scored "
        f"on. Leads are in F, and paired. {INTERVALS} BERT-SQuAD and its reranker are those of "
        "Tables 1 and 4; the context that follows is that of the + BERT and + both rows."
    )
    return Table(title, "System", cells, notes=[note])


def _numbered(sources: Sources) -> dict[str, dict[str, Any]]:
    """Models carry the paper's bare numbers only if they are fitted on the paper's sets."""
    papers_sets = list(dict.fromkeys(cell.row for cell in sources.published["table1"]))
    same = list(sources.summary["ab3p"]) == papers_sets
    return {
        str(number) if same else f"{number} ({model['fitted_on']})": model
        for number, model in enumerate(sources.summary["models"], start=1)
    }
