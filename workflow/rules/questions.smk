rule run_ab3p:
    input:
        gold=DATASET.format("{benchmark}"),
    output:
        questions=f"{ABBREVIATIONS}/questions/{{benchmark}}.parquet",
    log:
        f"{LOGS}/ab3p/{{benchmark}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 10), minutes=(5, 0.1)),
    params:
        call=call("abbreviations.ab3p:write_questions"),
    script:
        CALL


rule ask_bert:
    input:
        gold=DATASET.format("{benchmark}"),
        questions=rules.run_ab3p.output.questions,
        model=f"{OUT}/models/questions.json",
    output:
        answers=f"{ABBREVIATIONS}/answers/{{benchmark}}/{{shard}}.parquet",
    log:
        f"{LOGS}/ask_bert/{{benchmark}}/{{shard}}.log",
    conda:
        ENVIRONMENT
    threads: MODEL_THREADS
    resources:
        **needs(mb=(6000, 50), minutes=(30, 20)),
        gpu=1,
    params:
        call=call("abbreviations.questions:write_answers"),
        context=settings.abbreviations.context,
        shards=settings.abbreviations.question_shards,
        precision=settings.precision,
        insist_on_gpu=settings.insist_on_gpu,
    script:
        CALL


rule join_answers:
    input:
        parts=expand(rules.ask_bert.output.answers, shard=QUESTION_SHARDS, allow_missing=True),
    output:
        answers=f"{ABBREVIATIONS}/answers/{{benchmark}}.parquet",
    log:
        f"{LOGS}/join_answers/{{benchmark}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("abbreviations.records:join_answers"),
    script:
        CALL
