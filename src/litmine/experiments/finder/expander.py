"""Training and testing the choice of a sense for a short form that a text does not define.

A corpus is split by document. A tenth is tested on, a tenth is trained on, and the rest supplies
the dictionary for training. A distant case is a document with a definition cut out of it.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.expansion import FEATURES, LEAST_PROBABILITY, Context, Expander
from litmine.abbreviations.finder.inference import Finder
from litmine.abbreviations.finder.trees import Forest
from litmine.abbreviations.forms import likeness, short_key
from litmine.abbreviations.mentions import link
from litmine.abbreviations.senses import Survey, gather_senses, survey
from litmine.corpus.shards import read_shard
from litmine.errors import LitmineError
from litmine.experiments.abbreviations.gold import document_hash
from litmine.experiments.finder.labelled import detokenised, mention_scores
from litmine.experiments.finder.training import fit_softmax
from litmine.files.atomic import whole_file, write_json
from litmine.files.datasets import dataset_paths
from litmine.files.decoding import text_lines
from litmine.files.unpacking import unpack
from litmine.stats.bootstrap import interval_of, resample_weights

MOST_DOCUMENTS = 100_000
TESTED, TRAINED = 0, 1
RIGHT_LIKENESS = 0.7
# Users' dictionaries come in every size, and a rare sense means less in a large one.
DICTIONARY_SHARES = (1, 8, 100)
MOST_CASES_A_SENSE = 40
TREES = 150
TREE_SETTINGS = {"extra_trees": False, "feature_fraction": 0.7, "min_data_in_leaf": 40}


class Case(NamedTuple):
    short: str
    long: str
    text: str


class Read(NamedTuple):
    tenth: int
    text: str
    definitions: list[Abbreviation]
    survey: Survey


def read_corpus(shards: Sequence[Path]) -> list[Read]:
    find, most, read = Finder.shipped().find, -(-MOST_DOCUMENTS // len(shards)), []
    for document in chain.from_iterable(islice(read_shard(shard), most) for shard in shards):
        found, tenth = find(text := document.text), document_hash(document.id)[2] % 10
        kept = text if tenth in (TESTED, TRAINED) else ""
        read.append(Read(tenth, kept, found, survey(document.id, text, found)))
    return read


def distant_cases(documents: Iterable[Read], keeps_long_form: bool = False) -> Iterator[Case]:
    """Cut every definition of a short form, and its long form. It must still be used."""
    for document in documents:
        for short in dict.fromkeys(found.short for found in document.definitions):
            own = [found for found in document.definitions if found.short == short]
            text = document.text
            for found in reversed(own):
                text = text[: found.short_span[0]] + text[found.short_span[1] :]
            for found in [] if keeps_long_form else own:
                text = re.sub(re.escape(found.long), "", text, flags=re.I)
            if re.search(rf"(?<!\w){re.escape(short)}s?(?!\w)", text):
                yield Case(short, own[0].assembled or own[0].long, text)


def labelled_cases(dataset: Path) -> Iterator[Case]:
    """GLADIS's sentences: JSON Lines of `tokens`, `short_term` and `long_term`."""
    for entry in chain.from_iterable(map(unpack, dataset_paths(dataset))):
        for number, line in enumerate(filter(str.strip, text_lines(entry)), start=1):
            try:
                row = json.loads(line)
                yield Case(row["short_term"], row["long_term"], detokenised(row["tokens"])[0])
            except (ValueError, KeyError, TypeError) as error:
                raise LitmineError(
                    f"{entry.name}, line {number} lacks `tokens`, `short_term` or `long_term`."
                ) from error


def is_right(answer: str, label: str) -> bool:
    return likeness(_letters(answer), _letters(label)) >= RIGHT_LIKENESS


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def training_rows(
    corpus: list[Read], labelled: list[Case]
) -> Iterator[tuple[Case, list[tuple[float, ...]], list[bool]]]:
    """Each case with its senses' features, and which of them are right."""
    trained = [document for document in corpus if document.tenth == TRAINED]
    spelled_out = islice(distant_cases(trained, keeps_long_form=True), 0, None, 8)
    cases = [*_capped(distant_cases(trained)), *spelled_out, *_capped(labelled)]
    contexts = [Context(case.text) for case in cases]
    others = [document.survey for document in corpus if document.tenth not in (TESTED, TRAINED)]
    for share in DICTIONARY_SHARES:
        expander = Expander(gather_senses(others[::share]))
        for case, context in zip(cases, contexts, strict=True):
            if key := expander.key_of(case.short):
                senses, rows = zip(*expander.describe(key, context), strict=True)
                yield (
                    case,
                    list(rows),
                    [
                        any(is_right(long, case.long) for long in (s.long, *s.variants))
                        for s in senses
                    ],
                )


def _capped(cases: Iterable[Case]) -> Iterator[Case]:
    """A few common senses would otherwise decide the fit."""
    seen: Counter[tuple[str, str]] = Counter()
    for case in cases:
        seen[key := (case.short, _letters(case.long))] += 1
        if seen[key] <= MOST_CASES_A_SENSE:
            yield case


def fit_expander(cases: Sequence[tuple[Case, list[Any], list[bool]]], seed: int) -> Forest:
    if not any(any(right) for _, _, right in cases):
        raise LitmineError("The corpus repeats too few definitions to train the expander on.")
    features = np.array([row for _, rows, _ in cases for row in rows], np.float32)
    groups = np.repeat(np.arange(len(cases)), [len(rows) for _, rows, _ in cases])
    correct = np.concatenate([right for _, _, right in cases])
    settings: dict[str, Any] = TREE_SETTINGS | {"monotone_constraints": list(FEATURES.values())}
    return fit_softmax(features, groups, correct, seed, trees=TREES, **settings)


def train_and_test(
    shards: list[Path],
    train: Path,
    test: Path,
    tagged: Path,
    model: Path,
    summary: Path,
    seed: int,
) -> None:
    corpus = read_corpus(shards)
    forest = fit_expander(list(training_rows(corpus, list(labelled_cases(train)))), seed)
    with whole_file(model) as scratch:
        np.savez_compressed(scratch, **forest._asdict())
    distant = distant_cases(document for document in corpus if document.tenth == TESTED)
    unspelled = [c for c in labelled_cases(test) if _letters(c.long) not in _letters(c.text)]
    untested = [document.survey for document in corpus if document.tenth != TESTED]
    tests = {
        "Distant": _test(list(distant), untested, forest, 0.6),
        "Labelled": _test(unspelled, [document.survey for document in corpus], forest, 0.42),
    }
    write_json(summary, {"tests": tests, "mentions": mention_scores(tagged)})


def _test(
    cases: list[Case], surveys: list[Survey], forest: Forest, coverage: float
) -> dict[str, Any]:
    senses = list(gather_senses(surveys))
    in_context = Expander(senses, forest)
    by_counts = Expander(sense._replace(uses=None) for sense in senses)
    answers = np.array([[_answer(case, e) for case in cases] for e in (by_counts, in_context)])
    (counted, counted_right), (scores, right) = answers.reshape(2, -1, 2).transpose(0, 2, 1)
    forms = np.unique([short_key(case.short) for case in cases], return_inverse=True)[1]
    systems = {"Counts alone": _measures(forms, counted > 0, counted_right)}
    for least in (0.5, LEAST_PROBABILITY, 0.9):
        systems[f"Context, score of {least}"] = _measures(forms, scores >= least, right)
    cut = np.sort(scores)[::-1][int(coverage * len(scores))] if len(scores) else 0
    systems[f"Context, surest {coverage:.0%}"] = _measures(forms, scores > cut, right)
    bands = np.digitize(scores, [1e-9, 0.5, 0.7, 0.9])
    calibration = [
        [scores[bands == band].mean(), right[bands == band].mean()] for band in set(bands) - {0}
    ]
    return {"cases": len(cases), "systems": systems, "calibration": sorted(calibration)}


def _answer(case: Case, expander: Expander) -> tuple[float, bool]:
    """The score of what a user would be told, and whether it is right."""
    wanted = short_key(case.short).removesuffix("s")
    for mention in link(case.text, [], expander, least=0):
        if mention.long and short_key(mention.short).removesuffix("s") == wanted:
            return mention.score, is_right(mention.long, case.long)
    return 0, False


def _measures(forms: Any, answered: Any, right: Any) -> dict[str, Any]:
    """Resampled over short forms, since the cases of one are alike."""
    cases, given, correct = (np.bincount(forms, w) for w in (None, answered, answered * right))
    weights = resample_weights(len(cases))
    with np.errstate(invalid="ignore"):
        by_form = weights @ (correct / np.maximum(given, 1)) / (weights @ (given > 0))
        return {
            "Coverage": interval_of(weights @ given / (weights @ cases)),
            "Precision": interval_of(weights @ correct / (weights @ given)),
            "Precision by short form": interval_of(by_form),
        }
