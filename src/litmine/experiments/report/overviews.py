"""A few sentences on what each study asks, and on what its measurements say."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from litmine.experiments.finder.evaluation import POOLED
from litmine.experiments.report.embedding_tables import STATIC_LABELS, Similarity

QUESTIONS = {
    "embeddings": (
        "Does BERT give better word vectors than word2vec and GloVe? Vectors are scored by rho, "
        "which is 1 if they order pairs of words by similarity exactly as people do."
    ),
    "abbreviations": (
        "Does BERT find what an abbreviation stands for better than the rule-based Ab3P? Systems "
        "are scored by F, which is 1 if they find every marked definition and nothing else."
    ),
    "comparison": (
        "Which encoder, layer and pooling give the best vectors, and do they beat a tuned "
        "word2vec? A bare term is read alone, with no corpus."
    ),
    "expansion": (
        "Does litmine find every short form in a text, and can it tell what one stands for where "
        "the text does not say? Coverage is the share of such short forms that get an answer, and "
        "precision is the share of the answers that are right."
    ),
    "mining": "How good are the vectors of litmine's mining, and do they point to later findings?",
}


def overview(study: str, summaries: dict[str, Any]) -> str:
    """`summaries` holds the study's topics that were measured."""
    known = [topic for topic in _FINDINGS if topic in summaries]
    return " ".join([QUESTIONS[study], *(s for t in known for s in _FINDINGS[t](summaries[t]))])


def _span(values: Iterable[float]) -> str:
    ordered = [f"{value:z.3f}" for value in sorted(values)]
    return " to ".join(dict.fromkeys([ordered[0], ordered[-1]]))


def _similarity(summary: Any) -> Iterator[str]:
    scores = Similarity(summary)
    for name in scores.benchmarks:
        ranked = sorted(
            filter(itemgetter("best"), scores.select(benchmark=name)), key=itemgetter("best")
        )
        bert, static = ([row for row in ranked if bool(row["n"]) == is_bert] for is_bert in (1, 0))
        if bert and static:
            own, rival = bert[-1], static[-1]
            yield (
                f"On {name}, BERT's best is {own['best'][0]:z.3f} ({own['context']} contexts, n = "
                f"{own['n']}, layer {own['layer']}), against {rival['best'][0]:z.3f} for the best "
                f"static vectors ({STATIC_LABELS[rival['model']]})."
            )


def _systems(summary: Any) -> Iterator[str]:
    ab3p, bert = ([each[system][0] for each in summary.values()] for system in ("ab3p", "bert"))
    behind = sum(own < rival for own, rival in zip(bert, ab3p, strict=True))
    yield (
        f"Ab3P scores {_span(ab3p)} and BERT {_span(bert)}. BERT is behind on {behind} of "
        f"{len(summary)} sets of labelled text."
    )


def _rerankers(summary: Any) -> Iterator[str]:
    fullest = summary["models"][-len(summary["ab3p"]) :]
    unseen = [
        f[0] for each in fullest for name, f in each["f"].items() if name != each["fitted_on"]
    ]
    if unseen:
        yield f"Reranked by a model fitted on another set, its answers score {_span(unseen)}."


def _finder(summary: Any) -> Iterator[str]:
    ours, theirs = (summary["held_out"][POOLED][system] for system in ("finder", "ab3p"))
    if ours["f"] and theirs["f"]:
        yield (
            f"On held-out text, litmine's own finder scores {ours['f'][0]:.3f} at a precision of "
            f"{ours['precision']:.3f}, and Ab3P {theirs['f'][0]:.3f} at {theirs['precision']:.3f}."
        )


def _recipe(summary: Any) -> Iterator[str]:
    for row, opening in (
        ("lead", "Fusing word2vec and BERT moves the better one's rho"),
        ("sentence_lead", "Joining word2vec to a sentence encoder moves the best ingredient's"),
    ):
        leads = {name: each["rho"].get(row) for name, each in summary["benchmarks"].items()}
        if shown := [f"{lead[0]:+z.3f} on {name}" for name, lead in leads.items() if lead]:
            yield f"{opening} by {', '.join(shown)}."


def _compare(summary: Any) -> Iterator[str]:
    for benchmark, results in summary["benchmarks"].items():
        if rho := {name: own["rho"][0] for name, own in results["systems"].items() if own["rho"]}:
            best = max(rho, key=rho.__getitem__)
            yield f"On {benchmark}, the best is {best} at {rho[best]:.3f}."


def _backtest(summary: Any) -> Iterator[str]:
    for corpus, test in summary.items():
        leads = {
            each["years"]: each["lead"]
            for each in test["hits"]["Later documents"]
            if (each["ranker"], each["measure"]) == ("discover", "AUC")
        }
        if "shuffled" in leads:
            yield (
                f"On {corpus}, discover's AUC differs from frequency's by {leads['real']:+.3f}, "
                f"and by {leads['shuffled']:+.3f} with the years shuffled."
            )


def _discovery(summary: Any) -> Iterator[str]:
    auc = {name: measures["AUC"][0] for name, measures in summary["systems"].items()}
    vectors = _span(auc[name] for name in ("word2vec", "bert", "fused"))
    walk = f", discover {auc['discover']:.3f}," if "discover" in auc else ""
    yield (
        "AUC is the chance that a candidate which was later singled out ranks above one which was "
        f'not. For "{summary["query"]}", the vectors reach {vectors}{walk} and sorting by '
        f"frequency {auc['frequency']:.3f}."
    )


_FINDINGS = {
    "main": _similarity,
    "systems": _systems,
    "rerankers": _rerankers,
    "finder": _finder,
    "recipe": _recipe,
    "discovery": _discovery,
    "backtest": _backtest,
    "compare": _compare,
}
