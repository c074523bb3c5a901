# The papers' own data and settings, which are the defaults. It needs GPUs or a cluster.
embeddings:
  extraction_shards: 4
  pretraining:
    checkpoint: dmis-lab/biobert-base-cased-v1.1
