cores: all
# One model on the GPU at a time. With more cards, pass --resources gpu=N.
resources:
  gpu: 1
rerun-incomplete: true
scheduler: greedy
