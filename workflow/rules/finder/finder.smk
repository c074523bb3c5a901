from calls import call, needs
from plan import one_of, plan_of

plan = plan_of(config)
FINDER = f"{plan.abbreviations}/finder"
FINDER_CONTEXT = plan.settings.abbreviations.finder_context or plan.settings.abbreviations.context
EARLIER = {
    "earlier_questions": rules.run_ab3p.output.questions,
    "earlier_answers": rules.join_answers.output.answers,
}
CORPUS_SHARDS = {"corpus": plan.settings.abbreviations.corpora, "shard": plan.shards}


use rule job as harvest_definitions with:
    input:
        shard=f"{plan.corpus}/documents/{{shard}}.parquet",
    output:
        harvest=f"{FINDER}/harvests/{{corpus}}/{{shard}}.json",
    log:
        f"{plan.logs}/finder/harvest/{{corpus}}/{{shard}}.log",
    resources:
        **needs(mb=(1500, 0), minutes=(5, 0.05)),
    params:
        call=call("experiments.finder.lexicon:harvest_shard", version=2),
        shards=plan.settings.shards,


use rule job as build_lexicon with:
    input:
        harvests=expand(rules.harvest_definitions.output.harvest, **CORPUS_SHARDS),
    output:
        lexicon=f"{FINDER}/lexicon.npz",
    log:
        f"{plan.logs}/finder/lexicon.log",
    resources:
        **needs(mb=(2000, 20), minutes=(10, 0.2)),
    params:
        call=call("experiments.finder.lexicon:write_lexicon", version=2),


use rule job as train_finder with:
    input:
        gold=plan.gold,
        lexicon=rules.build_lexicon.output.lexicon,
    output:
        model=f"{FINDER}/model.npz",
    log:
        f"{plan.logs}/finder/train.log",
    resources:
        **needs(mb=(1500, 50), minutes=(10, 1)),
    params:
        call=call("experiments.finder.training:write_model", version=2),
        seed=plan.settings.seed,


use rule job as list_finder_questions with:
    input:
        gold=plan.dataset("{benchmark}"),
        lexicon=rules.build_lexicon.output.lexicon,
    output:
        questions=f"{FINDER}/questions/{{benchmark}}.parquet",
    log:
        f"{plan.logs}/finder/questions/{{benchmark}}.log",
    resources:
        **needs(mb=(1000, 20)),
    params:
        call=call("experiments.finder.evidence:write_finder_questions", version=2),


use rule ask_bert as ask_bert_for_finder with:
    input:
        **(EARLIER if FINDER_CONTEXT == plan.settings.abbreviations.context else {}),
        gold=plan.dataset("{benchmark}"),
        questions=rules.list_finder_questions.output.questions,
        model=rules.ask_bert.input.model,
    output:
        answers=f"{FINDER}/answers/{{benchmark}}/{{shard}}.parquet",
    log:
        f"{plan.logs}/finder/ask_bert/{{benchmark}}/{{shard}}.log",
    params:
        **dict(rules.ask_bert.params.items()) | {"context": FINDER_CONTEXT},


use rule join_answers as join_answers_for_finder with:
    input:
        parts=expand(
            rules.ask_bert_for_finder.output.answers,
            shard=plan.question_shards,
            allow_missing=True,
        ),
    output:
        answers=f"{FINDER}/answers/{{benchmark}}.parquet",
    log:
        f"{plan.logs}/finder/join_answers/{{benchmark}}.log",


use rule job as list_finder_patterns with:
    input:
        gold=plan.gold,
        lexicon=rules.build_lexicon.output.lexicon,
    output:
        patterns=f"{FINDER}/counts/patterns.json",
    log:
        f"{plan.logs}/finder/patterns.log",
    resources:
        **needs(mb=(1000, 20)),
    params:
        call=call("experiments.finder.evidence:write_finder_patterns", version=2),


use rule count_in_corpus as count_in_corpus_for_finder with:
    input:
        folder=rules.build_suffix_arrays.output.folder,
        patterns=rules.list_finder_patterns.output.patterns,
    output:
        counts=f"{FINDER}/counts/{{corpus}}/{{shard}}.json",
    log:
        f"{plan.logs}/finder/count/{{corpus}}/{{shard}}.log",


use rule count_in_gold as count_in_gold_for_finder with:
    input:
        gold=plan.gold,
        patterns=rules.list_finder_patterns.output.patterns,
    output:
        counts=f"{FINDER}/counts/gold.json",
    log:
        f"{plan.logs}/finder/count/gold.log",


use rule job as predict_unseen_set with:
    input:
        gold=plan.gold,
        lexicon=rules.build_lexicon.output.lexicon,
        questions=expand(rules.list_finder_questions.output.questions, benchmark=plan.gold_sets),
        answers=expand(rules.join_answers_for_finder.output.answers, benchmark=plan.gold_sets),
        patterns=rules.list_finder_patterns.output.patterns,
        corpus_counts=expand(rules.count_in_corpus_for_finder.output.counts, **CORPUS_SHARDS),
        gold_counts=rules.count_in_gold_for_finder.output.counts,
    output:
        predictions=f"{FINDER}/predictions/{{benchmark}}.parquet",
    log:
        f"{plan.logs}/finder/predict/{{benchmark}}.log",
    wildcard_constraints:
        benchmark=one_of(plan.gold_sets),
    resources:
        **needs(mb=(1500, 50), minutes=(10, 1)),
    params:
        call=call("experiments.finder.evaluation:write_unseen_predictions", version=2),
        corpora_hold_gold=plan.settings.abbreviations.corpora_hold_gold,
        seed=plan.settings.seed,


use rule job as compare_finder with:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        candidates=rules.rerank.input.candidates,
        predictions=plan.of_gold_sets("finder/predictions"),
    output:
        summary=f"{plan.abbreviations}/summaries/finder.json",
    log:
        f"{plan.logs}/finder/compare.log",
    resources:
        **needs(mb=(1000, 50)),
    params:
        call=call("experiments.finder.evaluation:summarise_comparison", version=2),
