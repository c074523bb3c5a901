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


def test_each_number_has_a_column_and_one_row_stands_for_those_not_run():
    larger = Cell("Long 1000", "A", not_run="n is smaller", published="0.71", published_layer="6")
    other = Cell("w2v", "B", not_run="n is smaller", published="0.1")
    table = beside_published(OURS, [*PUBLISHED, larger, other])
    assert list(table.blocks()) == [
        [
            ["Method", "A, ours", "Layer", "Paper", "Paper's layer"],
            ["Long 2", "0.500", "8", "–", "–"],
            ["Long 1000", "–", "–", "0.71", "6"],
            ["w2v", "0.250", "–", "0.30", "–"],
            ["x", "undefined", "–", "–", "–"],
        ]
    ]
    assert as_markdown(table, "Preset: demo.").endswith("left out: n is smaller. Preset: demo.\n")


def test_a_turned_table_keeps_its_tsv():
    cells = [Cell("β0", "1", 0.5, interval=(0.25, 0.75))]
    turned = Table("T", "Model", cells, 2, is_turned=True)
    assert next(turned.blocks()) == [["Model", "β0", "95% interval"], ["1", "0.50", "0.25 to 0.75"]]
    assert as_tsv(turned) == as_tsv(Table("T", "Model", cells))


def test_names_stay_text():
    table = Table("TNF-α ≥ 5 µg, 細胞", "", [Cell("[a_b|c", r"50% & \x", 1.0)])
    assert r"| \[a\_b\|c | 1.000 |" in squeezed(as_markdown(table, ""))
    latex = as_latex(table, "")
    assert r"50\% \& {\textbackslash}x" in latex
    assert r"{[}a\_b\textbar{}c" in latex
    assert r"TNF-\ensuremath{\alpha} \ensuremath{\geq} 5" in latex
    assert latex.isascii()
