from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/calls.smk"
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
include: "workflow/rules/mining.smk"
include: "workflow/rules/recipe.smk"
include: "workflow/rules/discovery.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/page.smk"


rule all:
    default_target: True
    input:
        outputs_of("abbreviations"),
        outputs_of("embeddings"),
        rules.judge_claims.output.claims,
        rules.html_report.output.report,


rule abbreviations:
    input:
        outputs_of("abbreviations"),


rule embeddings:
    input:
        outputs_of("embeddings"),


rule recipe:
    input:
        outputs_of("mining", "recipe"),


rule discovery:
    input:
        outputs_of("mining", "discovery"),


rule download:
    input:
        **all_inputs(),
