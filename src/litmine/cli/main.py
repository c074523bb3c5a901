"""The `litmine` command. Each subcommand imports what it needs, so that starting is quick."""

import gc
import io
import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from litmine.corpus.documents import Reading
from litmine.encoders import Precision
from litmine.errors import LitmineError, require_extra, terminal_notices
from litmine.mining.build.options import DEFAULT_MAX_TERMS, SENTENCE_MODEL, Method, MineOptions

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

INPUT = "Reading the input"
INPUT_HELP = "Files or folders; - is standard input."
IdColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column that names a document.", rich_help_panel=INPUT),
]
TextColumns = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A column of text; may be repeated.", rich_help_panel=INPUT),
]
Lines = Annotated[
    bool,
    typer.Option("--lines", help="Each line of plain text is a document.", rich_help_panel=INPUT),
]
SkipBad = Annotated[
    bool,
    typer.Option("--skip-bad", help="Go past damaged records and files.", rich_help_panel=INPUT),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Needed unless it is Unicode or Windows-1252.", rich_help_panel=INPUT
    ),
]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="What `litmine mine` made.")]
Query = Annotated[
    list[str], typer.Argument(metavar="QUERY...", help="Terms that count as one; quote a phrase.")
]
Candidates = Annotated[Path | None, typer.Option(metavar="FILE", help="Rank only these terms.")]
Top = Annotated[int, typer.Option(min=1, metavar="K", help="Rows to show.")]
Before = Annotated[
    int | None, typer.Option(min=1, metavar="YEAR", help="Use only documents of earlier years.")
]
Html = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write a page to send to a colleague.")
]
Jobs = Annotated[int | None, typer.Option(min=1, help="Cores to use.", show_default="all")]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("litmine", version("litmine"))
        raise typer.Exit


@app.callback()
def litmine(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Mine biomedical literature, and test whether BERT beats simple baselines at it."""


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def run(context: typer.Context) -> None:
    """Run the workflow in the current folder. All arguments go to Snakemake."""
    from litmine.cli.launcher import run_workflow

    run_workflow(context.args)


@app.command()
def abbreviations(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help=INPUT_HELP)],
    form: Annotated[
        Literal["tsv", "jsonl", "bioc"], typer.Option("--format", help="The output's format.")
    ] = "tsv",
    dictionary: Annotated[
        bool,
        typer.Option("--dictionary", help="Print each short form's senses, not each definition."),
    ] = False,
    mentions: Annotated[
        bool, typer.Option("--mentions", help="Print every use of a short form.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Print the text with long forms in place of short.")
    ] = False,
    min_score: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="P", help="Keep only what is at least this sure."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, whole or not at all.")
    ] = None,
    expand: Annotated[
        Path | None,
        typer.Option(metavar="DICTIONARY", help="Also infer undefined short forms from this file."),
    ] = None,
    jobs: Jobs = None,
    id_column: IdColumn = None,
    text_column: TextColumns = None,
    lines: Lines = False,
    skip_bad: SkipBad = False,
    encoding: Encoding = None,
) -> None:
    """Find the abbreviations that documents define, and print a line for each."""
    from litmine.cli.find import Mode, print_abbreviations
    from litmine.cli.parallel import available_cores
    from litmine.corpus.readers import read_documents

    asked: dict[Mode, bool] = {"dictionary": dictionary, "mentions": mentions, "replace": replace}
    modes: list[Mode] = [mode for mode, is_asked in asked.items() if is_asked] or ["definitions"]
    if len(modes) > 1:
        raise LitmineError(f"Choose one of --{' and --'.join(modes)}.")
    if dictionary and expand:
        raise LitmineError("--dictionary writes the file that --expand reads. Run them in turn.")
    if form == "bioc" and modes != ["definitions"]:
        what = {"dictionary": "a dictionary", "mentions": "mentions"}.get(modes[0], "replaced text")
        raise LitmineError(f"BioC cannot hold {what}. Choose --format tsv or jsonl.")
    if out and (out.is_dir() or any(out.resolve() == p.resolve() for p in (*files, expand) if p)):
        raise LitmineError(f"--out {out} is a folder or one of the inputs. Choose another file.")
    reading = Reading(id_column, tuple(text_column or ()), lines, skip_bad, encoding)
    documents, cores = read_documents(files, reading), jobs or available_cores()
    print_abbreviations(documents, modes[0], form, expand, min_score, out, cores)


@app.command()
def mine(
    corpus: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help=INPUT_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or one mined before.")],
    method: Annotated[
        Method, typer.Option(help="sentence is the best. bert and fused are slow without a GPU.")
    ] = MineOptions.method,
    model: Annotated[
        str | None,
        typer.Option(
            help="A Hugging Face encoder, or a folder that holds one.",
            show_default=f"{SENTENCE_MODEL} for sentence, else {MineOptions.model}",
        ),
    ] = None,
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Further terms, with any synonyms.")
    ] = None,
    max_terms: Annotated[
        int | None,
        typer.Option(
            min=2,
            help="How many of the commonest terms to keep.",
            show_default="{bert:,} for bert and fused, else {word2vec:,}".format_map(
                DEFAULT_MAX_TERMS
            ),
        ),
    ] = None,
    min_count: Annotated[
        int, typer.Option(min=1, help="Occurrences that make a word a term.")
    ] = MineOptions.min_count,
    epochs: Annotated[
        int | None,
        typer.Option(min=1, help="Passes of word2vec.", show_default="by the corpus's size"),
    ] = None,
    contexts: Annotated[
        int, typer.Option(min=1, help="Contexts that BERT reads for each term.")
    ] = MineOptions.contexts,
    precision: Annotated[
        Precision, typer.Option(help="low is faster on a CPU.")
    ] = MineOptions.precision,
    seed: Annotated[
        int, typer.Option(min=0, max=2**31 - 1, help="Seeds samples and training.")
    ] = 0,
    deterministic: Annotated[
        bool, typer.Option("--deterministic", help="Train word2vec on one core, repeatably.")
    ] = False,
    jobs: Jobs = None,
    profile: Annotated[
        str | None, typer.Option(help="slurm, cluster, or the folder of a Snakemake profile.")
    ] = None,
    id_column: IdColumn = None,
    text_column: TextColumns = None,
    lines: Lines = False,
    skip_bad: SkipBad = False,
    encoding: Encoding = None,
    year_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The column that dates a document.", rich_help_panel=INPUT
        ),
    ] = None,
) -> None:
    """Learn a vector for each term of a corpus. Run it again to resume."""
    require_extra("litmine mine", "snakemake", "gensim", "pyarrow")
    from litmine.cli.mine import mine_corpus

    model = model or (SENTENCE_MODEL if method == "sentence" else MineOptions.model)
    options = MineOptions(
        method=method,
        model=str(Path(model).resolve()) if Path(model).is_dir() else model,
        max_terms=max_terms or DEFAULT_MAX_TERMS[method],
        min_count=min_count,
        epochs=epochs,
        contexts=contexts,
        precision=precision,
        seed=seed,
        deterministic=deterministic,
        reading=Reading(
            id_column, tuple(text_column or ()), lines, skip_bad, encoding, year_column
        ),
    )
    mine_corpus(corpus, terms, out, options, jobs, profile)


@app.command()
def rank(
    folder: Folder,
    query: Query,
    candidates: Candidates = None,
    top: Top = 20,
    unseen: Annotated[
        bool, typer.Option("--unseen", help="Only terms that share no document with the query.")
    ] = False,
    by: Annotated[
        Literal["cosine", "documents"], typer.Option(help="Likeness, or shared documents.")
    ] = "cosine",
    min_frequency: Annotated[
        int, typer.Option(min=1, metavar="N", help="Only terms with this many mentions.")
    ] = 1,
    before: Before = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the rows, as PNG, PDF or SVG.")
    ] = None,
) -> None:
    """Rank terms by their likeness to a query, with the evidence for each."""
    from litmine.cli.rank import print_ranking

    print_ranking(folder, query, candidates, top, unseen, by, min_frequency, before, plot)


@app.command()
def discover(
    folder: Folder,
    query: Query,
    candidates: Candidates = None,
    top: Top = 20,
    before: Before = None,
    html: Html = None,
) -> None:
    """Rank the terms that no document yet ties to a query, by the bridges between them."""
    from litmine.cli.discover import print_leads
    from litmine.mining.queries import Mine

    leads = Mine(folder).discover(query, candidates=candidates, top=top, before=before)
    print_leads(query, leads, before, html)


@app.command()
def explain(
    folder: Folder,
    term: Annotated[str, typer.Argument(metavar="TERM", help="The query.")],
    other: Annotated[str, typer.Argument(metavar="TERM", help="The candidate.")],
    before: Before = None,
    html: Html = None,
) -> None:
    """Show what ties two terms: their bridges, and any documents that hold both."""
    from litmine.cli.discover import print_explanation
    from litmine.mining.queries import Mine

    print_explanation(term, Mine(folder).explain(term, other, before=before), before, html)


@app.command()
def backtest(
    folder: Folder,
    cut: Annotated[int, typer.Option(metavar="YEAR", help="The last year that counts as known.")],
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms to ask about, not random phrases.")
    ] = None,
    candidates: Candidates = None,
) -> None:
    """Test whether the leads that discover would have given came true, against frequency."""
    from litmine.cli.discover import print_backtest

    print_backtest(folder, cut, queries, candidates)


@app.command()
def evaluate(
    vectors: Annotated[
        Path, typer.Argument(metavar="VECTORS", help="A word2vec or GloVe file, or a mined folder.")
    ],
    benchmarks: Annotated[
        list[Path], typer.Argument(metavar="BENCHMARK...", help="Files of rated pairs.")
    ],
) -> None:
    """Score vectors against human ratings of similarity."""
    from litmine.mining.evaluation import Evaluation, evaluate_vectors
    from litmine.views.terminal import print_records

    print_records(Evaluation._fields, evaluate_vectors(vectors, benchmarks))


def main() -> None:
    logging.basicConfig(handlers=[terminal_notices()])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        app()
    except (LitmineError, OSError) as error:
        sys.exit(f"litmine: error: {error}")
    finally:
        gc.freeze()  # Otherwise a short run spends a quarter of its time collecting at exit.
