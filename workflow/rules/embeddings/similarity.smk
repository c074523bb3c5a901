from calls import call, needs
from plan import one_of, plan_of, sizes_of

plan = plan_of(config)


use rule job as score_layer with:
    input:
        means=lambda wildcards: plan.of_pass(
            wildcards.model, wildcards.context, wildcards.n, "means.npy"
        ),
        layout=lambda wildcards: plan.of_pass(
            wildcards.model, wildcards.context, wildcards.n, "layout.json"
        ),
        coverage=rules.cover_pairs.output.coverage,
    output:
        score=f"{plan.embeddings}/scores/{{model}}/{{context}}/n{{n}}/layer{{layer}}/{{benchmark}}.json",
    log:
        f"{plan.logs}/score/{{model}}/{{context}}/n{{n}}/layer{{layer}}/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(plan.settings.embeddings.benchmarks),
        layer=one_of(plan.layers),
    resources:
        **needs(mb=(300, 0), minutes=(1, 0)),
    params:
        call=call("experiments.embeddings.scoring:score_layer"),


use rule job as score_static with:
    input:
        vectors=f"{plan.embeddings}/static/{{static}}.bin",
        coverage=rules.cover_pairs.output.coverage,
    output:
        score=f"{plan.embeddings}/scores/{{static}}/{{benchmark}}.json",
    log:
        f"{plan.logs}/score/{{static}}/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(plan.settings.embeddings.benchmarks),
        static=r"(word2vec|glove)-[1-9]\d*",
    resources:
        **needs(minutes=(2, 0.002)),
    params:
        call=call("experiments.embeddings.static:score_static"),


use rule job as score_biowordvec with:
    input:
        dataset=plan.dataset("BioWordVec"),
        coverage=rules.cover_pairs.output.coverage,
    output:
        score=f"{plan.embeddings}/scores/biowordvec/{{benchmark}}.json",
    log:
        f"{plan.logs}/score/biowordvec/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(plan.settings.embeddings.benchmarks),
    resources:
        **needs(minutes=(2, 0.002)),
    params:
        call=call("experiments.embeddings.static:score_published"),


use rule job as collect_cosines with:
    input:
        scores=lambda wildcards: plan.scores_of(wildcards.system),
        coverage=rules.cover_pairs.output.coverage,
    output:
        cosines=f"{plan.embeddings}/cosines/{{system}}.parquet",
    log:
        f"{plan.logs}/collect_cosines/{{system}}.log",
    wildcard_constraints:
        system=one_of(plan.systems),
    resources:
        **needs(mb=(600, 20)),
    params:
        call=call("experiments.embeddings.correlations:collect_cosines"),


use rule job as measure_seed_spread with:
    input:
        sums=rules.average_vectors.input.sums,
        eligible=rules.merge_contexts.output.eligible,
        words=rules.list_benchmark_words.output.words,
        coverage=rules.cover_pairs.output.coverage,
    output:
        spread=f"{plan.embeddings}/vectors/{{model}}/{{context}}/n{{sizes}}/spread.json",
    log:
        f"{plan.logs}/seed_spread/{{model}}/{{context}}/n{{sizes}}.log",
    resources:
        **needs(mb=(600, 3), minutes=(5, 0.005)),
    params:
        call=call("experiments.embeddings.means:write_spread"),
        sizes=sizes_of,


use rule job as correlate with:
    input:
        unpack(lambda wildcards: plan.compared_in([wildcards.topic], checkpoints)),
        benchmarks=plan.benchmarks,
    output:
        summary=f"{plan.embeddings}/summaries/{{topic}}.json",
    log:
        f"{plan.logs}/correlate/{{topic}}.log",
    wildcard_constraints:
        topic="main|split|pilot",
    resources:
        **needs(mb=(1000, 100), minutes=(5, 2)),
    params:
        call=call("experiments.embeddings.correlations:summarise_cosines"),
        sizes=lambda wildcards: plan.settings.embeddings.sizes_of(wildcards.topic),


use rule job as measure_embedding_claims with:
    input:
        unpack(lambda _: plan.compared_in(["main", "pilot"], checkpoints)),
        benchmarks=plan.benchmarks,
    output:
        findings=f"{plan.embeddings}/findings.json",
    log:
        f"{plan.logs}/claims/embeddings.log",
    resources:
        **needs(mb=(1000, 100), minutes=(5, 2)),
    params:
        call=call("experiments.embeddings.claims:write_findings"),


use rule job as count_contexts with:
    input:
        long=f"{plan.embeddings}/contexts/long/eligible.npy",
        short=f"{plan.embeddings}/contexts/short/eligible.npy",
        words=rules.list_benchmark_words.output.words,
        coverage=rules.cover_pairs.output.coverage,
        sentences=expand(plan.sentences, shard=plan.shards),
        model=plan.model("base"),
    output:
        summary=f"{plan.embeddings}/summaries/contexts.json",
    log:
        f"{plan.logs}/count_contexts.log",
    resources:
        **needs(mb=(1500, 3), minutes=(5, 0.01)),
    params:
        call=call("experiments.embeddings.sampling:summarise_contexts"),
