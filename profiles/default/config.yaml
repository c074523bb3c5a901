cores: all
# One model on the GPU at a time. With more cards, pass --resources gpu=N.
resources:
  gpu: 1
rerun-incomplete: true
scheduler: greedy
# Snakemake wakes once a timespan for every job that has ended, which at 1s is costly.
max-jobs-per-timespan: 400/4s
