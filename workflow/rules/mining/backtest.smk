from dataclasses import asdict

from calls import call, model_threads, needs
from plan import one_of, plan_of

from litmine.corpus.documents import Reading
from litmine.mining.build.options import MineOptions

plan = plan_of(config)
BACKTEST = f"{plan.out}/mining/backtests/{{corpus}}"


# Each corpus goes through the rules of `litmine mine`, as far as its index.
module build_dated:
    snakefile:
        "build.smk"
    config:
        {
            "folder": BACKTEST,
            "logs": f"{plan.logs}/backtests/{{corpus}}",
            "shards": plan.settings.shards,
            "dataset": plan.dataset("{corpus}"),
            "model": plan.model("base"),
            "options": asdict(MineOptions(reading=Reading(**plan.settings.reading.model_dump()))),
        }


use rule * from build_dated as dated_*


use rule job as list_backtest_terms with:
    input:
        datasets=plan.of_backtest("queries", "candidates"),
    output:
        listed=f"{BACKTEST}/listed.json",
    log:
        f"{plan.logs}/backtests/{{corpus}}/list.log",
    params:
        call=call("experiments.mining.backtests:write_lists"),


use rule job as train_before_cut with:
    input:
        shards=expand(
            f"{BACKTEST}/documents/{{shard}}.parquet", shard=plan.shards, allow_missing=True
        ),
        lexicon=f"{BACKTEST}/lexicon.json",
        terms=f"{BACKTEST}/terms.json",
    output:
        vectors=f"{BACKTEST}/early.npz",
    log:
        f"{plan.logs}/backtests/{{corpus}}/word2vec.log",
    threads: 1 if plan.settings.deterministic else model_threads(workflow)
    resources:
        **needs(mb=(3000, 20), minutes=(10, 0.5)),
    params:
        call=call("experiments.mining.backtests:train_before_cut", version=2),
        cut=lambda wildcards: plan.settings.backtests[wildcards.corpus].cut,
        seed=plan.settings.seed,


use rule job as run_backtest with:
    input:
        terms=f"{BACKTEST}/terms.json",
        shards=expand(f"{BACKTEST}/tagged/{{shard}}.sqlite", shard=plan.shards, allow_missing=True),
        vectors=rules.train_before_cut.output.vectors,
        queries=plan.of_backtest("queries"),
        candidates=plan.of_backtest("candidates"),
        links=plan.of_backtest("links"),
    output:
        results=f"{BACKTEST}/results.json",
    log:
        f"{plan.logs}/backtests/{{corpus}}/run.log",
    wildcard_constraints:
        corpus=one_of(plan.settings.backtests),
    resources:
        **needs(mb=(1500, 3), minutes=(10, 0.05)),
    params:
        call=call("experiments.mining.backtests:run_backtest"),
        cut=lambda wildcards: plan.settings.backtests[wildcards.corpus].cut,


use rule job as join_backtests with:
    input:
        results=expand(rules.run_backtest.output.results, corpus=plan.settings.backtests),
    output:
        summary=f"{plan.out}/mining/summaries/backtest.json",
    log:
        f"{plan.logs}/backtests/join.log",
    params:
        call=call("experiments.mining.backtests:join_backtests"),


use rule job as compare_passes with:
    input:
        shards=expand(f"{BACKTEST}/documents/{{shard}}.parquet", corpus="pubmed", shard=plan.shards),
        lexicon=f"{BACKTEST}/lexicon.json".format(corpus="pubmed"),
        terms=f"{BACKTEST}/terms.json".format(corpus="pubmed"),
        candidates=plan.dataset("DrugBank"),
        links=plan.dataset("repoDB"),
    output:
        summary=f"{plan.out}/mining/summaries/passes.json",
    log:
        f"{plan.logs}/compare_passes.log",
    threads: 1 if plan.settings.deterministic else model_threads(workflow)
    resources:
        **needs(mb=(2000, 0), minutes=(30, 0.05)),
    params:
        call=call("experiments.mining.passes:compare_passes"),
        seed=plan.settings.seed,


use rule job as list_ordinary_words with:
    input:
        biomedical=expand(rules.ingest_corpus.output.shards, corpus="pubmed"),
        other=expand(rules.ingest_corpus.output.shards, corpus="acl"),
    output:
        words=f"{plan.out}/mining/ordinary_words.txt",
    log:
        f"{plan.logs}/ordinary_words.log",
    resources:
        **needs(mb=(1500, 2), minutes=(5, 0.05)),
    params:
        call=call("experiments.mining.ordinary_words:write_ordinary_words"),
