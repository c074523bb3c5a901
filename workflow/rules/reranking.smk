rule score_systems:
    input:
        gold=GOLD,
        questions=QUESTIONS,
        answers=expand(rules.join_answers.output.answers, benchmark=GOLD_SETS),
    output:
        summary=f"{ABBREVIATIONS}/summaries/systems.json",
    log:
        f"{LOGS}/score_systems.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(800, 30)),
    params:
        call=call("abbreviations.systems:summarise_systems"),
    script:
        CALL


rule rerank:
    input:
        gold=GOLD,
        questions=QUESTIONS,
        candidates=expand(rules.count_candidates.output.candidates, benchmark=GOLD_SETS),
    output:
        summary=f"{ABBREVIATIONS}/summaries/rerankers.json",
    log:
        f"{LOGS}/rerank.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 30)),
    params:
        call=call("abbreviations.reranking:summarise_rerankers"),
    script:
        CALL
