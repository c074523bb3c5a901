"""Abbreviation definitions: the systems that find them and the scorer."""
