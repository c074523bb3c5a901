"""Verdicts, tables, figures, the HTML report, the record and the results page."""

from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")
