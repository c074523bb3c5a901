# A module that learns a corpus's terms and vectors. Its config names the `dataset` and `model` to
# read, the `folder` and `logs` to write in, the number of `shards`, and the `options`.
from calls import call, model_threads, needs

from litmine.abbreviations.finder import SHIPPED_MODEL
from litmine.mining.build.options import MineOptions
from litmine.mining.term_lists import ORDINARY_WORDS

FOLDER, LOGS, SHARDS = config["folder"], config["logs"], range(config["shards"])
DOCUMENTS = f"{FOLDER}/documents/{{shard}}.parquet"
options = MineOptions.from_dict(config["options"])


include: "../setup/job.smk"


wildcard_constraints:
    shard=r"\d+",


use rule job as gather_documents with:
    input:
        dataset=config["dataset"],
    output:
        shards=expand(DOCUMENTS, shard=SHARDS, allow_missing=True),
        summary=f"{FOLDER}/corpus.json",
    log:
        f"{LOGS}/gather_documents.log",
    resources:
        **needs(mb=(1000 + 10 * len(SHARDS), 0), minutes=(10, 0.03)),
    params:
        call=call("corpus.shards:ingest_corpus", version=2),
        arguments={
            "corpus": "to mine",
            "reading": vars(options.reading),
            "exclude": options.exclude,
        },
        trigger=len(SHARDS),


use rule job as survey_terms with:
    input:
        shard=DOCUMENTS,
    output:
        survey=f"{FOLDER}/surveys/{{shard}}.json",
    log:
        f"{LOGS}/survey/{{shard}}.log",
    resources:
        **needs(mb=(2000, 2), minutes=(5, 0.1)),
    params:
        call=call("mining.build.vocabulary:survey_shard", version=3, reads=[SHIPPED_MODEL]),


use rule job as list_terms with:
    input:
        surveys=expand(rules.survey_terms.output.survey, shard=SHARDS, allow_missing=True),
        listed=f"{FOLDER}/listed.json",
    output:
        lexicon=f"{FOLDER}/lexicon.json",
    log:
        f"{LOGS}/list_terms.log",
    resources:
        **needs(mb=(2500, 2), minutes=(5, 0.01)),
    params:
        call=call("mining.build.vocabulary:write_lexicon", version=2, reads=[ORDINARY_WORDS]),
        min_count=options.min_count,


use rule job as tag_terms with:
    input:
        shard=DOCUMENTS,
        lexicon=rules.list_terms.output.lexicon,
    output:
        index=f"{FOLDER}/tagged/{{shard}}.sqlite",
        text=f"{FOLDER}/tagged/{{shard}}.txt",
        counts=f"{FOLDER}/tagged/{{shard}}.json",
    log:
        f"{LOGS}/tag/{{shard}}.log",
    resources:
        **needs(mb=(1000, 15), minutes=(5, 0.1)),
    params:
        call=call("mining.build.tagging:tag_shard", version=2),


use rule job as select_terms with:
    input:
        lexicon=rules.list_terms.output.lexicon,
        counts=expand(rules.tag_terms.output.counts, shard=SHARDS, allow_missing=True),
    output:
        terms=f"{FOLDER}/terms.json",
    log:
        f"{LOGS}/select_terms.log",
    priority: 2
    resources:
        **needs(mb=(1000, 5), minutes=(5, 0.01)),
    params:
        call=call("mining.build.tagging:select_terms"),
        max_terms=options.max_terms,
        min_count=options.min_count,
        listed_min_count=options.listed_min_count,


use rule job as train_term_word2vec with:
    input:
        texts=expand(rules.tag_terms.output.text, shard=SHARDS, allow_missing=True),
    output:
        vectors=f"{FOLDER}/word2vec.bin",
    log:
        f"{LOGS}/word2vec.log",
    threads: 1 if options.deterministic else model_threads(workflow)
    resources:
        **needs(mb=(2000, 2), minutes=(10, 0.3 if options.deterministic else 0.05)),
    params:
        call=call("mining.build.learning:train_static", version=2),
        epochs=options.epochs,
        seed=options.seed,
        deterministic=options.deterministic,


use rule job as sample_term_contexts with:
    input:
        documents=DOCUMENTS,
        terms=rules.select_terms.output.terms,
        model=config["model"],
    output:
        sentences=f"{FOLDER}/sentences/{{shard}}.parquet",
        scan=f"{FOLDER}/contexts/{{shard}}.npy",
    log:
        f"{LOGS}/contexts/{{shard}}.log",
    priority: 1
    resources:
        **needs(mb=(2000, 0), minutes=(5, 0.1)),
    params:
        call=call("mining.build.learning:scan_terms", version=2),
        n=options.contexts,
        seed=options.seed,


use rule job as encode_terms with:
    input:
        sentences=expand(
            rules.sample_term_contexts.output.sentences, shard=SHARDS, allow_missing=True
        ),
        scans=expand(rules.sample_term_contexts.output.scan, shard=SHARDS, allow_missing=True),
        terms=rules.select_terms.output.terms,
        model=config["model"],
    output:
        means=f"{FOLDER}/layers.npz",
    log:
        f"{LOGS}/encode_terms.log",
    priority: 1
    threads: model_threads(workflow)
    resources:
        **needs(mb=(4000 + options.max_terms // 10, 0), minutes=(30, 1)),
        gpu=1,
    params:
        call=call("mining.build.learning:encode_terms"),
        n=options.contexts,
        precision=options.precision,


use rule job as encode_names with:
    input:
        terms=rules.select_terms.output.terms,
        model=config["model"],
    output:
        names=f"{FOLDER}/names.npy",
    log:
        f"{LOGS}/encode_names.log",
    priority: 1
    threads: model_threads(workflow)
    resources:
        **needs(mb=(3000 + options.max_terms // 100, 0), minutes=(30, 1)),
        gpu=1,
    params:
        call=call("mining.build.learning:encode_names"),
        precision=options.precision,


STATIC = {"static": rules.train_term_word2vec.output.vectors}
BERT = {"means": rules.encode_terms.output.means}
NAMES = {"names": rules.encode_names.output.names}
INGREDIENTS = {"word2vec": STATIC, "bert": BERT, "fused": STATIC | BERT, "sentence": STATIC | NAMES}


use rule job as apply_recipe with:
    input:
        unpack(lambda wildcards: INGREDIENTS[wildcards.method]),
        terms=rules.select_terms.output.terms,
    output:
        vectors=f"{FOLDER}/vectors/{{method}}.bin",
    log:
        f"{LOGS}/recipe/{{method}}.log",
    wildcard_constraints:
        method="|".join(INGREDIENTS),
    resources:
        **needs(mb=(1000, 3)),
    params:
        call=call("mining.build.learning:write_term_vectors"),
