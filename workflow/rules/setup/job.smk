import os
from types import SimpleNamespace

from calls import CALL, ENVIRONMENT, needs
from jobs import perform

# What every rule starts from, with `use rule job as NAME with:`. For a small corpus, `litmine mine`
# keeps the jobs in Snakemake's own process, since starting one for each costs more than its work.
if "LITMINE_IN_PROCESS" in os.environ:

    rule job:
        log:
            "job.log",
        resources:
            **needs(),
        run:
            if not perform(SimpleNamespace(**locals())):
                raise WorkflowError("The job failed.")

else:

    rule job:
        log:
            "job.log",
        conda:
            ENVIRONMENT
        resources:
            **needs(),
        script:
            CALL
