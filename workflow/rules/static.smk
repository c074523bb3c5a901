rule static_shard:
    input:
        sentences=SENTENCES,
        words=rules.list_benchmark_words.output.words,
    output:
        text=f"{EMBEDDINGS}/static/shards/{{shard}}.txt",
        counts=f"{EMBEDDINGS}/static/shards/{{shard}}.json",
    log:
        f"{LOGS}/static_shard/{{shard}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(800, 5), minutes=(5, 0.05)),
    params:
        call=call("corpus.static_text:write_static_shard"),
    script:
        CALL


rule static_text:
    input:
        texts=expand(rules.static_shard.output.text, shard=SHARDS),
        counts=expand(rules.static_shard.output.counts, shard=SHARDS),
    output:
        text=f"{EMBEDDINGS}/static/text.txt",
        vocabulary=f"{EMBEDDINGS}/static/vocabulary.json",
    log:
        f"{LOGS}/static_text.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 0.5), minutes=(5, 0.001)),
    params:
        call=call("corpus.static_text:join_static_text"),
        min_count=settings.embeddings.min_count,
    script:
        CALL


rule train_word2vec:
    input:
        text=rules.static_text.output.text,
    output:
        vectors=f"{EMBEDDINGS}/static/word2vec-{{dimensions}}.bin",
    log:
        f"{LOGS}/word2vec-{{dimensions}}.log",
    conda:
        ENVIRONMENT
    threads: 1 if settings.deterministic else MODEL_THREADS
    resources:
        **needs(mb=(2000, 2), minutes=(10, 0.3 if settings.deterministic else 0.05)),
    params:
        call=call("vectors.word2vec:train_word2vec"),
        epochs=settings.embeddings.word2vec.epochs,
        min_count=settings.embeddings.min_count,
        seed=settings.seed,
        deterministic=settings.deterministic,
    script:
        CALL


rule train_glove:
    input:
        text=rules.static_text.output.text,
        vocabulary=rules.static_text.output.vocabulary,
    output:
        vectors=f"{EMBEDDINGS}/static/glove-{{dimensions}}.bin",
    log:
        f"{LOGS}/glove-{{dimensions}}.log",
    conda:
        ENVIRONMENT
    threads: MODEL_THREADS
    resources:
        **needs(mb=(3000, 3), minutes=(10, 0.05)),
    params:
        call=call("vectors.glove:train_glove"),
        epochs=settings.embeddings.glove.epochs,
        window=settings.embeddings.glove.window,
        seed=settings.seed,
    script:
        CALL
