from calls import call, needs
from plan import plan_of

plan = plan_of(config)


use rule job as score_systems with:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        answers=expand(rules.join_answers.output.answers, benchmark=plan.gold_sets),
    output:
        summary=f"{plan.abbreviations}/summaries/systems.json",
    log:
        f"{plan.logs}/score_systems.log",
    resources:
        **needs(mb=(800, 30)),
    params:
        call=call("experiments.abbreviations.answers:summarise_systems"),


use rule job as rerank with:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        candidates=expand(rules.count_candidates.output.candidates, benchmark=plan.gold_sets),
    output:
        summary=f"{plan.abbreviations}/summaries/rerankers.json",
    log:
        f"{plan.logs}/rerank.log",
    resources:
        **needs(mb=(1000, 30)),
    params:
        call=call("experiments.abbreviations.reranking:summarise_rerankers"),


use rule job as measure_abbreviation_claims with:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        candidates=rules.rerank.input.candidates,
    output:
        findings=f"{plan.abbreviations}/findings.json",
    log:
        f"{plan.logs}/claims/abbreviations.log",
    resources:
        **needs(mb=(1000, 30), minutes=(5, 0.1)),
    params:
        call=call("experiments.abbreviations.claims:write_findings"),


use rule job as list_mistakes with:
    input:
        gold=plan.gold,
        questions=plan.of_gold_sets("questions"),
        candidates=rules.rerank.input.candidates,
    output:
        mistakes=f"{plan.abbreviations}/mistakes.json",
    log:
        f"{plan.logs}/claims/mistakes.log",
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("experiments.abbreviations.mistakes:write_mistakes"),
