from calls import call
from plan import RESOURCES, plan_of

plan = plan_of(config)


use rule job as demo_corpus with:
    output:
        corpus=f"{plan.out}/data/demo/wikipedia-sample.jsonl",
    log:
        f"{plan.logs}/demo/corpus.log",
    params:
        call=call("experiments.setup.demo_data:write_wikipedia_sample"),


use rule job as demo_benchmark with:
    output:
        benchmark=f"{plan.out}/data/demo/SimLex-{{part}}.tsv",
    log:
        f"{plan.logs}/demo/SimLex-{{part}}.log",
    wildcard_constraints:
        part="nouns|verbs",
    params:
        call=call("experiments.setup.demo_data:write_simlex_part"),


use rule job as demo_gold_set with:
    input:
        marked=f"{RESOURCES}/demo/{{name}}.txt",
    output:
        gold=f"{plan.out}/data/demo/{{name}}.xml",
    log:
        f"{plan.logs}/demo/{{name}}.log",
    params:
        call=call("experiments.setup.demo_data:write_gold_set"),
