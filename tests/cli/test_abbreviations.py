import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from litmine import find_abbreviations
from litmine.cli import parallel
from litmine.corpus.documents import Document
from litmine.experiments.abbreviations.gold import read_gold

COMMAND = [str(Path(sys.executable).with_name("litmine")), "abbreviations"]
TEXT = "At 37 °C, the heart\r\nrate (HR) rose.\x0c BP fell."


@pytest.fixture(scope="module", autouse=True)
def compiled():
    """The first use prints a notice."""
    find_abbreviations("Mean heart rate (HR) fell. BP: blood pressure")


def litmine(*arguments, text=TEXT, succeeds=True):
    ascii_locale = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [*COMMAND, *arguments], input=text.encode(), capture_output=True, env=ascii_locale
    )
    assert (done.returncode == 0) == succeeds, done.stderr
    assert (done.stderr if succeeds else done.stdout) == b""
    return (done.stdout if succeeds else done.stderr).decode()


def test_tsv_has_a_line_a_definition():
    header, row = (line.split("\t") for line in litmine("-").splitlines())
    assert " ".join(header) == "doc_id short long short_start short_end long_start long_end score"
    assert row[:7] == ["stdin", "HR", "heart rate", "27", "29", "14", "25"]


def test_json_lines_keep_the_exact_text():
    row = json.loads(litmine("-", "--format", "jsonl"))
    assert row["long"] == TEXT[row["long_start"] : row["long_end"]] == "heart\r\nrate"


def test_bioc_reads_back_as_a_gold_set(tmp_path):
    (tmp_path / "out.xml").write_text(litmine("-", "--format", "bioc"), encoding="utf-8")
    [passage] = read_gold(tmp_path / "out.xml")
    assert passage.pairs == (("HR", "heart\r\nrate"),)
    assert len(passage.text) == len(TEXT)


@pytest.mark.parametrize("form", ["tsv", "jsonl"])
def test_a_dictionary_expands_what_a_document_leaves_undefined(tmp_path, form):
    corpus = 'At rest her "blood pressure" (BP) fell by ±3 and her heart rate rose.\n' * 20
    writing = ("--dictionary", "--format", form, "--out", tmp_path / "dictionary")
    assert litmine("-", "--lines", *writing, text=corpus) == ""
    lines = litmine("-", "--format", "jsonl", "--expand", tmp_path / "dictionary").splitlines()
    defined, inferred = map(json.loads, lines)
    assert (defined["short"], defined["inferred"]) == ("HR", False)
    assert (inferred["long"], inferred["long_start"], inferred["inferred"]) == (
        "blood pressure",
        None,
        True,
    )


def test_mentions_have_a_line_a_use():
    rows = [line.split("\t") for line in litmine("-", "--mentions").splitlines()]
    assert rows[0] == ["doc_id", "short", "long", "start", "end", "source", "score"]
    assert [row[1:6] for row in rows[1:]] == [
        ["HR", "heart rate", "27", "29", "definition"],
        ["BP", "", "38", "40", "unknown"],
    ]
    assert "heart rate" not in litmine("-", "--mentions", "--min-score", "1")


def test_replace_gives_text_for_one_document_and_rows_for_several():
    text, resolved = (
        f"Mean heart rate (HR) fell; low {x} is safe.\n" for x in ("HR", "heart rate")
    )
    assert litmine("-", "--replace", text=text) == resolved
    rows = litmine("-", "--replace", "--lines", text=text + "=1+1\n")
    assert rows == f"doc_id\ttext\nstdin:1\t{resolved}stdin:2\t'=1+1\n"


def test_out_is_written_whole_or_not_at_all(tmp_path):
    (out := tmp_path / "out.tsv").write_text("earlier")
    litmine("-", "--out", out, text='{"text": "a"}\n' * 2000 + '{"text": \n', succeeds=False)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        (["-", "nowhere.txt"], TEXT, "nowhere.txt does not exist"),
        (["-"], '{"text": ', "stdin, line 1 is not JSON"),
        (["-", "--dictionary", "--format", "bioc"], TEXT, "BioC cannot hold a dictionary"),
        (["-", "--mentions", "--replace"], TEXT, "Choose one of --mentions and --replace"),
        ([__file__, "--out", __file__], TEXT, "one of the inputs"),
        (["-", "--expand", __file__], TEXT, "is not a dictionary"),
    ],
)
def test_faults_get_one_line(arguments, text, message):
    [line] = litmine(*arguments, text=text, succeeds=False).splitlines()
    assert message in line


def test_a_terminal_shows_progress():
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run(
        [*COMMAND, "-"],
        input=b"a",
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=environment,
        check=True,
    )
    os.close(terminal)
    assert b"documents" in os.read(screen, 10_000)
    os.close(screen)


def name_and_process(document):
    return document.id, os.getpid()


def test_workers_keep_the_order_and_read_only_a_little_ahead(monkeypatch):
    monkeypatch.setattr(parallel, "BATCH_DOCUMENTS", 3)
    read = []
    documents = (read.append(at) or Document(str(at), ()) for at in range(100))
    processes = set()
    for at, (name, process) in enumerate(parallel.map_documents(name_and_process, documents, 2)):
        assert name == str(at)
        assert len(read) <= at + 18
        processes.add(process)
    assert at == 99
    assert len(processes) > 1
