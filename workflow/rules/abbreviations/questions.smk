from calls import CALL, ENVIRONMENT, call, model_threads, needs
from plan import plan_of

plan = plan_of(config)


rule run_ab3p:
    input:
        gold=plan.dataset("{benchmark}"),
    output:
        questions=f"{plan.abbreviations}/questions/{{benchmark}}.parquet",
    log:
        f"{plan.logs}/ab3p/{{benchmark}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 10), minutes=(5, 0.1)),
    params:
        call=call("experiments.abbreviations.ab3p:write_questions"),
    script:
        CALL


rule ask_bert:
    input:
        gold=plan.dataset("{benchmark}"),
        questions=rules.run_ab3p.output.questions,
        model=plan.model("questions"),
    output:
        answers=f"{plan.abbreviations}/answers/{{benchmark}}/{{shard}}.parquet",
    log:
        f"{plan.logs}/ask_bert/{{benchmark}}/{{shard}}.log",
    conda:
        ENVIRONMENT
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
    script:
        CALL


rule join_answers:
    input:
        parts=expand(rules.ask_bert.output.answers, shard=plan.question_shards, allow_missing=True),
    output:
        answers=f"{plan.abbreviations}/answers/{{benchmark}}.parquet",
    log:
        f"{plan.logs}/join_answers/{{benchmark}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("experiments.abbreviations.offsets:join_answers"),
    script:
        CALL
