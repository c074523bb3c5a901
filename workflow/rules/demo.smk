rule demo_corpus:
    output:
        corpus=f"{OUT}/data/demo/wikipedia-sample.jsonl",
    log:
        f"{LOGS}/demo/corpus.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("study.demo_data:write_wikipedia_sample"),
    script:
        CALL


rule demo_benchmark:
    output:
        benchmark=f"{OUT}/data/demo/SimLex-{{part}}.tsv",
    log:
        f"{LOGS}/demo/SimLex-{{part}}.log",
    wildcard_constraints:
        part="nouns|verbs",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("study.demo_data:write_simlex_part"),
    script:
        CALL


rule demo_gold_set:
    input:
        marked=f"{RESOURCES}/demo/{{name}}.txt",
    output:
        gold=f"{OUT}/data/demo/{{name}}.xml",
    log:
        f"{LOGS}/demo/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("study.demo_data:write_gold_set"),
    script:
        CALL
