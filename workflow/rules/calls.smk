from litmine.files.fingerprint import code_fingerprint
from litmine.files.sizes import megabytes

CALL = "../scripts/call.py"
ENVIRONMENT = "../../envs/litmine.yaml"
MODEL_THREADS = 8


def call(function):
    """Name a package function with a digest of its code, so that editing it reruns the rule."""
    return f"litmine.{function} {code_fingerprint('litmine.' + function.split(':')[0])}"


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
