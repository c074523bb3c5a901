from calls import CALL, ENVIRONMENT, call, needs
from plan import RESOURCES, plan_of

plan = plan_of(config)


rule demo_corpus:
    output:
        corpus=f"{plan.out}/data/demo/wikipedia-sample.jsonl",
    log:
        f"{plan.logs}/demo/corpus.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("experiments.setup.demo_data:write_wikipedia_sample"),
    script:
        CALL


rule demo_benchmark:
    output:
        benchmark=f"{plan.out}/data/demo/SimLex-{{part}}.tsv",
    log:
        f"{plan.logs}/demo/SimLex-{{part}}.log",
    wildcard_constraints:
        part="nouns|verbs",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("experiments.setup.demo_data:write_simlex_part"),
    script:
        CALL


rule demo_gold_set:
    input:
        marked=f"{RESOURCES}/demo/{{name}}.txt",
    output:
        gold=f"{plan.out}/data/demo/{{name}}.xml",
    log:
        f"{plan.logs}/demo/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("experiments.setup.demo_data:write_gold_set"),
    script:
        CALL
