rule run_ab3p:
    input:
        gold=DATASET.format("{benchmark}"),
    output:
        questions=f"{ABBREVIATIONS}/questions/{{benchmark}}.parquet",
    log:
        f"{LOGS}/ab3p/{{benchmark}}.log",
    conda:
        ENVIRONMENT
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
        answers=f"{ABBREVIATIONS}/answers/{{benchmark}}.parquet",
    log:
        f"{LOGS}/ask_bert/{{benchmark}}.log",
    conda:
        ENVIRONMENT
    threads: MODEL_THREADS
    resources:
        gpu=1,
    params:
        call=call("abbreviations.questions:write_answers"),
        context=settings.abbreviations.context,
    script:
        CALL
