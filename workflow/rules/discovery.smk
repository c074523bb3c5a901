rule list_candidates:
    input:
        dataset=DATASET.format(settings.discovery.candidates),
    output:
        listed=LISTED,
    log:
        f"{MINE_LOGS}/list_candidates.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 30)),
    params:
        call=call("mining.listing:write_listed"),
        arguments={"entries": [[settings.discovery.query]]},
    script:
        CALL


rule score_discovery:
    input:
        terms=rules.select_terms.output.terms,
        shards=expand(rules.tag_terms.output.index, shard=MINE_SHARDS),
        vectors=expand(rules.apply_recipe.output.vectors, method=["word2vec", "bert", "fused"]),
        relevant=DATASET.format(settings.discovery.relevant),
        corpus=rules.gather_documents.output.summary,
    output:
        summary=f"{OUT}/mining/summaries/discovery.json",
    log:
        f"{MINE_LOGS}/score.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2000, 0.1), minutes=(10, 0.001)),
    params:
        call=call("mining.discovery:summarise_discovery"),
        arguments={"query": settings.discovery.query},
    script:
        CALL
