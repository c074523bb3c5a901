"""Choosing the terms that get a vector."""

import logging
from collections import Counter, defaultdict
from pathlib import Path

from litmine.errors import LitmineError
from litmine.files.atomic import read_json
from litmine.mining.lexicon import load_lexicon
from litmine.mining.tagging import training_key
from litmine.mining.terms import Term, Terms

log = logging.getLogger(__name__)

FEWEST_TERMS = 3


def select_terms(
    lexicon: Path,
    counts: list[Path],
    terms: Path,
    max_terms: int,
    min_count: int,
    listed_min_count: int,
) -> None:
    """Keep the `max_terms` commonest, and every listed term that the corpus holds."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    documents = 0
    for part in map(read_json, counts):
        documents += part.pop("documents")
        for name, values in part.items():
            totals[name].update(values)
    entries, found = load_lexicon(lexicon), []
    for number, entry in enumerate(entries):
        fewest = listed_min_count if entry.listed_as else min_count
        frequency, trained = (
            totals["mentions"][str(number)],
            totals["trained"][training_key(number)],
        )
        # A term that is nearly always part of a longer one has too few contexts of its own.
        if frequency >= fewest and trained >= (1 if entry.listed_as else fewest / 2):
            spellings = sorted(entry.spellings, key=lambda spelling: -totals["spelled"][spelling])
            if entry.listed_as:
                spellings = list(dict.fromkeys([entry.spellings[0], *spellings]))
            holding = totals["holding"][str(number)]
            found.append(Term(spellings, number, frequency, holding, entry.listed_as))
    found.sort(key=lambda term: (-term.frequency, term.name))
    kept = [term for at, term in enumerate(found) if at < max_terms or term.listed_as]
    if len(kept) < FEWEST_TERMS:
        raise LitmineError(
            f"Only {len(kept)} terms occur {min_count} times. Add text, or lower --min-count."
        )
    log.warning("Keeping %s of %s terms.", f"{len(kept):,}", f"{len(found):,}")
    if listed := sum(bool(entry.listed_as) for entry in entries):
        held = sum(bool(term.listed_as) for term in kept)
        log.warning("The corpus holds %s of the %s listed terms.", f"{held:,}", f"{listed:,}")
    if documents == 1:
        log.warning("The corpus is one document. If each line is one, use --lines.")
    Terms(kept, documents, len(entries)).save(terms)
