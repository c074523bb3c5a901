# yaml-language-server: $schema=workflow/schemas/config.schema.json
# docs/configuration.md lists every setting. What is set here overrides the preset.

preset: demo  # demo, small, workstation or paper
data_dir: data  # what is here is used, and the rest is downloaded into it
seed: 0

# embeddings:
#   model: google-bert/bert-base-cased
#   sizes: [10, 50, 100]
# abbreviations:
#   context: sentence
