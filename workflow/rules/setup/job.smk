from calls import CALL, ENVIRONMENT, needs


# What every rule starts from, with `use rule job as NAME with:`.
rule job:
    log:
        "job.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(),
    script:
        CALL
