FINDER = f"{ABBREVIATIONS}/finder"
FINDER_PREDICTIONS = [f"{FINDER}/predictions/{name}.parquet" for name in GOLD_SETS]
FINDER_CONTEXT = settings.abbreviations.finder_context or settings.abbreviations.context
EARLIER = {
    "earlier_questions": rules.run_ab3p.output.questions,
    "earlier_answers": rules.join_answers.output.answers,
}
CORPUS_SHARDS = {"corpus": settings.abbreviations.corpora, "shard": SHARDS}


rule harvest_definitions:
    input:
        shard=f"{CORPUS}/documents/{{shard}}.parquet",
    output:
        harvest=f"{FINDER}/harvests/{{corpus}}/{{shard}}.json",
    log:
        f"{LOGS}/finder/harvest/{{corpus}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1500, 0), minutes=(5, 0.05)),
    params:
        call=call("abbreviations.finder.harvest:harvest_shard"),
        shards=settings.shards,
    script:
        CALL


rule build_lexicon:
    input:
        harvests=expand(rules.harvest_definitions.output.harvest, **CORPUS_SHARDS),
    output:
        lexicon=f"{FINDER}/lexicon.npz",
    log:
        f"{LOGS}/finder/lexicon.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2000, 20), minutes=(10, 0.2)),
    params:
        call=call("abbreviations.finder.lexicon_building:write_lexicon"),
    script:
        CALL


rule train_finder:
    input:
        gold=GOLD,
        lexicon=rules.build_lexicon.output.lexicon,
    output:
        model=f"{FINDER}/model.npz",
    log:
        f"{LOGS}/finder/train.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1500, 50), minutes=(10, 1)),
    params:
        call=call("abbreviations.finder.training:write_model"),
        seed=settings.seed,
    script:
        CALL


rule list_finder_questions:
    input:
        gold=DATASET.format("{benchmark}"),
        lexicon=rules.build_lexicon.output.lexicon,
    output:
        questions=f"{FINDER}/questions/{{benchmark}}.parquet",
    log:
        f"{LOGS}/finder/questions/{{benchmark}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 20)),
    params:
        call=call("abbreviations.finder.evidence:write_finder_questions"),
    script:
        CALL


use rule ask_bert as ask_bert_for_finder with:
    input:
        gold=DATASET.format("{benchmark}"),
        questions=rules.list_finder_questions.output.questions,
        model=rules.ask_bert.input.model,
        **(EARLIER if FINDER_CONTEXT == settings.abbreviations.context else {}),
    output:
        answers=f"{FINDER}/answers/{{benchmark}}/{{shard}}.parquet",
    log:
        f"{LOGS}/finder/ask_bert/{{benchmark}}/{{shard}}.log",
    params:
        **dict(rules.ask_bert.params.items()) | {"context": FINDER_CONTEXT},


use rule join_answers as join_answers_for_finder with:
    input:
        parts=expand(
            rules.ask_bert_for_finder.output.answers, shard=QUESTION_SHARDS, allow_missing=True
        ),
    output:
        answers=f"{FINDER}/answers/{{benchmark}}.parquet",
    log:
        f"{LOGS}/finder/join_answers/{{benchmark}}.log",


rule list_finder_patterns:
    input:
        gold=GOLD,
        lexicon=rules.build_lexicon.output.lexicon,
    output:
        patterns=f"{FINDER}/counts/patterns.json",
    log:
        f"{LOGS}/finder/patterns.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 20)),
    params:
        call=call("abbreviations.finder.evidence:write_finder_patterns"),
    script:
        CALL


use rule count_in_corpus as count_in_corpus_for_finder with:
    input:
        folder=rules.build_suffix_arrays.output.folder,
        patterns=rules.list_finder_patterns.output.patterns,
    output:
        counts=f"{FINDER}/counts/{{corpus}}/{{shard}}.json",
    log:
        f"{LOGS}/finder/count/{{corpus}}/{{shard}}.log",


use rule count_in_gold as count_in_gold_for_finder with:
    input:
        gold=GOLD,
        patterns=rules.list_finder_patterns.output.patterns,
    output:
        counts=f"{FINDER}/counts/gold.json",
    log:
        f"{LOGS}/finder/count/gold.log",


rule predict_unseen_set:
    input:
        gold=GOLD,
        lexicon=rules.build_lexicon.output.lexicon,
        questions=expand(rules.list_finder_questions.output.questions, benchmark=GOLD_SETS),
        answers=expand(rules.join_answers_for_finder.output.answers, benchmark=GOLD_SETS),
        patterns=rules.list_finder_patterns.output.patterns,
        corpus_counts=expand(rules.count_in_corpus_for_finder.output.counts, **CORPUS_SHARDS),
        gold_counts=rules.count_in_gold_for_finder.output.counts,
    output:
        predictions=f"{FINDER}/predictions/{{benchmark}}.parquet",
    log:
        f"{LOGS}/finder/predict/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(GOLD_SETS),
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1500, 50), minutes=(10, 1)),
    params:
        call=call("abbreviations.finder.evaluation:write_unseen_predictions"),
        corpora_hold_gold=settings.abbreviations.corpora_hold_gold,
        seed=settings.seed,
    script:
        CALL


rule compare_finder:
    input:
        gold=GOLD,
        questions=QUESTIONS,
        candidates=rules.rerank.input.candidates,
        predictions=FINDER_PREDICTIONS,
    output:
        summary=f"{ABBREVIATIONS}/summaries/finder.json",
    log:
        f"{LOGS}/finder/compare.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 50)),
    params:
        call=call("abbreviations.comparison:summarise_comparison"),
    script:
        CALL
