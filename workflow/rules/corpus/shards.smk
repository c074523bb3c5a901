from calls import CALL, ENVIRONMENT, call, needs
from plan import plan_of

plan = plan_of(config)


rule ingest_corpus:
    input:
        dataset=plan.dataset("{corpus}"),
    output:
        shards=[f"{plan.corpus}/documents/{shard}.parquet" for shard in plan.shards],
        summary=f"{plan.corpus}/summary.json",
    log:
        f"{plan.logs}/ingest/{{corpus}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000 + 10 * plan.settings.shards, 0), minutes=(10, 0.03)),
    params:
        call=call("corpus.shards:ingest_corpus"),
        reading=plan.settings.reading.model_dump(),
        # Fewer shards are a subset of the outputs, which alone would not rerun this rule.
        trigger=plan.settings.shards,
    script:
        CALL


rule normalise:
    input:
        shard=f"{plan.corpus}/documents/{{shard}}.parquet",
    output:
        normalised=f"{plan.corpus}/sentences/{{shard}}.parquet",
    log:
        f"{plan.logs}/normalise/{{corpus}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(800, 0), minutes=(5, 0.05)),
    params:
        call=call("corpus.contexts:normalise_shard"),
    script:
        CALL
