from dataclasses import asdict

from calls import call, needs
from plan import plan_of

from litmine.corpus.documents import Reading
from litmine.mining.build.options import MineOptions

plan = plan_of(config)
RECIPE = f"{plan.out}/mining/recipe-corpus"
READ = f"{plan.out}/mining/recipe-words"
CHECKS = plan.datasets(plan.settings.recipe.checks)
options = MineOptions(
    min_count=plan.settings.embeddings.min_count,
    listed_min_count=plan.settings.embeddings.min_count,
    precision=plan.settings.precision,
    seed=plan.settings.seed,
    deterministic=plan.settings.deterministic,
    reading=Reading(**plan.settings.reading.model_dump()),
)


# The ingredients come from the rules of `litmine mine`.
module build_for_recipe:
    snakefile:
        "build.smk"
    config:
        {
            "folder": RECIPE,
            "logs": f"{plan.logs}/recipe/build",
            "shards": plan.settings.shards,
            "dataset": plan.dataset(plan.settings.embeddings.corpus),
            "model": plan.model("sentence"),
            "options": asdict(options),
        }


use rule * from build_for_recipe as recipe_*


use rule job as list_rated_terms with:
    input:
        benchmarks=plan.benchmarks + CHECKS,
    output:
        listed=f"{RECIPE}/listed.json",
    log:
        f"{plan.logs}/recipe/list.log",
    params:
        call=call("experiments.mining.recipe:write_rated_terms"),


use rule job as list_recipe_words with:
    input:
        terms=f"{RECIPE}/terms.json",
        benchmarks=plan.benchmarks + CHECKS,
    output:
        read=f"{READ}/terms.json",
    log:
        f"{plan.logs}/recipe/words.log",
    resources:
        **needs(mb=(600, 20)),
    params:
        call=call("experiments.mining.recipe:write_terms_for_bert"),


use rule sample_term_contexts as sample_recipe_contexts with:
    input:
        documents=f"{RECIPE}/documents/{{shard}}.parquet",
        terms=rules.list_recipe_words.output.read,
        model=plan.model("base"),
    output:
        sentences=f"{READ}/sentences/{{shard}}.parquet",
        scan=f"{READ}/contexts/{{shard}}.npy",
    log:
        f"{plan.logs}/recipe/contexts/{{shard}}.log",
    params:
        call=rules.sample_term_contexts.params.call,
        n=plan.settings.recipe.contexts,
        seed=plan.settings.seed,


use rule encode_terms as encode_recipe_words with:
    input:
        sentences=expand(rules.sample_recipe_contexts.output.sentences, shard=plan.shards),
        scans=expand(rules.sample_recipe_contexts.output.scan, shard=plan.shards),
        terms=rules.list_recipe_words.output.read,
        model=plan.model("base"),
    output:
        means=f"{READ}/layers.npz",
    log:
        f"{plan.logs}/recipe/encode.log",
    params:
        call=rules.encode_terms.params.call,
        n=plan.settings.recipe.contexts,
        precision=plan.settings.precision,
        all_layers=True,


use rule job as list_recipe_names with:
    input:
        terms=f"{RECIPE}/terms.json",
        benchmarks=plan.benchmarks + CHECKS,
        links=[] if plan.catalogue.locate("repoDB").problem else [plan.dataset("repoDB")],
    output:
        named=f"{READ}/names.json",
        guide=f"{READ}/guide.json",
    log:
        f"{plan.logs}/recipe/list_names.log",
    resources:
        **needs(mb=(600, 20)),
    params:
        call=call("experiments.mining.recipe:write_terms_to_name"),


use rule encode_names as encode_recipe_names with:
    input:
        terms=rules.list_recipe_names.output.named,
        model=plan.model("sentence"),
    output:
        names=f"{READ}/names.npy",
    log:
        f"{plan.logs}/recipe/names.log",
    params:
        call=rules.encode_names.params.call,
        precision=plan.settings.precision,
        all_layers=True,


use rule job as choose_recipe with:
    input:
        terms=f"{RECIPE}/terms.json",
        static=f"{RECIPE}/word2vec.bin",
        named=rules.list_recipe_names.output.named,
        guide=rules.list_recipe_names.output.guide,
        names=rules.encode_recipe_names.output.names,
        read=rules.list_recipe_words.output.read,
        means=rules.encode_recipe_words.output.means,
        benchmarks=plan.benchmarks,
        checks=CHECKS,
    output:
        summary=f"{plan.out}/mining/summaries/recipe.json",
    log:
        f"{plan.logs}/recipe/choose.log",
    resources:
        **needs(mb=(2000, 1), minutes=(10, 0.002)),
    params:
        call=call("experiments.mining.recipe:summarise_recipe", version=2),
