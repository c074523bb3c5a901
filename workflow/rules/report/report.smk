from functools import partial

from calls import call, needs
from plan import RESOURCES, ROOT, one_of, plan_of

from litmine.experiments.report import TEMPLATES, captions
from litmine.experiments.setup.outputs import PAPERS, title_of

plan = plan_of(config)
describe = partial(captions.describe, plan.settings, plan.catalogue)


use rule job as describe_setup with:
    input:
        model=lambda wildcards: list(
            map(plan.model, filter(None, [describe(wildcards.topic).role]))
        ),
        corpora=lambda wildcards: expand(
            rules.ingest_corpus.output.summary,
            corpus=describe(wildcards.topic).corpora,
        ),
        obstacle=lambda wildcards: (
            rules.check_pretraining.output
            if wildcards.topic == "pilot" and plan.settings.embeddings.pretraining.enabled
            else []
        ),
    output:
        setup=f"{plan.out}/{{study}}/setup/{{topic}}.json",
    log:
        f"{plan.logs}/describe/{{study}}/{{topic}}.log",
    resources:
        **needs(mb=(300, 0), minutes=(1, 0)),
    params:
        call=call("experiments.report.captions:write_setup"),
        arguments=lambda wildcards: describe(wildcards.topic).wording,


use rule job as table with:
    input:
        unpack(lambda wildcards: plan.sources_of(wildcards.study, wildcards.output)),
    output:
        md=f"{plan.out}/{{study}}/{{output}}.md",
        tex=f"{plan.out}/{{study}}/{{output}}.tex",
        tsv=report(
            f"{plan.out}/{{study}}/{{output}}.tsv",
            caption="../../report/output.rst",
            category="{study}",
            labels={"output": "{output}"},
        ),
    log:
        f"{plan.logs}/{{study}}/{{output}}.log",
    wildcard_constraints:
        output=one_of(plan.outputs_in("tsv")),
    resources:
        **needs(minutes=(2, 0)),
    params:
        call=call("experiments.report.rendering:write_table", version=2),
        trigger=lambda wildcards: title_of(wildcards.study, wildcards.output),


use rule job as figure with:
    input:
        unpack(lambda wildcards: plan.sources_of(wildcards.study, wildcards.output)),
    output:
        png=report(
            f"{plan.out}/{{study}}/{{output}}.png",
            caption="../../report/output.rst",
            category="{study}",
            labels={"output": "{output}"},
        ),
        pdf=f"{plan.out}/{{study}}/{{output}}.pdf",
    log:
        f"{plan.logs}/{{study}}/{{output}}.log",
    wildcard_constraints:
        output=one_of(plan.outputs_in("png")),
    resources:
        **needs(minutes=(2, 0)),
    params:
        call=call("experiments.report.rendering:write_figure", version=2),
        trigger=lambda wildcards: title_of(wildcards.study, wildcards.output),


use rule job as judge_claims with:
    input:
        rules=RESOURCES / "claims.tsv",
        embeddings=rules.measure_embedding_claims.output.findings,
        abbreviations=rules.measure_abbreviation_claims.output.findings,
        setups=[f"{plan.embeddings}/setup/main.json", f"{plan.abbreviations}/setup/rerankers.json"],
    output:
        claims=report(
            f"{plan.out}/claims.tsv", caption="../../report/claims.rst", category="claims"
        ),
    log:
        f"{plan.logs}/claims/verdicts.log",
    params:
        call=call("experiments.report.verdicts:write_claims"),
        settings=plan.publishable_settings,


use rule job as html_report with:
    input:
        **plan.inputs(),
        claims=rules.judge_claims.output.claims,
        mistakes=rules.list_mistakes.output.mistakes,
        topics=plan.sources_of_papers(),
        published=[f"{RESOURCES}/published/{study}.tsv" for study in PAPERS],
    output:
        report=f"{plan.out}/report.html",
    log:
        f"{plan.logs}/report.log",
    params:
        call=call(
            "experiments.report.html_report:write_report",
            version=2,
            reads=sorted(TEMPLATES.glob("report.*")),
        ),
        arguments={
            "results": plan.out,
            "logs": plan.logs,
            "real_results": f"{ROOT}/docs/results.md",
        },
        settings=plan.publishable_settings,
