"""What a run of the studies is to do: its settings and where its data lies."""
