cores: all
rerun-incomplete: true
scheduler: greedy
# Snakemake wakes once a timespan for every job that has ended, which at 1s is costly.
max-jobs-per-timespan: 400/4s
