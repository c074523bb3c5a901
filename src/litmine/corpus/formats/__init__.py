"""A reader for each corpus format. `corpus.readers` chooses among them."""
