from calls import call, needs
from plan import plan_of

plan = plan_of(config)
# Figures 3 and 4 count up to 5,000 contexts a word, whatever is sampled.
CONTEXT_CAP = max(5000, *plan.passes["base", "long"])


use rule job as list_benchmark_words with:
    input:
        benchmarks=plan.benchmarks,
    output:
        words=f"{plan.embeddings}/words.json",
    log:
        f"{plan.logs}/benchmark_words.log",
    params:
        call=call("experiments.embeddings.pairs:write_benchmark_words"),


use rule job as scan_contexts with:
    input:
        sentences=plan.sentences,
        words=rules.list_benchmark_words.output.words,
        model=plan.model("base"),
    output:
        eligible=f"{plan.embeddings}/contexts/{{context}}/shards/{{shard}}.npy",
    log:
        f"{plan.logs}/scan_contexts/{{context}}/{{shard}}.log",
    resources:
        **needs(mb=(2000, 4), minutes=(5, 0.1)),
    params:
        call=call("experiments.embeddings.sampling:scan_shard"),
        seed=plan.settings.seed,
        cap=CONTEXT_CAP,


use rule job as merge_contexts with:
    input:
        scans=expand(rules.scan_contexts.output.eligible, shard=plan.shards, allow_missing=True),
    output:
        eligible=f"{plan.embeddings}/contexts/{{context}}/eligible.npy",
    log:
        f"{plan.logs}/merge_contexts/{{context}}.log",
    resources:
        **needs(mb=(2500, 0.2), minutes=(5, 0.005)),
    params:
        call=call("experiments.embeddings.sampling:merge_scans"),
        cap=CONTEXT_CAP,


use rule job as sample_contexts with:
    input:
        eligible=rules.merge_contexts.output.eligible,
        sentences=expand(plan.sentences, shard=plan.shards),
        words=rules.list_benchmark_words.output.words,
    output:
        sample=f"{plan.embeddings}/contexts/{{context}}/n{{n}}.parquet",
    log:
        f"{plan.logs}/sample_contexts/{{context}}/n{{n}}.log",
    resources:
        **needs(mb=(1500, 3), minutes=(5, 0.01)),
    params:
        call=call("experiments.embeddings.sampling:write_sample"),
        cap=CONTEXT_CAP,
