"""The tests of finding every short form, and of expanding those that a text does not define."""

from litmine.experiments.report.sources import Sources
from litmine.views.tables import Cell, Table, estimated


def mentions(sources: Sources) -> Table:
    cells = []
    for half, results in sources.summary["mentions"].items():
        cells += [Cell(half, key.title(), results[key]) for key in ("precision", "recall")]
        cells.append(estimated(half, "F", results["f"]))
    sizes = " and ".join(f"{own['sentences']:,}" for own in sources.summary["mentions"].values())
    note = (
        f"The halves have {sizes} sentences of SDU-21, with the spaces around hyphens taken out. "
        "A span must match exactly. Intervals are over sentences."
    )
    return Table("Short forms found by `link_abbreviations`.", "Sentences", cells, notes=[note])


def expansion(sources: Sources) -> Table:
    cells, notes = [], []
    for test, results in sources.summary["tests"].items():
        cells += [
            estimated(f"{test}: {system}", measure, interval)
            for system, measures in results["systems"].items()
            for measure, interval in measures.items()
        ]
        bands = ", ".join(f"{right:.2f} at {score:.2f}" for score, right in results["calibration"])
        notes.append(
            f"{test}: {results['cases']:,} cases; the share right by mean score is {bands}."
        )
    notes.append(
        "Counts alone is the rule for a dictionary with no context data, on the same senses. "
        "Precision by short form gives each one equal weight. Intervals are over short forms."
    )
    return Table("Expanding short forms that a text does not define.", "Test", cells, notes=notes)
