"""The statistics by which the embedding paper's claims are judged."""

import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from litmine.files.atomic import write_json
from litmine.stats.bootstrap import Draws, interval_of
from litmine.vectors.correlations import Correlations, Subset, System

EARLY_LAYERS = (0, 1, 2)
MIDDLE_LAYERS = (6, 7, 8)
PLATEAU_START = 100
PLATEAU = 500


def write_findings(
    cosines: list[Path], benchmarks: list[Path], spreads: list[Path], findings: Path
) -> None:
    scores = _Scores(Correlations(cosines, benchmarks, spreads))
    short, long = scores.sizes("base", "short"), scores.sizes("base", "long")
    pilot = scores.sizes("pretrained", "long")
    bert, static = System("base", "short", short[-1]), scores.static_systems()
    word2vec = [system for system in static if system.model.startswith("word2vec")]
    rising = max([n for n in long if n <= PLATEAU_START] or long[:1])

    def lead(first: System, second: System) -> Draws:
        return scores.mean(lambda name: scores.best(name, [first]) - scores.best(name, [second]))

    def long_lead(larger: int, smaller: int) -> Draws | None:
        systems = (System("base", "long", n) for n in (larger, smaller))
        return lead(*systems) if larger > smaller and smaller in long else None

    def lead_on(kind: tuple[str, ...], first: list[System], second: list[System]) -> Draws | None:
        names = [name for name in scores.benchmarks if any(k in name.lower() for k in kind)]
        return scores.best(names[0], first) - scores.best(names[0], second) if names else None

    measured = {
        "verbs": (lead_on(("verb",), [bert], static), bert.n),
        "nouns": (lead_on(("noun", "bio-simlex"), word2vec, [bert]), bert.n),
        "short": (lead(bert, bert._replace(context="long")), bert.n),
        "rise": (long_lead(rising, long[0]), rising),
        "plateau": (long_lead(long[-1], PLATEAU), long[-1]),
        "early": (scores.layer_lead(bert, "S", EARLY_LAYERS), bert.n),
        "middle": (scores.layer_lead(bert, "M", MIDDLE_LAYERS), bert.n),
        "pretraining": (
            lead(System("base", "long", pilot[-1]), System("pretrained", "long", pilot[-1])),
            pilot[-1],
        ),
    }
    results = {
        name: {"interval": None if draws is None else interval_of(draws), "n": n}
        for name, (draws, n) in measured.items()
    }
    write_json(findings, results)


class _Scores:
    """Draws that carry the noise of the context seed as well as that of the pairs."""

    def __init__(self, correlations: Correlations) -> None:
        self._correlations, self.benchmarks = correlations, correlations.benchmarks

    def sizes(self, model: str, context: str) -> list[int]:
        return sorted(s.n for s in self._correlations.systems if s[:2] == (model, context) and s.n)

    def static_systems(self) -> list[System]:
        return [system for system in self._correlations.systems if system.n is None]

    def mean(self, statistic: Callable[[str], Draws]) -> Draws:
        mean: Draws = np.mean([statistic(name) for name in self.benchmarks], axis=0)
        return mean

    def best(self, benchmark: str, systems: list[System]) -> Draws:
        """The best of all the systems' layers, chosen again in each resample."""
        best: Draws = np.fmax.reduce(
            [self._among(benchmark, each, "all", None) for each in systems]
        )
        return best

    def layer_lead(self, system: System, subset: Subset, layers: tuple[int, ...]) -> Draws | None:
        depth = len(self._correlations.draws(self.benchmarks[0], system, subset))
        others = [layer for layer in range(depth) if layer not in layers]
        if depth <= max(layers) or not others:
            return None
        return self.mean(
            lambda name: (
                self._among(name, system, subset, list(layers))
                - self._among(name, system, subset, others)
            )
        )

    def _among(
        self, benchmark: str, system: System, subset: Subset, layers: list[int] | None
    ) -> Draws:
        draws = self._correlations.draws(benchmark, system, subset)
        layers = layers or list(range(len(draws)))
        top = layers[int(np.nan_to_num(draws[layers, 0], nan=-1).argmax())]
        deviation = self._correlations.seed_deviation(benchmark, system, top, subset) or 0
        random = np.random.default_rng(zlib.crc32(repr((benchmark, system, layers)).encode()))
        best: Draws = np.fmax.reduce(draws[layers])
        best[1:] += random.normal(0, deviation, len(best) - 1)
        return best
