from litmine.abbreviations.finder import SHIPPED_MODEL
from litmine.files.checksums import checksum_of
from litmine.files.sizes import megabytes

CALL = "../scripts/call.py"
ENVIRONMENT = "../../envs/litmine.yaml"
MODEL_THREADS = 8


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
