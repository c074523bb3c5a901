# Minutes on a laptop, with nothing to download but models. It shows the workflow and tests no claim.
shards: 1
embeddings:
  corpus: wikipedia-sample
  benchmarks: [SimLex-verbs, SimLex-nouns]
  model: google-bert/bert-base-cased
  sizes: [1, 2]
  pilot_sizes: [1, 2]
  biowordvec: skip
  pretraining: {steps: 4, warmup_steps: 1, batch_size: 4}
abbreviations:
  gold_sets: [Demo-clinic, Demo-genes, Demo-methods, Demo-health]
  model: distilbert/distilbert-base-cased-distilled-squad
  context: sentence
  corpora: [wikipedia-sample]
  corpora_hold_gold: false
