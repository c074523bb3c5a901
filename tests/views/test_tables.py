from litmine.experiments.report.sources import beside_published
from litmine.views.tables import Cell, Table, as_latex, as_markdown, as_tsv

OURS = Table("T", "Method", [Cell("Long 2", "A", 0.5, 8), Cell("w2v", "A", 0.25), Cell("x", "A")])
PUBLISHED = [
    Cell("Long 500", "A", not_run="n is smaller", published="0.70", published_layer="7=8"),
    Cell("w2v", "A", not_run="n is smaller", published="0.30"),
]


def squeezed(text):
    return " ".join(text.split())


def test_a_published_value_never_stands_in_for_ours():
    assert as_tsv(beside_published(OURS, PUBLISHED)).splitlines() == [
        "row\tcolumn\tvalue\tlow\thigh\tpublished\tnote",
        "Long 2\tA\t0.5\t\t\t\tlayer 8",
        "Long 500\tA\t\t\t\t0.70\tnot run: n is smaller; published layer 7=8",
        "w2v\tA\t0.25\t\t\t0.30\t",
        "x\tA\t\t\t\t\tundefined",
    ]


def test_markdown_shows_both_values_and_the_caption():
    text = as_markdown(beside_published(OURS, PUBLISHED), "Preset: demo.")
    assert "| Long 500 | not run / *0.70 (7=8)* | | w2v | 0.250 / *0.30* |" in squeezed(text)
    assert text.endswith("Not run: n is smaller. Preset: demo.\n")


def test_names_stay_text():
    table = Table("T", "", [Cell("a_b|c", r"50% & \x", 1.0)])
    assert r"| a\_b\|c | 1.000 |" in squeezed(as_markdown(table, ""))
    assert r"50\% \& \textbackslash{}x" in as_latex(table, "")
