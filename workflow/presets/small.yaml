# The papers' benchmarks, whole, with a sample of their corpora and a stand-in for BioBERT.
shards: 4
cord19_release: 2020-03-13
pubmed_files: 3
precision: low
embeddings:
  model: google-bert/bert-base-cased
  sizes: [10, 50, 100]
  pilot_sizes: [2, 5]  # So few steps test no claim, so this pass is kept short.
  biowordvec: if-present
  pretraining: {steps: 24, warmup_steps: 2}
abbreviations:
  finder_context: sentence
  corpora: [pubmed, cord19]
  corpora_hold_gold: false
compare:
  models:
    - google-bert/bert-base-cased
    - distilbert/distilbert-base-uncased
    - sentence-transformers/all-mpnet-base-v2
    - sentence-transformers/all-MiniLM-L6-v2
  poolings: [mean, first, last, max]
  model_seeds: {sentence-transformers/all-MiniLM-L6-v2: [0, 1]}
  word2vec_corpus: pubmed
  # The dearest of the four default settings is left out, to keep this part near an hour.
  word2vec: [{window: 5, epochs: 5}, {window: 2, epochs: 5}, {window: 2, epochs: 15}]
