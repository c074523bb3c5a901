"""Biomedical literature mining: two papers reproduced, and tools for your own corpus."""
