from dataclasses import asdict

from calls import call, needs
from plan import plan_of

from litmine.corpus.documents import Reading
from litmine.mining.build.options import MineOptions

plan = plan_of(config)
DISCOVERY = f"{plan.out}/mining/discovery-corpus"
options = MineOptions(
    # Only the candidates are ranked: these others just give the recipe its statistics.
    max_terms=1000,
    min_count=plan.settings.embeddings.min_count,
    listed_min_count=plan.settings.discovery.min_count,
    contexts=plan.settings.discovery.contexts,
    precision=plan.settings.precision,
    seed=plan.settings.seed,
    deterministic=plan.settings.deterministic,
    reading=Reading(**plan.settings.reading.model_dump()),
    exclude=plan.settings.discovery.exclude,
)


# The test of discovery runs the rules of `litmine mine`.
module build:
    snakefile:
        "build.smk"
    config:
        {
            "folder": DISCOVERY,
            "logs": f"{plan.logs}/discovery",
            "shards": plan.settings.shards,
            "dataset": plan.dataset(plan.settings.discovery.corpus),
            "model": plan.model("base"),
            "options": asdict(options),
        }


use rule * from build exclude job


use rule job as list_candidates with:
    input:
        dataset=plan.dataset(plan.settings.discovery.candidates),
    output:
        listed=rules.list_terms.input.listed,
    log:
        f"{plan.logs}/discovery/list_candidates.log",
    resources:
        **needs(mb=(600, 30)),
    params:
        call=call("mining.build.vocabulary:write_listed"),
        arguments={"entries": [[plan.settings.discovery.query]]},


use rule job as score_discovery with:
    input:
        terms=rules.select_terms.output.terms,
        shards=expand(rules.tag_terms.output.index, shard=plan.shards),
        vectors=expand(rules.apply_recipe.output.vectors, method=["word2vec", "bert", "fused"]),
        relevant=plan.dataset(plan.settings.discovery.relevant),
        corpus=rules.gather_documents.output.summary,
    output:
        summary=f"{plan.out}/mining/summaries/discovery.json",
    log:
        f"{plan.logs}/discovery/score.log",
    resources:
        **needs(mb=(2000, 0.1), minutes=(10, 0.001)),
    params:
        call=call("experiments.mining.discovery:summarise_discovery", version=2),
        arguments={"query": plan.settings.discovery.query},
