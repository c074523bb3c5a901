"""The statistics by which the embedding paper's claims are judged."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from litmine.experiments.embeddings.correlations import Correlations, Subset, System
from litmine.files.atomic import write_json
from litmine.stats.bootstrap import Draws, interval_of

EARLY_LAYERS = (0, 1, 2)
MIDDLE_LAYERS = (6, 7, 8)
# The paper's smallest n, the n up to which it sees a rise, and the n from which it sees none.
RISE_START, RISE_END, PLATEAU = 10, 100, 500


def write_findings(
    cosines: list[Path], benchmarks: list[Path], spreads: list[Path], findings: Path
) -> None:
    """A statistic that needs a system which `cosines` lack has no interval."""
    scores = _Scores(Correlations(cosines, benchmarks, spreads))
    short, long = scores.sizes("base", "short"), scores.sizes("base", "long")
    both, pilot = (
        max(set(sizes) & set(long), default=0)
        for sizes in (short, scores.sizes("pretrained", "long"))
    )
    bert, static = System("base", "short", max(short, default=0)), scores.static_systems()
    word2vec = [system for system in static if system.model.startswith("word2vec")]
    rising = [n for n in long if RISE_START <= n <= RISE_END] or [0]

    def of_long(n: int) -> System:
        return System("base", "long", n)

    def lead(first: System, second: System) -> dict[str, Any]:
        if first == second or not scores.has(first, second):
            return _finding(None, first)
        gap = scores.mean(lambda name: scores.best(name, [first]) - scores.best(name, [second]))
        return _finding(gap, first)

    def against(rivals: list[System], sign: int, *kind: str) -> dict[str, Any]:
        names = [name for name in scores.benchmarks if any(k in name.lower() for k in kind)]
        if not (names and rivals and scores.has(bert)):
            return _finding(None, bert)
        own, best = scores.best(names[0], [bert]), scores.best(names[0], rivals)
        finding = _finding(sign * (own - best), bert)
        return finding | ({"bert": own[0], "static": best[0]} if finding["interval"] else {})

    results = {
        "verbs": against(static, 1, "verb"),
        "nouns": against(word2vec, -1, "noun", "bio-simlex"),
        "short": lead(bert._replace(n=both), of_long(both)),
        "rise": lead(of_long(rising[-1]), of_long(rising[0])),
        "plateau": lead(of_long(max(long, default=0)), of_long(PLATEAU)),
        "early": _finding(scores.layer_lead(bert, "S", EARLY_LAYERS), bert),
        "middle": _finding(scores.layer_lead(bert, "M", MIDDLE_LAYERS), bert),
        "pretraining": lead(of_long(pilot), System("pretrained", "long", pilot)),
    }
    write_json(findings, results)


def _finding(draws: Draws | None, system: System) -> dict[str, Any]:
    interval = None if draws is None else interval_of(draws)
    return {"interval": interval} | ({"n": system.n} if system.n else {})


class _Scores:
    """Draws that carry the noise of the context seed as well as that of the pairs."""

    def __init__(self, correlations: Correlations) -> None:
        self._correlations, self.benchmarks = correlations, correlations.benchmarks

    def sizes(self, model: str, context: str) -> list[int]:
        return sorted(s.n for s in self._correlations.systems if s[:2] == (model, context) and s.n)

    def has(self, *systems: System) -> bool:
        return set(systems) <= set(self._correlations.systems)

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
        if not self.has(system):
            return None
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
