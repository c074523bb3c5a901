from pathlib import Path

from litmine.abbreviations.finder import SHIPPED_MODEL
from litmine.files.checksums import checksum_of
from litmine.files.sizes import megabytes, slurm_node_cores

CALL = "../scripts/call.py"
ENVIRONMENT = "../../envs/litmine.yaml"
MODEL_THREADS = min(8, workflow.nodes and slurm_node_cores() or 8)


onstart:
    # One model on a local GPU at a time. In a profile, this cap would override a site's own, and
    # any other --resources would drop it.
    if workflow.local_exec and "gpu" not in workflow.scheduler.global_resources:
        workflow.register_resource("gpu", 1)
        workflow.scheduler.global_resources["gpu"] = 1


def call(function, version=1, reads=()):
    """Name a package function. Raise `version` whenever a change can alter what the rule writes.

    `reads` are files of the package that it opens. Their checksums count, not their dates, which
    every install changes.
    """
    return " ".join([f"litmine.{function}", f"v{version}", *map(checksum_of, reads)])


def needs(mb=(600, 0), minutes=(5, 0)):
    """Memory and time, each as a base and a rate for each MB of input. A retry asks for more."""

    def scaled(base, rate):
        def amount(wildcards, input, attempt):
            return round(attempt * (base + (rate * megabytes(input) if rate else 0)))

        return amount

    return {"mem_mb": scaled(*mb), "runtime": scaled(*minutes)}


def ingredients(wildcards):
    """What the recipe takes for a method of mining."""
    static = {"static": rules.train_term_word2vec.output.vectors}
    bert = {"means": rules.encode_terms.output.means}
    return {"word2vec": static, "bert": bert, "fused": static | bert}[wildcards.method]


def local_model_stamp(name):
    """A model's folder is read by later rules, so replacing a file in it must rerun them."""
    files = sorted(Path(name).glob("*")) if Path(name).is_dir() else []
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
