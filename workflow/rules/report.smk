rule describe_setup:
    input:
        model=lambda wildcards: f"{OUT}/models/{describe(settings, catalogue, wildcards.topic).role}.json",
        corpora=lambda wildcards: expand(
            rules.ingest_corpus.output.summary,
            corpus=describe(settings, catalogue, wildcards.topic).corpora,
        ),
        obstacle=lambda wildcards: (
            rules.check_pretraining.output
            if wildcards.topic == "pilot" and settings.embeddings.pretraining.enabled
            else []
        ),
    output:
        setup=f"{OUT}/{{study}}/setup/{{topic}}.json",
    log:
        f"{LOGS}/describe/{{study}}/{{topic}}.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(300, 0), minutes=(1, 0)),
    params:
        call=call("report.setup:write_setup"),
        arguments=lambda wildcards: describe(settings, catalogue, wildcards.topic).wording,
    script:
        CALL


rule table:
    input:
        summary=lambda wildcards: file_of_topic(wildcards, "summaries"),
        setup=lambda wildcards: file_of_topic(wildcards, "setup"),
        published=f"{RESOURCES}/published/{{study}}.tsv",
    output:
        md=f"{OUT}/{{study}}/{{output}}.md",
        tex=f"{OUT}/{{study}}/{{output}}.tex",
        tsv=report(
            f"{OUT}/{{study}}/{{output}}.tsv",
            caption="../report/output.rst",
            category="{study}",
            labels={"output": "{output}"},
        ),
    log:
        f"{LOGS}/{{study}}/{{output}}.log",
    wildcard_constraints:
        output=outputs_in("tsv"),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=(2, 0)),
    params:
        call=call("report.tables:write_table"),
        trigger=lambda wildcards: title_of(wildcards.study, wildcards.output),
    script:
        CALL


rule figure:
    input:
        summary=lambda wildcards: file_of_topic(wildcards, "summaries"),
        setup=lambda wildcards: file_of_topic(wildcards, "setup"),
        published=f"{RESOURCES}/published/{{study}}.tsv",
    output:
        png=report(
            f"{OUT}/{{study}}/{{output}}.png",
            caption="../report/output.rst",
            category="{study}",
            labels={"output": "{output}"},
        ),
        pdf=f"{OUT}/{{study}}/{{output}}.pdf",
    log:
        f"{LOGS}/{{study}}/{{output}}.log",
    wildcard_constraints:
        output=outputs_in("png"),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=(2, 0)),
    params:
        call=call("report.figures:write_figure"),
        trigger=lambda wildcards: title_of(wildcards.study, wildcards.output),
    script:
        CALL
