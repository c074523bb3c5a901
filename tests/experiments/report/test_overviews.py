import pytest

from litmine.experiments.report.overviews import overview


@pytest.mark.parametrize(
    ("walk", "middle"),
    [({"discover": 0.7}, ", discover 0.700,"), ({}, "")],
    ids=["with discover", "a record of format 1"],
)
def test_discovery_names_its_query_and_each_kind_of_ranker(walk, middle):
    auc = {"word2vec": 0.52, "bert": 0.51, "fused": 0.53, "frequency": 0.6} | walk
    summary = {"query": "flu", "systems": {name: {"AUC": [own]} for name, own in auc.items()}}
    assert overview("mining", {"discovery": summary}).endswith(
        f'For "flu", the vectors reach 0.510 to 0.530{middle} and sorting by frequency 0.600.'
    )
