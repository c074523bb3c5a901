# What `litmine mine` runs, in the folder that it fills.
from calls import share_one_gpu

from litmine.mining.folder import WORK


configfile: f"{WORK}/job.json"


include: "rules/setup/job.smk"
include: "rules/mining/folder.smk"


onstart:
    share_one_gpu(workflow)
