from calls import call, needs
from plan import plan_of

plan = plan_of(config)
RECIPE = f"{plan.out}/mining/recipe-words"
CHECKS = plan.datasets(plan.settings.recipe.checks)


use rule job as list_recipe_words with:
    input:
        vocabulary=rules.static_text.output.vocabulary,
        checks=CHECKS,
    output:
        terms=f"{RECIPE}/terms.json",
    log:
        f"{plan.logs}/recipe/words.log",
    resources:
        **needs(mb=(600, 20)),
    params:
        call=call("experiments.mining.recipe:write_extra_terms"),


use rule sample_term_contexts as sample_recipe_contexts with:
    input:
        documents=f"{plan.out}/corpora/{plan.settings.embeddings.corpus}/documents/{{shard}}.parquet",
        terms=rules.list_recipe_words.output.terms,
        model=plan.model("base"),
    output:
        sentences=f"{RECIPE}/sentences/{{shard}}.parquet",
        scan=f"{RECIPE}/contexts/{{shard}}.npy",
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
        terms=rules.list_recipe_words.output.terms,
        model=plan.model("base"),
    output:
        means=f"{RECIPE}/layers.npz",
    log:
        f"{plan.logs}/recipe/encode.log",
    params:
        call=rules.encode_terms.params.call,
        n=plan.settings.recipe.contexts,
        precision=plan.settings.precision,
        all_layers=True,


use rule job as choose_recipe with:
    input:
        means=plan.of_pass("base", "short", plan.settings.recipe.contexts, "means.npy"),
        layout=plan.of_pass("base", "short", plan.settings.recipe.contexts, "layout.json"),
        extra=rules.encode_recipe_words.output.means,
        terms=rules.list_recipe_words.output.terms,
        static=f"{plan.embeddings}/static/word2vec-300.bin",
        vocabulary=rules.static_text.output.vocabulary,
        coverage=rules.cover_pairs.output.coverage,
        checks=CHECKS,
    output:
        summary=f"{plan.out}/mining/summaries/recipe.json",
    log:
        f"{plan.logs}/recipe/choose.log",
    resources:
        **needs(mb=(2000, 1), minutes=(10, 0.002)),
    params:
        call=call("experiments.mining.recipe:summarise_recipe"),
        n=plan.settings.recipe.contexts,
