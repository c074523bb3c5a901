# The folder of `litmine mine`. The config is the request that the command wrote.
from dataclasses import asdict

from calls import call, local_model_stamp, needs

from litmine.mining.build.options import MineOptions
from litmine.mining.folder import INDEX, VECTORS, WORK

options = MineOptions.from_dict(config["options"])


module build:
    snakefile:
        "build.smk"
    config:
        {
            "folder": WORK,
            "logs": f"{WORK}/logs",
            "shards": config["shards"],
            "dataset": f"{WORK}/data/corpus.json",
            "model": f"{WORK}/model.json",
            "options": config["options"],
        }


use rule * from build exclude job


use rule job as name_corpus with:
    output:
        record=rules.gather_documents.input.dataset,
    log:
        f"{WORK}/logs/name_corpus.log",
    localrule: True
    params:
        call=call("files.datasets:record_dataset"),
        arguments={"name": "corpus", "paths": config["paths"], "checksum": None, "problem": None},
        # A corpus may be a million files, too many to be inputs, so a digest stands for them.
        trigger=config["stamp"],


use rule job as store_listed with:
    output:
        listed=rules.list_terms.input.listed,
    log:
        f"{WORK}/logs/store_listed.log",
    localrule: True
    params:
        call=call("mining.build.vocabulary:write_listed"),
        arguments={"entries": config["listed"]},


use rule job as fetch_encoder with:
    output:
        record=rules.encode_terms.input.model,
    log:
        f"{WORK}/logs/fetch_encoder.log",
    priority: 10
    localrule: True
    params:
        call=call("encoders.models:fetch_model"),
        arguments={"name": options.model, "setting": "--model"},
        trigger=local_model_stamp(options.model),


use rule job as publish with:
    input:
        terms=rules.select_terms.output.terms,
        made=f"{WORK}/vectors/{options.method}.bin",
        shards=expand(rules.tag_terms.output.index, shard=range(config["shards"])),
    output:
        index=directory(INDEX),
        vectors=VECTORS,
    log:
        f"{WORK}/logs/publish.log",
    resources:
        **needs(minutes=(5, 0.001)),
    params:
        call=call("mining.folder:publish"),
        arguments={"source": {"corpus": config["paths"], "options": asdict(options)}},
