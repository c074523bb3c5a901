"""The `litmine` command. Each subcommand imports what it needs, so that starting is quick."""

import io
import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from litmine.errors import LitmineError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def litmine() -> None:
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
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")
    ],
    form: Annotated[
        Literal["tsv", "jsonl", "bioc"], typer.Option("--format", help="The output's format.")
    ] = "tsv",
    dictionary: Annotated[
        bool,
        typer.Option("--dictionary", help="Print each short form's senses, not each definition."),
    ] = False,
    expand: Annotated[
        Path | None,
        typer.Option(metavar="DICTIONARY", help="Also infer undefined short forms from this file."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes to use.", show_default="all cores")
    ] = None,
) -> None:
    """Find the abbreviations that documents define, and print a line for each."""
    from litmine.cli.abbreviations import print_definitions, print_dictionary
    from litmine.cli.parallel import available_cores

    if not dictionary:
        print_definitions(files, form, expand, jobs or available_cores())
    elif expand:
        raise LitmineError("--dictionary writes the file that --expand reads. Run them in turn.")
    elif form == "bioc":
        raise LitmineError("BioC cannot hold a dictionary. Choose --format tsv or jsonl.")
    else:
        print_dictionary(files, form, jobs or available_cores())


def main() -> None:
    logging.basicConfig(format="litmine: %(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        app()
    except (LitmineError, OSError) as error:
        sys.exit(f"litmine: error: {error}")
