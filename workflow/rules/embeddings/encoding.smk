from calls import CALL, ENVIRONMENT, call, model_threads, needs
from plan import plan_of, sizes_of

plan = plan_of(config)


use rule job as cover_pairs with:
    input:
        benchmarks=plan.benchmarks,
        words=rules.list_benchmark_words.output.words,
        vocabulary=rules.static_text.output.vocabulary,
        eligible=expand(rules.merge_contexts.output.eligible, context=["long", "short"]),
        model=plan.model("base"),
    output:
        coverage=f"{plan.embeddings}/coverage.json",
    log:
        f"{plan.logs}/cover_pairs.log",
    resources:
        **needs(mb=(1500, 3)),
    params:
        call=call("experiments.embeddings.pairs:write_coverage"),


checkpoint check_pretraining:
    input:
        base=plan.model("base"),
        start=plan.model("pretraining-start"),
    output:
        verdict=f"{plan.out}/models/pretraining-obstacle.json",
    log:
        f"{plan.logs}/check_pretraining.log",
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(4000, 0)),
    params:
        call=call("experiments.embeddings.pretraining:check_pretraining"),
        is_chosen=plan.settings.embeddings.pretraining.checkpoint
        not in (None, plan.settings.embeddings.model),
    script:
        CALL


use rule job as pretrain with:
    input:
        sentences=expand(plan.sentences, shard=plan.shards),
        base=plan.model("base"),
        start=plan.model("pretraining-start"),
    output:
        folder=directory(f"{plan.out}/models/pretrained"),
        record=plan.model("pretrained"),
    log:
        f"{plan.logs}/pretrain.log",
    threads: model_threads(workflow)
    resources:
        **needs(mb=(12000, 0), minutes=(30 + plan.settings.embeddings.pretraining.steps // 100, 0)),
        gpu=1,
    params:
        call=call("experiments.embeddings.pretraining:pretrain"),
        arguments=plan.settings.embeddings.pretraining.model_dump(exclude={"checkpoint", "enabled"}),
        precision=plan.settings.precision,
        insist_on_gpu=plan.settings.insist_on_gpu,
        seed=plan.settings.seed,


use rule job as extract with:
    input:
        sample=lambda wildcards: f"{plan.embeddings}/contexts/{wildcards.context}/n{max(sizes_of(wildcards))}.parquet",
        coverage=rules.cover_pairs.output.coverage,
        encoder=plan.model("{model}"),
    output:
        sums=f"{plan.embeddings}/vectors/{{model}}/{{context}}/n{{sizes}}/shards/{{shard}}.npz",
    log:
        f"{plan.logs}/extract/{{model}}/{{context}}/n{{sizes}}/{{shard}}.log",
    threads: model_threads(workflow)
    resources:
        **needs(mb=(8000, 8), minutes=(60, 2)),
        gpu=1,
    params:
        call=call("experiments.embeddings.extraction:extract_shard"),
        sizes=sizes_of,
        layers=plan.settings.embeddings.layers,
        shards=plan.settings.embeddings.extraction_shards,
        precision=plan.settings.precision,
        insist_on_gpu=plan.settings.insist_on_gpu,


use rule job as average_vectors with:
    input:
        sums=expand(
            rules.extract.output.sums,
            shard=range(plan.settings.embeddings.extraction_shards),
            allow_missing=True,
        ),
        coverage=rules.cover_pairs.output.coverage,
    output:
        means=f"{plan.embeddings}/vectors/{{model}}/{{context}}/n{{sizes}}/means.npy",
        layout=f"{plan.embeddings}/vectors/{{model}}/{{context}}/n{{sizes}}/layout.json",
    log:
        f"{plan.logs}/average_vectors/{{model}}/{{context}}/n{{sizes}}.log",
    resources:
        **needs(mb=(600, 3)),
    params:
        call=call("experiments.embeddings.means:write_means"),
        sizes=sizes_of,
