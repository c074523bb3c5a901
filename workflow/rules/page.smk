# The committed record feeds only the results page, never a preset's own results.
KEPT_RECORD = ROOT / "docs/results/record"


rule record:
    input:
        **all_inputs(mining_tables_made()),
        measurements=measurements(),
    output:
        record=directory(f"{OUT}/record"),
    log:
        f"{LOGS}/record.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("report.record:write_record"),
        arguments={"results": OUT, "logs": LOGS},
        settings=PUBLISHABLE_SETTINGS,
    script:
        CALL


rule results_page:
    input:
        provenance=KEPT_RECORD / "provenance.json",
        datasets=[DATASET.format(name) for name in BENCHMARKS + GOLD_SETS],
    output:
        page="docs/results.md",
        figures=directory("docs/results/figures"),
    log:
        f"{LOGS}/results_page.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2000, 0), minutes=(15, 0)),
    params:
        call=call("report.page:write_page"),
        resources=str(RESOURCES),
    script:
        CALL
