from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/questions.smk"
include: "workflow/rules/frequency.smk"
include: "workflow/rules/contexts.smk"
include: "workflow/rules/static.smk"
include: "workflow/rules/encoding.smk"
include: "workflow/rules/similarity.smk"
