rule score_layer:
    input:
        means=lambda wildcards: pass_serving(wildcards, "means.npy"),
        layout=lambda wildcards: pass_serving(wildcards, "layout.json"),
        coverage=rules.cover_pairs.output.coverage,
    output:
        score=f"{EMBEDDINGS}/scores/{{model}}/{{context}}/n{{n}}/layer{{layer}}/{{benchmark}}.json",
    log:
        f"{LOGS}/score/{{model}}/{{context}}/n{{n}}/layer{{layer}}/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(BENCHMARKS),
        layer=one_of(LAYERS),
    conda:
        ENVIRONMENT
    params:
        call=call("vectors.scoring:score_layer"),
    script:
        CALL


rule score_static:
    input:
        vectors=f"{EMBEDDINGS}/static/{{static}}.bin",
        coverage=rules.cover_pairs.output.coverage,
    output:
        score=f"{EMBEDDINGS}/scores/{{static}}/{{benchmark}}.json",
    log:
        f"{LOGS}/score/{{static}}/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(BENCHMARKS),
        static=r"(word2vec|glove)-[1-9]\d*",
    conda:
        ENVIRONMENT
    params:
        call=call("vectors.static:score_static"),
    script:
        CALL


rule score_biowordvec:
    input:
        dataset=DATASET.format("BioWordVec"),
        coverage=rules.cover_pairs.output.coverage,
    output:
        score=f"{EMBEDDINGS}/scores/biowordvec/{{benchmark}}.json",
    log:
        f"{LOGS}/score/biowordvec/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(BENCHMARKS),
    conda:
        ENVIRONMENT
    params:
        call=call("vectors.static:score_published"),
    script:
        CALL
