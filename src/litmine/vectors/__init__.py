"""word2vec, vector files, the recipe that joins vectors, and similarity benchmarks."""
