rule cover_pairs:
    input:
        benchmarks=[DATASET.format(name) for name in BENCHMARKS],
        words=rules.list_benchmark_words.output.words,
        vocabulary=rules.static_text.output.vocabulary,
        eligible=expand(rules.merge_contexts.output.eligible, context=CONTEXTS),
        model=BASE_MODEL,
    output:
        coverage=f"{EMBEDDINGS}/coverage.json",
    log:
        f"{LOGS}/cover_pairs.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1500, 3)),
    params:
        call=call("vectors.coverage:write_coverage"),
    script:
        CALL


checkpoint check_pretraining:
    input:
        base=BASE_MODEL,
        start=f"{OUT}/models/pretraining-start.json",
    output:
        verdict=f"{OUT}/models/pretraining-obstacle.json",
    log:
        f"{LOGS}/check_pretraining.log",
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(4000, 0)),
    params:
        call=call("vectors.pretraining:check_pretraining"),
        is_chosen=settings.embeddings.pretraining.checkpoint not in (None, settings.embeddings.model),
    script:
        CALL


rule pretrain:
    input:
        sentences=expand(SENTENCES, shard=SHARDS),
        base=BASE_MODEL,
        start=f"{OUT}/models/pretraining-start.json",
    output:
        folder=directory(f"{OUT}/models/pretrained"),
        record=f"{OUT}/models/pretrained.json",
    log:
        f"{LOGS}/pretrain.log",
    conda:
        ENVIRONMENT
    threads: MODEL_THREADS
    resources:
        **needs(mb=(12000, 0), minutes=(30 + settings.embeddings.pretraining.steps // 100, 0)),
        gpu=1,
    params:
        call=call("vectors.pretraining:pretrain"),
        arguments=settings.embeddings.pretraining.model_dump(exclude={"checkpoint", "enabled"}),
        precision=settings.precision,
        insist_on_gpu=settings.insist_on_gpu,
        seed=settings.seed,
    script:
        CALL


rule extract:
    input:
        sample=sample_for_pass,
        coverage=rules.cover_pairs.output.coverage,
        encoder=f"{OUT}/models/{{model}}.json",
    output:
        sums=f"{EMBEDDINGS}/vectors/{{model}}/{{context}}/n{{sizes}}/shards/{{shard}}.npz",
    log:
        f"{LOGS}/extract/{{model}}/{{context}}/n{{sizes}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    threads: MODEL_THREADS
    resources:
        **needs(mb=(8000, 8), minutes=(60, 2)),
        gpu=1,
    params:
        call=call("vectors.extraction:extract_shard"),
        sizes=sizes_of,
        layers=settings.embeddings.layers,
        shards=settings.embeddings.extraction_shards,
        precision=settings.precision,
        insist_on_gpu=settings.insist_on_gpu,
    script:
        CALL


rule average_vectors:
    input:
        sums=expand(
            rules.extract.output.sums,
            shard=range(settings.embeddings.extraction_shards),
            allow_missing=True,
        ),
        coverage=rules.cover_pairs.output.coverage,
    output:
        means=f"{EMBEDDINGS}/vectors/{{model}}/{{context}}/n{{sizes}}/means.npy",
        layout=f"{EMBEDDINGS}/vectors/{{model}}/{{context}}/n{{sizes}}/layout.json",
    log:
        f"{LOGS}/average_vectors/{{model}}/{{context}}/n{{sizes}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 3)),
    params:
        call=call("vectors.means:write_means"),
        sizes=sizes_of,
    script:
        CALL
