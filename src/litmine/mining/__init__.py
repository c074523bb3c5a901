"""Terms, vectors, ranking and evidence on any corpus."""
