from calls import CALL, ENVIRONMENT, call, needs
from plan import plan_of

plan = plan_of(config)


rule score_systems:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        answers=expand(rules.join_answers.output.answers, benchmark=plan.gold_sets),
    output:
        summary=f"{plan.abbreviations}/summaries/systems.json",
    log:
        f"{plan.logs}/score_systems.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(800, 30)),
    params:
        call=call("experiments.abbreviations.answers:summarise_systems"),
    script:
        CALL


rule rerank:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        candidates=expand(rules.count_candidates.output.candidates, benchmark=plan.gold_sets),
    output:
        summary=f"{plan.abbreviations}/summaries/rerankers.json",
    log:
        f"{plan.logs}/rerank.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 30)),
    params:
        call=call("experiments.abbreviations.reranking:summarise_rerankers"),
    script:
        CALL


rule measure_abbreviation_claims:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        candidates=rules.rerank.input.candidates,
    output:
        findings=f"{plan.abbreviations}/findings.json",
    log:
        f"{plan.logs}/claims/abbreviations.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 30), minutes=(5, 0.1)),
    params:
        call=call("experiments.abbreviations.claims:write_findings"),
    script:
        CALL


rule list_mistakes:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        candidates=rules.rerank.input.candidates,
    output:
        mistakes=f"{plan.abbreviations}/mistakes.json",
    log:
        f"{plan.logs}/claims/mistakes.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("experiments.abbreviations.mistakes:write_mistakes"),
    script:
        CALL
