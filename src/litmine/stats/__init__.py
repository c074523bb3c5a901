"""Statistics shared by both studies."""
