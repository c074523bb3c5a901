from calls import CALL, ENVIRONMENT, call, local_model_stamp, needs
from plan import plan_of

from litmine.experiments.setup.catalogue import PUBMED_FILE_PATTERN

plan = plan_of(config)


use rule job as download_file with:
    output:
        target=str(plan.catalogue.data_dir / "{file}"),
    log:
        f"{plan.logs}/download/{{file}}.log",
    wildcard_constraints:
        file=plan.downloadable(),
    localrule: True
    params:
        call="litmine.experiments.setup.downloads:download",
        arguments=lambda wildcards: plan.catalogue.download_arguments(
            plan.catalogue.data_dir / wildcards.file
        ),


checkpoint list_pubmed:
    output:
        listing=str(plan.catalogue.pubmed_listing),
    log:
        f"{plan.logs}/download/pubmed-listing.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call="litmine.experiments.setup.downloads:list_folder",
        url=plan.catalogue.pubmed_url,
        pattern=PUBMED_FILE_PATTERN,
    script:
        CALL


use rule job as check_dataset with:
    input:
        paths=lambda wildcards: plan.dataset_files(wildcards.name, checkpoints),
    output:
        record=plan.dataset("{name}"),
    log:
        f"{plan.logs}/data/{{name}}.log",
    priority: 10
    resources:
        **needs(minutes=(5, 0.001)),
    params:
        call=call("files.datasets:record_dataset"),
        checksum=lambda wildcards: plan.catalogue.locate(wildcards.name).checksum,
        problem=lambda wildcards: plan.catalogue.locate(wildcards.name).problem,


use rule job as fetch_model with:
    output:
        record=plan.model("{role}"),
    log:
        f"{plan.logs}/models/{{role}}.log",
    wildcard_constraints:
        role="base|pretraining-start|questions|sentence",
    priority: 10
    localrule: True
    params:
        call=call("encoders.models:fetch_model"),
        arguments=lambda wildcards: plan.model_setting(wildcards.role),
        trigger=lambda wildcards: local_model_stamp(plan.model_setting(wildcards.role)["name"]),
