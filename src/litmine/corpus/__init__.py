"""Reading, normalising and sampling text."""
