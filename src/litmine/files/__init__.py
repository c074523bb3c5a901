"""Whole-or-nothing writes, downloads and provenance."""
