rule name_corpus:
    output:
        record=MINE_DATASET,
    log:
        f"{MINE_LOGS}/name_corpus.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call=call("files.datasets:record_dataset"),
        arguments={"name": "corpus", "paths": request["paths"], "checksum": None, "problem": None},
        # A corpus may be a million files, too many to be inputs, so a digest stands for them.
        trigger=request["stamp"],
    script:
        CALL


rule store_listed:
    output:
        listed=LISTED,
    log:
        f"{MINE_LOGS}/store_listed.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call=call("mining.listing:write_listed"),
        arguments={"entries": request["listed"]},
    script:
        CALL


rule fetch_encoder:
    output:
        record=MINE_MODEL,
    log:
        f"{MINE_LOGS}/fetch_encoder.log",
    priority: 10
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call=call("encoders.models:fetch_model"),
        arguments={"name": mining.model, "setting": "--model"},
        trigger=local_model_stamp(mining.model),
    script:
        CALL


rule publish:
    input:
        terms=rules.select_terms.output.terms,
        made=f"{MINE}/vectors/{mining.method}.bin",
        shards=expand(rules.tag_terms.output.index, shard=MINE_SHARDS),
    output:
        index=directory(INDEX),
        vectors=VECTORS,
    log:
        f"{MINE_LOGS}/publish.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=(5, 0.001)),
    params:
        call=call("mining.export:publish"),
        arguments={"source": {"corpus": request["paths"], "options": asdict(mining)}},
    script:
        CALL
