# The including file sets `mining` (the options), MINE, MINE_SHARDS, MINE_DATASET, MINE_MODEL,
# MINE_LOGS and LISTED.
MINE_DOCUMENTS = f"{MINE}/documents/{{shard}}.parquet"


rule gather_documents:
    input:
        dataset=MINE_DATASET,
    output:
        shards=expand(MINE_DOCUMENTS, shard=MINE_SHARDS),
        summary=f"{MINE}/corpus.json",
    log:
        f"{MINE_LOGS}/gather_documents.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000 + 10 * len(MINE_SHARDS), 0), minutes=(10, 0.03)),
    params:
        call=call("corpus.ingest:ingest_corpus"),
        arguments={"corpus": "to mine", "reading": vars(mining.reading), "exclude": mining.exclude},
        trigger=len(MINE_SHARDS),
    script:
        CALL


rule survey_terms:
    input:
        shard=MINE_DOCUMENTS,
    output:
        survey=f"{MINE}/surveys/{{shard}}.json",
    log:
        f"{MINE_LOGS}/survey/{{shard}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2000, 2), minutes=(5, 0.1)),
    params:
        call=call("mining.survey:survey_shard", reads=[SHIPPED_MODEL]),
    script:
        CALL


rule list_terms:
    input:
        surveys=expand(rules.survey_terms.output.survey, shard=MINE_SHARDS),
        listed=LISTED,
    output:
        lexicon=f"{MINE}/lexicon.json",
    log:
        f"{MINE_LOGS}/list_terms.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2500, 2), minutes=(5, 0.01)),
    params:
        call=call("mining.lexicon:write_lexicon"),
        min_count=mining.min_count,
    script:
        CALL


rule tag_terms:
    input:
        shard=MINE_DOCUMENTS,
        lexicon=rules.list_terms.output.lexicon,
    output:
        index=f"{MINE}/tagged/{{shard}}.sqlite",
        text=f"{MINE}/tagged/{{shard}}.txt",
        counts=f"{MINE}/tagged/{{shard}}.json",
    log:
        f"{MINE_LOGS}/tag/{{shard}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 15), minutes=(5, 0.1)),
    params:
        call=call("mining.tagging:tag_shard"),
    script:
        CALL


rule select_terms:
    input:
        lexicon=rules.list_terms.output.lexicon,
        counts=expand(rules.tag_terms.output.counts, shard=MINE_SHARDS),
    output:
        terms=f"{MINE}/terms.json",
    log:
        f"{MINE_LOGS}/select_terms.log",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 5), minutes=(5, 0.01)),
    params:
        call=call("mining.selection:select_terms"),
        max_terms=mining.max_terms,
        min_count=mining.min_count,
        listed_min_count=mining.listed_min_count,
    script:
        CALL


rule train_term_word2vec:
    input:
        texts=expand(rules.tag_terms.output.text, shard=MINE_SHARDS),
    output:
        vectors=f"{MINE}/word2vec.bin",
    log:
        f"{MINE_LOGS}/word2vec.log",
    conda:
        ENVIRONMENT
    threads: 1 if mining.deterministic else MODEL_THREADS
    resources:
        **needs(mb=(2000, 2), minutes=(10, 0.3 if mining.deterministic else 0.05)),
    params:
        call=call("mining.static:train_static"),
        seed=mining.seed,
        deterministic=mining.deterministic,
    script:
        CALL


rule sample_term_contexts:
    input:
        shard=MINE_DOCUMENTS,
        terms=rules.select_terms.output.terms,
        model=MINE_MODEL,
    output:
        sample=f"{MINE}/contexts/{{shard}}.parquet",
    log:
        f"{MINE_LOGS}/contexts/{{shard}}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2000, 0), minutes=(5, 0.1)),
    params:
        call=call("mining.contexts:sample_shard"),
        n=mining.contexts,
        seed=mining.seed,
    script:
        CALL


rule encode_terms:
    input:
        samples=expand(rules.sample_term_contexts.output.sample, shard=MINE_SHARDS),
        terms=rules.select_terms.output.terms,
        model=MINE_MODEL,
    output:
        means=f"{MINE}/layers.npz",
    log:
        f"{MINE_LOGS}/encode_terms.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: MODEL_THREADS
    resources:
        **needs(mb=(4000 + mining.max_terms // 10, 0), minutes=(30, 1)),
        gpu=1,
    params:
        call=call("mining.encoding:encode_terms"),
        n=mining.contexts,
        precision=mining.precision,
    script:
        CALL


rule apply_recipe:
    input:
        unpack(ingredients),
        terms=rules.select_terms.output.terms,
    output:
        vectors=f"{MINE}/vectors/{{method}}.bin",
    log:
        f"{MINE_LOGS}/recipe/{{method}}.log",
    wildcard_constraints:
        method="word2vec|bert|fused",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 3)),
    params:
        call=call("mining.export:write_term_vectors"),
    script:
        CALL
