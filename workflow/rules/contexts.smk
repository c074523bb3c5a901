SENTENCES = f"{OUT}/corpora/{settings.embeddings.corpus}/sentences/{{shard}}.parquet"
BASE_MODEL = f"{OUT}/models/base.json"


rule list_benchmark_words:
    input:
        benchmarks=[DATASET.format(name) for name in BENCHMARKS],
    output:
        words=f"{EMBEDDINGS}/words.json",
    log:
        f"{LOGS}/benchmark_words.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("vectors.benchmarks:write_benchmark_words"),
    script:
        CALL


rule scan_contexts:
    input:
        sentences=SENTENCES,
        words=rules.list_benchmark_words.output.words,
        model=BASE_MODEL,
    output:
        eligible=f"{EMBEDDINGS}/contexts/{{context}}/shards/{{shard}}.npy",
    log:
        f"{LOGS}/scan_contexts/{{context}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2000, 4), minutes=(5, 0.1)),
    params:
        call=call("corpus.contexts:scan_shard"),
        seed=settings.seed,
        cap=CONTEXT_CAP,
    script:
        CALL


rule merge_contexts:
    input:
        scans=expand(rules.scan_contexts.output.eligible, shard=SHARDS, allow_missing=True),
    output:
        eligible=f"{EMBEDDINGS}/contexts/{{context}}/eligible.npy",
    log:
        f"{LOGS}/merge_contexts/{{context}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2500, 0.2), minutes=(5, 0.005)),
    params:
        call=call("corpus.contexts:merge_scans"),
        cap=CONTEXT_CAP,
    script:
        CALL


rule sample_contexts:
    input:
        eligible=rules.merge_contexts.output.eligible,
        sentences=expand(SENTENCES, shard=SHARDS),
        words=rules.list_benchmark_words.output.words,
    output:
        sample=f"{EMBEDDINGS}/contexts/{{context}}/n{{n}}.parquet",
    log:
        f"{LOGS}/sample_contexts/{{context}}/n{{n}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1500, 3), minutes=(5, 0.01)),
    params:
        call=call("corpus.contexts:write_sample"),
        cap=CONTEXT_CAP,
    script:
        CALL
