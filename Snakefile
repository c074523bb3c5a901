from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/demo.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/questions.smk"
include: "workflow/rules/frequency.smk"
include: "workflow/rules/reranking.smk"
include: "workflow/rules/finder.smk"
include: "workflow/rules/contexts.smk"
include: "workflow/rules/static.smk"
include: "workflow/rules/encoding.smk"
include: "workflow/rules/similarity.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/page.smk"


rule all:
    default_target: True
    input:
        outputs_of("abbreviations"),
        outputs_of("embeddings"),


rule abbreviations:
    input:
        outputs_of("abbreviations"),


rule embeddings:
    input:
        outputs_of("embeddings"),


rule download:
    input:
        **all_inputs(),
