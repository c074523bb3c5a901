# The papers' own data and settings, which are the defaults. It needs GPUs or a cluster.
reading: {skip_bad: true}
embeddings:
  extraction_shards: 4
