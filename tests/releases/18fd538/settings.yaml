# Every setting of this release.
preset: demo
data_dir: data
seed: 0
shards: 64
precision: auto
deterministic: false
cord19_release: '2022-06-02'
pubmed_files: null
datasets:
  Mine: [pairs.tsv]
sources:
  SH: {url: 'http://127.0.0.1/SH.xml', checksum: 'md5:0123abcd'}
reading:
  id_column: null
  text_columns: []
  lines: false
  skip_bad: false
embeddings:
  corpus: cord19
  benchmarks: [Bio-SimVerb, Bio-SimLex]
  model: dmis-lab/biobert-v1.1
  layers: 12
  sizes: [500, 1000, 5000]
  pilot_sizes: [10, 50, 100, 500, 1000]
  min_count: 5
  extraction_shards: 1
  biowordvec: download
  word2vec: {epochs: 5}
  glove: {epochs: 25, window: 15}
  pretraining: {checkpoint: null, steps: 100000, warmup_steps: 10000, batch_size: 32,
    sequence_pieces: 128, learning_rate: 5.0e-05}
abbreviations:
  gold_sets: [Ab3P, BIOADI, MEDSTRACT, SH]
  model: google-bert/bert-large-uncased-whole-word-masking-finetuned-squad
  context: passage
  question_shards: 1
  corpora: [pubmed]
  corpora_hold_gold: true
recipe:
  checks: [UMNSRS-sim, UMNSRS-rel, MayoSRS]
discovery: {corpus: cord19, exclude: covid|sars-cov-2|2019-ncov, query: coronavirus,
  candidates: DrugBank, relevant: trial-drugs, min_count: 5, contexts: 10}
