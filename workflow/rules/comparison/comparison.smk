from calls import call, local_model_stamp, model_threads, needs
from plan import one_of, plan_of

plan = plan_of(config)
chosen = plan.settings.comparison
FOLDER, LOGS = f"{plan.out}/comparison", f"{plan.logs}/comparison"
MODELS = chosen.models_by_key


wildcard_constraints:
    encoder=one_of(MODELS),
    reading=r"bare|\d+",
    seed=r"\d+",


use rule job as list_compared_pairs with:
    input:
        benchmarks=plan.datasets(chosen.benchmarks),
    output:
        pairs=f"{FOLDER}/pairs.json",
    log:
        f"{LOGS}/pairs.log",
    params:
        call=call("experiments.comparison.systems:write_pairs"),


use rule job as fetch_model_to_compare with:
    output:
        record=f"{FOLDER}/models/{{encoder}}.json",
    log:
        f"{LOGS}/fetch/{{encoder}}.log",
    priority: 10
    localrule: True
    params:
        call=call("encoders.models:fetch_model"),
        arguments=lambda wildcards: {"name": MODELS[wildcards.encoder], "setting": "compare.models"},
        trigger=lambda wildcards: local_model_stamp(MODELS[wildcards.encoder]),


# Every long job waits for this one. As `ancient`, it reruns none of them when a model is added.
use rule job as check_encoders with:
    input:
        models=expand(rules.fetch_model_to_compare.output.record, encoder=MODELS),
    output:
        checked=f"{FOLDER}/checked.json",
    log:
        f"{LOGS}/check.log",
    priority: 10
    resources:
        **needs(mb=(1500, 0)),
    params:
        call=call("experiments.comparison.systems:check_encoders"),
        layers=chosen.layers,


use rule job as normalise_for_comparison with:
    input:
        documents=f"{plan.out}/corpora/{chosen.corpus}/documents/{{shard}}.parquet",
        pairs=rules.list_compared_pairs.output.pairs,
    output:
        normalised=f"{FOLDER}/sentences/{{shard}}.parquet",
    log:
        f"{LOGS}/normalise/{{shard}}.log",
    resources:
        **needs(minutes=(5, 0.1)),
    params:
        call=call("experiments.comparison.systems:normalise_for_terms"),


use rule job as scan_for_comparison with:
    input:
        normalised=rules.normalise_for_comparison.output.normalised,
        pairs=rules.list_compared_pairs.output.pairs,
    output:
        scan=f"{FOLDER}/contexts/{{seed}}/{{shard}}.npy",
    log:
        f"{LOGS}/scan/{{seed}}/{{shard}}.log",
    resources:
        **needs(mb=(1000, 0), minutes=(5, 0.1)),
    params:
        call=call("experiments.comparison.systems:scan_for_terms"),
        n=chosen.contexts,


use rule job as sample_for_comparison with:
    input:
        scans=expand(rules.scan_for_comparison.output.scan, shard=plan.shards, allow_missing=True),
        normalised=expand(rules.normalise_for_comparison.output.normalised, shard=plan.shards),
        pairs=rules.list_compared_pairs.output.pairs,
    output:
        sample=f"{FOLDER}/contexts/{{seed}}.json",
    log:
        f"{LOGS}/sample/{{seed}}.log",
    resources:
        **needs(mb=(1000, 0), minutes=(5, 0.01)),
    params:
        call=call("experiments.comparison.systems:write_sample"),
        n=chosen.contexts,


use rule job as encode_for_comparison with:
    input:
        sample=lambda wildcards: (
            [] if wildcards.reading == "bare" else [f"{FOLDER}/contexts/{wildcards.reading}.json"]
        ),
        pairs=rules.list_compared_pairs.output.pairs,
        model=rules.fetch_model_to_compare.output.record,
        checked=ancient(rules.check_encoders.output.checked),
    output:
        cosines=f"{FOLDER}/cosines/{{encoder}}/{{reading}}.npz",
    log:
        f"{LOGS}/encode/{{encoder}}/{{reading}}.log",
    threads: model_threads(workflow)
    resources:
        **needs(mb=(6000, 0), minutes=(30, 1)),
        gpu=1,
    params:
        call=call("experiments.comparison.systems:encode_terms"),
        label=lambda wildcards: chosen.label(MODELS[wildcards.encoder], wildcards.reading),
        poolings=lambda wildcards: ["mean"] if wildcards.reading == "bare" else chosen.poolings,
        layers=chosen.layers,
        precision=plan.settings.precision,


use rule job as word2vec_text_for_comparison with:
    input:
        shards=expand(
            f"{plan.out}/corpora/{chosen.word2vec_corpus}/documents/{{shard}}.parquet",
            shard=plan.shards,
        ),
        pairs=rules.list_compared_pairs.output.pairs,
    output:
        text=f"{FOLDER}/word2vec.txt",
    log:
        f"{LOGS}/word2vec/text.log",
    resources:
        **needs(mb=(1500, 0), minutes=(5, 0.1)),
    params:
        call=call("experiments.comparison.systems:write_word2vec_text"),


use rule job as word2vec_for_comparison with:
    input:
        text=rules.word2vec_text_for_comparison.output.text,
        pairs=rules.list_compared_pairs.output.pairs,
        checked=ancient(rules.check_encoders.output.checked),
    output:
        cosines=f"{FOLDER}/word2vec/window{{window}}-passes{{epochs}}.npz",
    log:
        f"{LOGS}/word2vec/window{{window}}-passes{{epochs}}.log",
    threads: 1 if plan.settings.deterministic else model_threads(workflow)
    resources:
        **needs(mb=(2000, 2), minutes=(30, 1)),
    params:
        call=call("experiments.comparison.systems:score_word2vec"),
        min_count=plan.settings.embeddings.min_count,
        seed=plan.settings.seed,


use rule job as score_own_vectors with:
    input:
        dataset=plan.dataset("{name}"),
        pairs=rules.list_compared_pairs.output.pairs,
    output:
        cosines=f"{FOLDER}/own/{{name}}.npz",
    log:
        f"{LOGS}/own/{{name}}.log",
    resources:
        **needs(minutes=(5, 0.01)),
    params:
        call=call("experiments.comparison.systems:score_own_vectors"),


use rule job as summarise_comparison with:
    input:
        cosines=[
            *(f"{FOLDER}/word2vec/window{s.window}-passes{s.epochs}.npz" for s in chosen.word2vec),
            *expand(rules.score_own_vectors.output.cosines, name=chosen.vectors),
            *(
                f"{FOLDER}/cosines/{key}/{reading}.npz"
                for key in MODELS
                for reading in (*chosen.model_seeds.get(MODELS[key], chosen.seeds), "bare")
            ),
        ],
        pairs=rules.list_compared_pairs.output.pairs,
    output:
        summary=f"{FOLDER}/summaries/compare.json",
    log:
        f"{LOGS}/summarise.log",
    resources:
        **needs(mb=(1500, 0)),
    params:
        call=call("experiments.comparison.scores:summarise_comparison"),
