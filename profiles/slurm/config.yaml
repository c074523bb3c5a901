# Add your site's own, such as: --default-resources slurm_account=NAME slurm_partition=NAME
# Rules with gpu=1 ask Slurm for one card. No total is set, so Slurm decides how many run at once.
# If your GPUs have a partition of their own, name it here and take away the ## marks.
## set-resources:
##   ask_bert: &on_gpu {slurm_partition: gpu}
##   ask_bert_for_finder: *on_gpu
##   encode_for_comparison: *on_gpu
##   encode_names: *on_gpu
##   encode_recipe_names: *on_gpu
##   encode_recipe_words: *on_gpu
##   encode_terms: *on_gpu
##   extract: *on_gpu
##   pretrain: *on_gpu
executor: slurm
jobs: 64
# The most that one job asks for. On smaller nodes, jobs ask for fewer.
cores: 8
local-cores: 2
latency-wait: 60
retries: 1
rerun-incomplete: true
scheduler: greedy
max-jobs-per-timespan: 400/4s
# Jobs of a second or two go to the queue in bundles.
groups:
  score_layer: scores
  describe_setup: captions
  table: tables
  figure: figures
  count_in_corpus: counts
  count_in_corpus_for_finder: finder_counts
group-components:
  scores: 64
  captions: 16
  tables: 16
  figures: 8
  counts: 8
  finder_counts: 8
