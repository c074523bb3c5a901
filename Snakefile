import sys

from snakemake.utils import min_version

min_version("9.27")
sys.path.insert(0, f"{workflow.basedir}/workflow")

from calls import share_one_gpu
from plan import plan_of

plan = plan_of(config)


report: "workflow/report/workflow.rst"


onstart:
    share_one_gpu(workflow)


wildcard_constraints:
    benchmark="[^/]+",
    context="long|short",
    corpus="[^/]+",
    layer=r"\d+",
    model="base|pretrained",
    n=r"[1-9]\d*",
    name="[^/]+",
    part="[^/]+",
    topic="[^/]+",
    shard=r"\d+",
    sizes=r"\d+(-\d+)*",
    study="embeddings|comparison|abbreviations|expansion|mining",


include: "workflow/rules/setup/job.smk"
include: "workflow/rules/setup/data.smk"
include: "workflow/rules/setup/demo.smk"
include: "workflow/rules/corpus/shards.smk"
include: "workflow/rules/abbreviations/questions.smk"
include: "workflow/rules/abbreviations/frequency.smk"
include: "workflow/rules/abbreviations/reranking.smk"
include: "workflow/rules/finder/finder.smk"
include: "workflow/rules/finder/expander.smk"
include: "workflow/rules/embeddings/contexts.smk"
include: "workflow/rules/embeddings/static.smk"
include: "workflow/rules/embeddings/encoding.smk"
include: "workflow/rules/embeddings/similarity.smk"
include: "workflow/rules/comparison/comparison.smk"
include: "workflow/rules/mining/discovery.smk"
include: "workflow/rules/mining/recipe.smk"
include: "workflow/rules/mining/backtest.smk"
include: "workflow/rules/report/report.smk"
include: "workflow/rules/report/page.smk"


rule all:
    default_target: True
    input:
        plan.outputs_of("abbreviations"),
        plan.outputs_of("embeddings"),
        rules.judge_claims.output.claims,
        rules.html_report.output.report,


rule abbreviations:
    input:
        plan.outputs_of("abbreviations"),


rule embeddings:
    input:
        plan.outputs_of("embeddings"),


rule compare:
    input:
        plan.outputs_of("comparison"),


rule expansion:
    input:
        plan.outputs_of("expansion"),


rule recipe:
    input:
        plan.outputs_of("mining", "recipe"),


rule discovery:
    input:
        plan.outputs_of("mining", "discovery"),


rule backtest:
    input:
        plan.outputs_of("mining", "backtest", "passes"),


rule download:
    input:
        **plan.inputs(),
