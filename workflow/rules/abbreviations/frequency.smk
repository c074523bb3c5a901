from calls import call, needs
from plan import one_of, plan_of

plan = plan_of(config)


use rule job as build_suffix_arrays with:
    input:
        shard=f"{plan.corpus}/documents/{{shard}}.parquet",
    output:
        folder=directory(f"{plan.corpus}/suffix_arrays/{{shard}}"),
    log:
        f"{plan.logs}/suffix_arrays/{{corpus}}/{{shard}}.log",
    resources:
        **needs(mb=(1000, 0), minutes=(5, 0.02)),
    params:
        call=call("experiments.abbreviations.suffix_array:index_shard"),


use rule job as list_patterns with:
    input:
        gold=plan.dataset("{benchmark}"),
        questions=rules.run_ab3p.output.questions,
        answers=rules.join_answers.output.answers,
    output:
        patterns=f"{plan.abbreviations}/counts/{{benchmark}}/patterns.json",
    log:
        f"{plan.logs}/list_patterns/{{benchmark}}.log",
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("experiments.abbreviations.frequency:write_patterns"),


use rule job as count_in_corpus with:
    input:
        folder=rules.build_suffix_arrays.output.folder,
        patterns=rules.list_patterns.output.patterns,
    output:
        counts=f"{plan.abbreviations}/counts/{{benchmark}}/{{corpus}}/{{shard}}.json",
    log:
        f"{plan.logs}/count/{{benchmark}}/{{corpus}}/{{shard}}.log",
    resources:
        **needs(mb=(1000, 0), minutes=(2, 0.003)),
    params:
        call=call("experiments.abbreviations.frequency:count_in_index"),


use rule job as count_in_gold with:
    input:
        gold=plan.gold,
        patterns=rules.list_patterns.output.patterns,
    output:
        counts=f"{plan.abbreviations}/counts/{{benchmark}}/gold.json",
    log:
        f"{plan.logs}/count/{{benchmark}}/gold.log",
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("experiments.abbreviations.frequency:count_in_gold"),


use rule job as count_candidates with:
    input:
        gold=plan.dataset("{benchmark}"),
        questions=rules.run_ab3p.output.questions,
        answers=rules.join_answers.output.answers,
        patterns=rules.list_patterns.output.patterns,
        corpus_counts=expand(
            rules.count_in_corpus.output.counts,
            corpus=plan.settings.abbreviations.corpora,
            shard=plan.shards,
            allow_missing=True,
        ),
        gold_counts=rules.count_in_gold.output.counts,
    output:
        candidates=f"{plan.abbreviations}/candidates/{{benchmark}}.parquet",
    log:
        f"{plan.logs}/candidates/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(plan.gold_sets),
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("experiments.abbreviations.frequency:write_candidates"),
        corpora_hold_gold=plan.settings.abbreviations.corpora_hold_gold,
