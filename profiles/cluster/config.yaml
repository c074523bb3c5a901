# For any scheduler. Copy this folder and put your own submit command here; this one suits PBS Pro.
# It can use {threads}, {resources.mem_mb}, {resources.runtime} (minutes) and {resources.gpu}.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
  -l walltime=0:{resources.runtime}:0
default-resources:
  gpu: 0
jobs: 64
cores: 8
local-cores: 2
latency-wait: 60
retries: 1
rerun-incomplete: true
scheduler: greedy
max-jobs-per-timespan: 400/4s
groups:
  score_layer: scores
group-components:
  scores: 64
