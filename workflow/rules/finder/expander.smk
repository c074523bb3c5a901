from calls import call, needs
from plan import plan_of

from litmine.abbreviations.finder import SHIPPED_MODEL

plan = plan_of(config)


use rule job as train_and_test_expander with:
    input:
        shards=expand(
            f"{plan.corpus}/documents/{{shard}}.parquet",
            corpus=plan.settings.expansion.corpus,
            shard=plan.shards,
        ),
        train=plan.dataset("GLADIS-train"),
        test=plan.dataset("GLADIS-dev"),
        tagged=plan.dataset("SDU-21"),
    output:
        model=f"{plan.out}/expansion/expander.npz",
        summary=f"{plan.out}/expansion/summaries/expansion.json",
    log:
        f"{plan.logs}/expansion/train_and_test.log",
    resources:
        **needs(mb=(4000, 0), minutes=(30, 0)),
    params:
        call=call("experiments.finder.expander:train_and_test", reads=[SHIPPED_MODEL]),
        seed=plan.settings.seed,
