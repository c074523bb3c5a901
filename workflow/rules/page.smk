# The committed record feeds only the results page, never a preset's own results.
KEPT_RECORD = ROOT / "docs/results/record"


rule record_part:
    input:
        measurements=files_of_part,
    output:
        folder=directory(f"{OUT}/record/{{part}}"),
    log:
        f"{LOGS}/record/{{part}}.log",
    wildcard_constraints:
        part=one_of(PARTS),
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    params:
        call=call("report.record:write_part"),
        arguments={"results": OUT, "logs": LOGS},
        settings=PUBLISHABLE_SETTINGS,
    script:
        CALL


rule record:
    input:
        expand(rules.record_part.output.folder, part=parts_to_record()),


rule results_page:
    input:
        *sorted(KEPT_RECORD.rglob("provenance.json")),
        *sorted(RESOURCES.rglob("*.tsv")),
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
        arguments={"record": str(KEPT_RECORD), "resources": str(RESOURCES)},
    script:
        CALL
