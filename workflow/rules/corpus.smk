CORPUS = f"{OUT}/corpora/{{corpus}}"


rule ingest_corpus:
    input:
        dataset=DATASET.format("{corpus}"),
    output:
        shards=[f"{CORPUS}/documents/{shard}.parquet" for shard in SHARDS],
        summary=f"{CORPUS}/summary.json",
    log:
        f"{LOGS}/ingest/{{corpus}}.log",
    conda:
        ENVIRONMENT
    params:
        call=call("corpus.ingest:ingest_corpus"),
        # Fewer shards are a subset of the outputs, which alone would not rerun this rule.
        trigger=settings.shards,
    script:
        CALL


rule normalise:
    input:
        shard=f"{CORPUS}/documents/{{shard}}.parquet",
    output:
        normalised=f"{CORPUS}/sentences/{{shard}}.parquet",
    log:
        f"{LOGS}/normalise/{{corpus}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    params:
        call=call("corpus.normalise:normalise_shard"),
    script:
        CALL
