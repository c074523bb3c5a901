from calls import call, needs
from plan import RESOURCES, ROOT, one_of, plan_of

plan = plan_of(config)
# The committed record feeds only the results page, never a preset's own results.
KEPT_RECORD = ROOT / "docs/results/record"


use rule job as record_part with:
    input:
        measurements=lambda wildcards: plan.files_of_part(wildcards.part, checkpoints),
    output:
        folder=directory(f"{plan.out}/record/{{part}}"),
    log:
        f"{plan.logs}/record/{{part}}.log",
    wildcard_constraints:
        part=one_of(plan.parts),
    params:
        call=call("experiments.report.record:write_part"),
        arguments={"results": plan.out, "logs": plan.logs},
        settings=plan.publishable_settings,


rule record:
    input:
        expand(rules.record_part.output.folder, part=plan.parts_to_record()),


use rule job as results_page with:
    input:
        *sorted(KEPT_RECORD.rglob("provenance.json")),
        *sorted(RESOURCES.rglob("*.tsv")),
        datasets=plan.benchmarks + plan.gold,
    output:
        page="docs/results.md",
        figures=directory("docs/results/figures"),
    log:
        f"{plan.logs}/results_page.log",
    resources:
        **needs(mb=(2000, 0), minutes=(15, 0)),
    params:
        call=call("experiments.report.page:write_page", version=2),
        arguments={"record": str(KEPT_RECORD), "resources": str(RESOURCES)},
