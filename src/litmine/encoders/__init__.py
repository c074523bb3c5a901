"""Transformer models: finding, loading and running them."""

from typing import Literal

Precision = Literal["auto", "float32", "low"]
# How the vectors of a mention's pieces become one.
PoolingName = Literal["mean", "first", "last", "max"]
