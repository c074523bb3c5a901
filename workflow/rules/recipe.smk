RECIPE = f"{OUT}/mining/recipe-words"
CHECKS = [DATASET.format(name) for name in settings.recipe.checks]


rule list_recipe_words:
    input:
        vocabulary=rules.static_text.output.vocabulary,
        checks=CHECKS,
    output:
        terms=f"{RECIPE}/terms.json",
    log:
        f"{LOGS}/recipe/words.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(600, 20)),
    params:
        call=call("mining.recipe_words:write_extra_terms"),
    script:
        CALL


use rule sample_term_contexts as sample_recipe_contexts with:
    input:
        shard=f"{OUT}/corpora/{settings.embeddings.corpus}/documents/{{shard}}.parquet",
        terms=rules.list_recipe_words.output.terms,
        model=BASE_MODEL,
    output:
        sample=f"{RECIPE}/contexts/{{shard}}.parquet",
    log:
        f"{LOGS}/recipe/contexts/{{shard}}.log",
    params:
        call=call("mining.contexts:sample_shard"),
        n=settings.recipe.contexts,
        seed=settings.seed,


use rule encode_terms as encode_recipe_words with:
    input:
        samples=expand(rules.sample_recipe_contexts.output.sample, shard=SHARDS),
        terms=rules.list_recipe_words.output.terms,
        model=BASE_MODEL,
    output:
        means=f"{RECIPE}/layers.npz",
    log:
        f"{LOGS}/recipe/encode.log",
    params:
        call=call("mining.encoding:encode_terms"),
        n=settings.recipe.contexts,
        precision=settings.precision,
        all_layers=True,


rule choose_recipe:
    input:
        means=pass_serving("base", "short", settings.recipe.contexts, "means.npy"),
        layout=pass_serving("base", "short", settings.recipe.contexts, "layout.json"),
        extra=rules.encode_recipe_words.output.means,
        terms=rules.list_recipe_words.output.terms,
        static=f"{EMBEDDINGS}/static/word2vec-300.bin",
        vocabulary=rules.static_text.output.vocabulary,
        coverage=rules.cover_pairs.output.coverage,
        checks=CHECKS,
    output:
        summary=f"{OUT}/mining/summaries/recipe.json",
    log:
        f"{LOGS}/recipe/choose.log",
    conda:
        ENVIRONMENT
    resources:
        **needs(mb=(2000, 1), minutes=(10, 0.002)),
    params:
        call=call("mining.recipe_choice:summarise_recipe"),
        n=settings.recipe.contexts,
    script:
        CALL
