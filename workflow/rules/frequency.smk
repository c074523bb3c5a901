GOLD = [DATASET.format(name) for name in GOLD_SETS]
QUESTIONS = expand(rules.run_ab3p.output.questions, benchmark=GOLD_SETS)


rule build_suffix_arrays:
    input:
        shard=f"{CORPUS}/documents/{{shard}}.parquet",
    output:
        folder=directory(f"{CORPUS}/suffix_arrays/{{shard}}"),
    log:
        f"{LOGS}/suffix_arrays/{{corpus}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 0), minutes=(5, 0.02)),
    params:
        call=call("abbreviations.suffix_array:index_shard"),
    script:
        CALL


rule list_patterns:
    input:
        gold=DATASET.format("{benchmark}"),
        questions=rules.run_ab3p.output.questions,
        answers=rules.join_answers.output.answers,
    output:
        patterns=f"{ABBREVIATIONS}/counts/{{benchmark}}/patterns.json",
    log:
        f"{LOGS}/list_patterns/{{benchmark}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("abbreviations.frequency:write_patterns"),
    script:
        CALL


rule count_in_corpus:
    input:
        folder=rules.build_suffix_arrays.output.folder,
        patterns=rules.list_patterns.output.patterns,
    output:
        counts=f"{ABBREVIATIONS}/counts/{{benchmark}}/{{corpus}}/{{shard}}.json",
    log:
        f"{LOGS}/count/{{benchmark}}/{{corpus}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 0), minutes=(2, 0.003)),
    params:
        call=call("abbreviations.frequency:count_in_index"),
    script:
        CALL


rule count_in_gold:
    input:
        gold=GOLD,
        patterns=rules.list_patterns.output.patterns,
    output:
        counts=f"{ABBREVIATIONS}/counts/{{benchmark}}/gold.json",
    log:
        f"{LOGS}/count/{{benchmark}}/gold.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("abbreviations.frequency:count_in_gold"),
    script:
        CALL


rule count_candidates:
    input:
        gold=DATASET.format("{benchmark}"),
        questions=rules.run_ab3p.output.questions,
        answers=rules.join_answers.output.answers,
        patterns=rules.list_patterns.output.patterns,
        corpus_counts=expand(
            rules.count_in_corpus.output.counts,
            corpus=settings.abbreviations.corpora,
            shard=SHARDS,
            allow_missing=True,
        ),
        gold_counts=rules.count_in_gold.output.counts,
    output:
        candidates=f"{ABBREVIATIONS}/candidates/{{benchmark}}.parquet",
    log:
        f"{LOGS}/candidates/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(GOLD_SETS),
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("abbreviations.frequency:write_candidates"),
        corpora_hold_gold=settings.abbreviations.corpora_hold_gold,
    script:
        CALL
