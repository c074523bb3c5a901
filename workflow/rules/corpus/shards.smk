from calls import call, needs
from plan import plan_of

plan = plan_of(config)


use rule job as ingest_corpus with:
    input:
        dataset=plan.dataset("{corpus}"),
    output:
        shards=[f"{plan.corpus}/documents/{shard}.parquet" for shard in plan.shards],
        summary=f"{plan.corpus}/summary.json",
    log:
        f"{plan.logs}/ingest/{{corpus}}.log",
    resources:
        **needs(mb=(1000 + 10 * plan.settings.shards, 0), minutes=(10, 0.03)),
    params:
        call=call("corpus.shards:ingest_corpus", version=2),
        reading=plan.settings.reading.model_dump(),
        # Fewer shards are a subset of the outputs, which alone would not rerun this rule.
        trigger=plan.settings.shards,


use rule job as normalise with:
    input:
        shard=f"{plan.corpus}/documents/{{shard}}.parquet",
    output:
        normalised=f"{plan.corpus}/sentences/{{shard}}.parquet",
    log:
        f"{plan.logs}/normalise/{{corpus}}/{{shard}}.log",
    resources:
        **needs(mb=(800, 0), minutes=(5, 0.05)),
    params:
        call=call("corpus.contexts:normalise_shard"),
