# What `litmine mine` runs, in the folder that it fills.
from dataclasses import asdict
from pathlib import Path

from litmine.corpus.documents import Reading
from litmine.files.atomic import read_json
from litmine.mining.folder import INDEX, VECTORS, WORK
from litmine.mining.options import MineOptions

request = read_json(Path(f"{WORK}/job.json"))
mining = MineOptions(**request["options"] | {"reading": Reading(**request["options"]["reading"])})
MINE = WORK
MINE_SHARDS = range(request["shards"])
MINE_DATASET = f"{WORK}/data/corpus.json"
MINE_MODEL = f"{WORK}/model.json"
MINE_LOGS = f"{WORK}/logs"
LISTED = f"{WORK}/listed.json"


include: "rules/calls.smk"
include: "rules/mining.smk"
include: "rules/mined_folder.smk"
