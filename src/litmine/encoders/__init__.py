"""Transformer models: finding, loading and running them."""

from typing import Literal

Precision = Literal["auto", "float32", "low"]
