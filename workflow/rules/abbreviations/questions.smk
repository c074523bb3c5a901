from calls import call, model_threads, needs
from plan import plan_of

plan = plan_of(config)


use rule job as run_ab3p with:
    input:
        gold=plan.dataset("{benchmark}"),
    output:
        questions=f"{plan.abbreviations}/questions/{{benchmark}}.parquet",
    log:
        f"{plan.logs}/ab3p/{{benchmark}}.log",
    resources:
        **needs(mb=(600, 10), minutes=(5, 0.1)),
    params:
        call=call("experiments.abbreviations.ab3p:write_questions"),


use rule job as ask_bert with:
    input:
        gold=plan.dataset("{benchmark}"),
        questions=rules.run_ab3p.output.questions,
        model=plan.model("questions"),
    output:
        answers=f"{plan.abbreviations}/answers/{{benchmark}}/{{shard}}.parquet",
    log:
        f"{plan.logs}/ask_bert/{{benchmark}}/{{shard}}.log",
    threads: model_threads(workflow)
    resources:
        **needs(mb=(6000, 50), minutes=(30, 20)),
        gpu=1,
    params:
        call=call("experiments.abbreviations.questions:write_answers"),
        context=plan.settings.abbreviations.context,
        shards=plan.settings.abbreviations.question_shards,
        precision=plan.settings.precision,
        insist_on_gpu=plan.settings.insist_on_gpu,


use rule job as join_answers with:
    input:
        parts=expand(rules.ask_bert.output.answers, shard=plan.question_shards, allow_missing=True),
    output:
        answers=f"{plan.abbreviations}/answers/{{benchmark}}.parquet",
    log:
        f"{plan.logs}/join_answers/{{benchmark}}.log",
    params:
        call=call("experiments.abbreviations.offsets:join_answers"),
