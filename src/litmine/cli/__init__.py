"""The `litmine` command."""
