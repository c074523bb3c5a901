"""Ab3P against BERT without reranking: the figures behind Tables 1 to 3."""

from pathlib import Path
from typing import Any

from litmine.abbreviations.labelled import LabelledAnswers
from litmine.files.atomic import read_json, write_json
from litmine.stats.bootstrap import interval_of


def summarise_systems(
    gold: list[Path], questions: list[Path], answers: list[Path], summary: Path
) -> None:
    sets = {
        read_json(files[0])["name"]: _summary(LabelledAnswers.load(*files))
        for files in zip(gold, questions, answers, strict=True)
    }
    write_json(summary, sets)


def _summary(labelled: LabelledAnswers) -> dict[str, Any]:
    ab3p, top = labelled.tally_ab3p(), labelled.rank == 0
    by_match = [labelled.correct[top & (labelled.charmatch == match)] for match in (False, True)]
    ranks = range(labelled.rank.max(initial=0) + 1)
    return {
        "documents": len(ab3p),
        "gold_pairs": sum(len(passage.pairs) for passage in labelled.passages),
        "questions": len(labelled.questions),
        "ab3p": interval_of(labelled.f_draws(ab3p)),
        "bert": interval_of(labelled.f_draws(labelled.tally_bert())),
        "correct_given_charmatch": [float(c.mean()) if len(c) else None for c in by_match],
        "correct_by_rank": [int(labelled.correct[labelled.rank == rank].sum()) for rank in ranks],
    }
