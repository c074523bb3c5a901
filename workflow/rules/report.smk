rule describe_setup:
    input:
        model=lambda wildcards: f"{OUT}/models/{describe(settings, catalogue, wildcards.part).role}.json",
        corpora=lambda wildcards: expand(
            rules.ingest_corpus.output.summary,
            corpus=describe(settings, catalogue, wildcards.part).corpora,
        ),
    output:
        setup=f"{OUT}/{{study}}/setup/{{part}}.json",
    log:
        f"{LOGS}/describe/{{study}}/{{part}}.log",
    conda:
        ENVIRONMENT
    params:
        call=call("report.setup:write_setup"),
        arguments=lambda wildcards: describe(settings, catalogue, wildcards.part).wording,
    script:
        CALL


rule table:
    input:
        summary=lambda wildcards: file_of_part(wildcards, "summaries"),
        setup=lambda wildcards: file_of_part(wildcards, "setup"),
        published=f"{RESOURCES}/published/{{study}}.tsv",
    output:
        md=f"{OUT}/{{study}}/{{output}}.md",
        tex=f"{OUT}/{{study}}/{{output}}.tex",
        tsv=f"{OUT}/{{study}}/{{output}}.tsv",
    log:
        f"{LOGS}/{{study}}/{{output}}.log",
    wildcard_constraints:
        output=outputs_in("tsv"),
    conda:
        ENVIRONMENT
    params:
        call=call("report.tables:write_table"),
    script:
        CALL


rule figure:
    input:
        summary=lambda wildcards: file_of_part(wildcards, "summaries"),
        setup=lambda wildcards: file_of_part(wildcards, "setup"),
        published=f"{RESOURCES}/published/{{study}}.tsv",
    output:
        png=f"{OUT}/{{study}}/{{output}}.png",
        pdf=f"{OUT}/{{study}}/{{output}}.pdf",
    log:
        f"{LOGS}/{{study}}/{{output}}.log",
    wildcard_constraints:
        output=outputs_in("png"),
    conda:
        ENVIRONMENT
    params:
        call=call("report.figures:write_figure"),
    script:
        CALL
