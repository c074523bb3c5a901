"""Word vectors and their similarity scores."""
