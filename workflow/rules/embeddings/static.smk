from calls import call, model_threads, needs
from plan import plan_of

plan = plan_of(config)


use rule job as static_shard with:
    input:
        sentences=plan.sentences,
        words=rules.list_benchmark_words.output.words,
    output:
        text=f"{plan.embeddings}/static/shards/{{shard}}.txt",
        counts=f"{plan.embeddings}/static/shards/{{shard}}.json",
    log:
        f"{plan.logs}/static_shard/{{shard}}.log",
    resources:
        **needs(mb=(800, 5), minutes=(5, 0.05)),
    params:
        call=call("experiments.embeddings.static:write_static_shard"),


use rule job as static_text with:
    input:
        texts=expand(rules.static_shard.output.text, shard=plan.shards),
        counts=expand(rules.static_shard.output.counts, shard=plan.shards),
    output:
        text=f"{plan.embeddings}/static/text.txt",
        vocabulary=f"{plan.embeddings}/static/vocabulary.json",
    log:
        f"{plan.logs}/static_text.log",
    resources:
        **needs(mb=(1000, 0.5), minutes=(5, 0.001)),
    params:
        call=call("experiments.embeddings.static:join_static_text"),
        min_count=plan.settings.embeddings.min_count,


use rule job as train_word2vec with:
    input:
        text=rules.static_text.output.text,
    output:
        vectors=f"{plan.embeddings}/static/word2vec-{{dimensions}}.bin",
    log:
        f"{plan.logs}/word2vec-{{dimensions}}.log",
    threads: 1 if plan.settings.deterministic else model_threads(workflow)
    resources:
        **needs(mb=(2000, 2), minutes=(10, 0.3 if plan.settings.deterministic else 0.05)),
    params:
        call=call("vectors.word2vec:train_word2vec"),
        epochs=plan.settings.embeddings.word2vec.epochs,
        min_count=plan.settings.embeddings.min_count,
        seed=plan.settings.seed,
        deterministic=plan.settings.deterministic,


use rule job as train_glove with:
    input:
        text=rules.static_text.output.text,
        vocabulary=rules.static_text.output.vocabulary,
    output:
        vectors=f"{plan.embeddings}/static/glove-{{dimensions}}.bin",
    log:
        f"{plan.logs}/glove-{{dimensions}}.log",
    threads: model_threads(workflow)
    resources:
        **needs(mb=(3000, 3), minutes=(10, 0.05)),
    params:
        call=call("experiments.embeddings.glove:train_glove"),
        epochs=plan.settings.embeddings.glove.epochs,
        window=plan.settings.embeddings.glove.window,
        seed=plan.settings.seed,
