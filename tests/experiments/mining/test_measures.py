import numpy as np
import pytest

import tiny
from litmine.experiments.abbreviations.gold import is_held_out
from litmine.experiments.mining.discovery import measures
from litmine.experiments.mining.recipe import Rated, word_disjoint_folds, write_terms_to_name
from litmine.files.atomic import read_json
from litmine.mining.terms import Term, Terms


def test_no_training_pair_shares_a_word_with_its_fold():
    random = np.random.default_rng(0)
    sets = [Rated(*random.integers(300, size=(2, 100)), np.zeros(100)) for _ in range(2)]
    folds, training = word_disjoint_folds(sets)

    def words(masks):
        return {w for r, mask in zip(sets, masks, strict=True) for w in (*r[0][mask], *r[1][mask])}

    for fold in range(10):
        trained = words([masks[fold] for masks in training])
        assert trained
        assert not trained & words([own == fold for own in folds])


def test_discovery_measures_on_a_case_worked_by_hand():
    # 40 common candidates, of which 20 are hits, then 60 rare ones, of which 6 are.
    bands = np.array([2] * 40 + [0] * 60)
    hits = np.array([True, False] * 20 + [True] * 6 + [False] * 54)
    found = measures(bands.astype(float), hits, bands, np.ones((1, 100)))
    assert found["AUC"] == pytest.approx((20 * 54 + (20 * 20 + 6 * 54) / 2) / (26 * 74))
    assert found["AUC within bands"] == pytest.approx(0.5)
    assert found["Precision at 50"] == pytest.approx((20 + 10 * 0.1) / 50)


def test_the_guide_pairs_development_diseases_with_drugs_that_no_benchmark_rates(tmp_path):
    diseases = [f"disease{letter}" for letter in "abcdefghijkl"]
    drugs = {disease: disease.replace("disease", "drug") for disease in diseases}
    rated, *guiding = (disease for disease in diseases if not is_held_out(disease))
    names = [*diseases, *drugs.values()]
    Terms([Term([name], at, 9, 9) for at, name in enumerate(names)], 1, 24).save(tmp_path / "terms")
    rows = (f"{drug}\t{disease}\tApproved" for disease, drug in drugs.items())
    (tmp_path / "links.tsv").write_text("\n".join(["drug_name\tind_name\tstatus", *rows]))
    (tmp_path / "pairs.tsv").write_text(f"{rated}\t{drugs[guiding.pop()]}\t3\n")
    pairs, links = ([tiny.dataset(tmp_path / name)] for name in ("pairs.tsv", "links.tsv"))
    write_terms_to_name(tmp_path / "terms", pairs, links, tmp_path / "named", tmp_path / "guide")
    guide = read_json(tmp_path / "guide")
    assert {(a, b) for a, b, rating in guide if rating} == {(d, drugs[d]) for d in guiding}
    mismatched = [(a, b) for a, b, rating in guide if not rating]
    assert mismatched
    assert all(a in guiding and b != drugs[a] for a, b in mismatched)
