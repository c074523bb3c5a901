from litmine.report import ASSETS


rule measure_embedding_claims:
    input:
        unpack(lambda _: measures_of(*systems_of("main"), *systems_of("pilot"))),
        benchmarks=[DATASET.format(name) for name in BENCHMARKS],
    output:
        findings=f"{EMBEDDINGS}/findings.json",
    log:
        f"{LOGS}/claims/embeddings.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 100), minutes=(5, 2)),
    params:
        call=call("vectors.findings:write_findings"),
    script:
        CALL


rule measure_abbreviation_claims:
    input:
        gold=GOLD,
        questions=QUESTIONS,
        candidates=rules.rerank.input.candidates,
    output:
        findings=f"{ABBREVIATIONS}/findings.json",
    log:
        f"{LOGS}/claims/abbreviations.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(1000, 30), minutes=(5, 0.1)),
    params:
        call=call("abbreviations.findings:write_findings"),
    script:
        CALL


rule judge_claims:
    input:
        rules=RESOURCES / "claims.tsv",
        embeddings=rules.measure_embedding_claims.output.findings,
        abbreviations=rules.measure_abbreviation_claims.output.findings,
        setups=[f"{EMBEDDINGS}/setup/main.json", f"{ABBREVIATIONS}/setup/rerankers.json"],
    output:
        claims=report(f"{OUT}/claims.tsv", caption="../report/claims.rst", category="claims"),
    log:
        f"{LOGS}/claims/verdicts.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("report.claims:write_claims"),
        settings=PUBLISHABLE_SETTINGS,
    script:
        CALL


rule list_mistakes:
    input:
        gold=GOLD,
        questions=QUESTIONS,
        candidates=rules.rerank.input.candidates,
    output:
        mistakes=f"{ABBREVIATIONS}/mistakes.json",
    log:
        f"{LOGS}/claims/mistakes.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 10)),
    params:
        call=call("abbreviations.mistakes:write_mistakes"),
    script:
        CALL


rule html_report:
    input:
        **all_inputs(),
        claims=rules.judge_claims.output.claims,
        mistakes=rules.list_mistakes.output.mistakes,
        topics=files_of_topics("summaries") + files_of_topics("setup"),
        published=[f"{RESOURCES}/published/{study}.tsv" for study in PAPERS],
    output:
        report=f"{OUT}/report.html",
    log:
        f"{LOGS}/report.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("report.html_report:write_report", reads=sorted(ASSETS.iterdir())),
        arguments={"results": OUT, "logs": LOGS},
        settings=PUBLISHABLE_SETTINGS,
    script:
        CALL
