from litmine.files.delimited import Header, table_rows
from litmine.files.tsv import tsv_lines


def test_text_stays_text_and_reads_back():
    text = tsv_lines([["a", "b", "c", "d"], ["=SUM(A1)", "-0.5", 'x\t"y"\n\x1b', -2]])
    assert text.splitlines()[1] == '\'=SUM(A1)\t-0.5\t"x ""y""  "\t-2'
    [(_, cells)] = table_rows(text.splitlines(), Header(1, "\t", list("abcd")), "file")
    assert cells == ["=SUM(A1)", "-0.5", 'x "y"', "-2"]
