rule score_layer:
    input:
        means=lambda wildcards: pass_serving(wildcards.model, wildcards.context, wildcards.n, "means.npy"),
        layout=lambda wildcards: pass_serving(wildcards.model, wildcards.context, wildcards.n, "layout.json"),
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
    resources:
        **needs(mb=(300, 0), minutes=(1, 0)),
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
    resources:
        **needs(minutes=(2, 0.002)),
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
    resources:
        **needs(minutes=(2, 0.002)),
    params:
        call=call("vectors.static:score_published"),
    script:
        CALL


rule collect_cosines:
    input:
        scores=scores_of_system,
        coverage=rules.cover_pairs.output.coverage,
    output:
        cosines=f"{EMBEDDINGS}/cosines/{{system}}.parquet",
    log:
        f"{LOGS}/collect_cosines/{{system}}.log",
    wildcard_constraints:
        system=one_of([*map("-".join, PASSES), *STATIC_MODELS]),
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 20)),
    params:
        call=call("vectors.cosines:collect_cosines"),
    script:
        CALL


rule measure_seed_spread:
    input:
        sums=rules.average_vectors.input.sums,
        eligible=rules.merge_contexts.output.eligible,
        words=rules.list_benchmark_words.output.words,
        coverage=rules.cover_pairs.output.coverage,
    output:
        spread=f"{EMBEDDINGS}/vectors/{{model}}/{{context}}/n{{sizes}}/spread.json",
    log:
        f"{LOGS}/seed_spread/{{model}}/{{context}}/n{{sizes}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 3), minutes=(5, 0.005)),
    params:
        call=call("vectors.spread:write_spread"),
        sizes=sizes_of,
    script:
        CALL


rule correlate:
    input:
        unpack(lambda wildcards: measures_of(*systems_of(wildcards.topic))),
        benchmarks=[DATASET.format(name) for name in BENCHMARKS],
    output:
        summary=f"{EMBEDDINGS}/summaries/{{topic}}.json",
    log:
        f"{LOGS}/correlate/{{topic}}.log",
    wildcard_constraints:
        topic="main|split|pilot",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 100), minutes=(5, 2)),
    params:
        call=call("vectors.correlations:summarise_cosines"),
        sizes=lambda wildcards: settings.embeddings.sizes_of(wildcards.topic),
    script:
        CALL


rule count_contexts:
    input:
        long=f"{EMBEDDINGS}/contexts/long/eligible.npy",
        short=f"{EMBEDDINGS}/contexts/short/eligible.npy",
        words=rules.list_benchmark_words.output.words,
        coverage=rules.cover_pairs.output.coverage,
        sentences=expand(SENTENCES, shard=SHARDS),
        model=BASE_MODEL,
    output:
        summary=f"{EMBEDDINGS}/summaries/contexts.json",
    log:
        f"{LOGS}/count_contexts.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1500, 3), minutes=(5, 0.01)),
    params:
        call=call("vectors.context_counts:summarise_contexts"),
    script:
        CALL
