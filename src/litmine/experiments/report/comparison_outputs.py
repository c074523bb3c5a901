"""The table and the figure that compare encoders."""

import numpy as np
from matplotlib.figure import Figure

from litmine.experiments.report.sources import Sources
from litmine.views import style
from litmine.views.tables import Table, estimated

INTERVALS = "Leads are paired, and intervals are 95%, over pairs."


def compare(sources: Sources) -> Table:
    baseline, cells, notes = sources.summary["baseline"], [], []
    for benchmark, results in sources.summary["benchmarks"].items():
        notes.append(f"{benchmark}: all share {results['pairs']:,} of {results['total']:,} pairs.")
        for name, own in results["systems"].items():
            kind, _, number = own["choice"].partition(" ")
            layer = int(number) if kind == "layer" else None
            cells.append(estimated(name, benchmark, own["rho"], layer=layer))
            if name != baseline:
                cells.append(estimated(name, f"{benchmark}, lead over {baseline}", own["lead"]))
            if kind and layer is None:
                notes.append(f"On it, {name} mostly took {own['choice']}.")
    notes.append(
        "Each tenth of the pairs is scored with the layer or setting that is best on the others, "
        f"and the usual one is shown. {INTERVALS}"
    )
    return Table("Spearman's rho of encoders and static vectors.", "System", cells, 3, notes)


def figure_compare(sources: Sources) -> Figure:
    benchmarks, baseline = sources.summary["benchmarks"], sources.summary["baseline"]
    figure, panels = style.panels(list(benchmarks), f"rho, less that of {baseline}", "")
    for number, (results, axes) in enumerate(zip(benchmarks.values(), panels, strict=True)):
        leads = {name: own["lead"] for name, own in results["systems"].items() if name != baseline}
        for height, (name, lead) in enumerate(leads.items()):
            value, low, high = lead or [np.nan] * 3
            is_bare = name.endswith("bare term")
            colour, label = (
                (style.ORANGE, "Bare term") if is_bare else (style.BLUE, "From a corpus")
            )
            axes.hlines(height, low, high, color=colour, alpha=0.6)
            axes.plot(value, height, "D" if is_bare else "o", color=colour, label=label)
        axes.axvline(0, color="black", linestyle="--")
        axes.set_yticks(range(len(leads)), [""] * len(leads) if number % 2 else list(leads))
        axes.set_ylim(len(leads) - 0.5, -0.5)
        figure.set_figheight(1.8 + max(2.8, 0.22 * len(leads)) * -(-len(panels) // 2))
    return style.finish(
        figure, f"Each system's lead over {baseline}", f"{INTERVALS} {sources.caption}"
    )
