rule download_file:
    output:
        target=str(catalogue.data_dir / "{file}"),
    log:
        f"{LOGS}/download/{{file}}.log",
    wildcard_constraints:
        file=downloadable(),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call="litmine.files.download:download",
        arguments=lambda wildcards: catalogue.download_arguments(
            catalogue.data_dir / wildcards.file
        ),
    script:
        CALL


checkpoint list_pubmed:
    output:
        listing=str(catalogue.pubmed_listing),
    log:
        f"{LOGS}/download/pubmed-listing.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call="litmine.files.download:list_folder",
        url=catalogue.pubmed_url,
        pattern=PUBMED_FILE_PATTERN,
    script:
        CALL


rule check_dataset:
    input:
        paths=dataset_files,
    output:
        record=DATASET.format("{name}"),
    log:
        f"{LOGS}/data/{{name}}.log",
    priority: 10
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=(5, 0.001)),
    params:
        call=call("files.datasets:record_dataset"),
        checksum=lambda wildcards: catalogue.locate(wildcards.name).checksum,
        problem=lambda wildcards: catalogue.locate(wildcards.name).problem,
    script:
        CALL


rule fetch_model:
    output:
        record=f"{OUT}/models/{{role}}.json",
    log:
        f"{LOGS}/models/{{role}}.log",
    wildcard_constraints:
        role="base|pretraining-start|questions",
    priority: 10
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call=call("encoders.models:fetch_model"),
        setting=lambda wildcards: model_setting(wildcards.role)[0],
        name=lambda wildcards: model_setting(wildcards.role)[1],
        trigger=lambda wildcards: local_model_stamp(model_setting(wildcards.role)[1]),
    script:
        CALL
