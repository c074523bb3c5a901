"""Tables, figures and the results page."""

from pathlib import Path

ASSETS = Path(__file__).with_name("assets")
