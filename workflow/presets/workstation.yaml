# The papers' models, sample sizes and steps on a sample of their corpora: hours on one GPU.
shards: 8
cord19_release: 2020-03-13
pubmed_files: 3
reading: {skip_bad: true}
abbreviations:
  corpora: [pubmed, cord19]
  corpora_hold_gold: false
