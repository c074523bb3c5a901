"""The `litmine` command. Each subcommand imports what it needs, so that starting is quick."""

import sys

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


def main() -> None:
    try:
        app()
    except LitmineError as error:
        sys.exit(f"litmine: error: {error}")
