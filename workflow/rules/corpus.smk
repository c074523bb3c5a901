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
    resources:
        **needs(mb=(1000 + 10 * settings.shards, 0), minutes=(10, 0.03)),
    params:
        call=call("corpus.ingest:ingest_corpus"),
        reading=settings.reading.model_dump(),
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
    resources:
        **needs(mb=(800, 0), minutes=(5, 0.05)),
    params:
        call=call("corpus.sentence_shards:normalise_shard"),
    script:
        CALL
