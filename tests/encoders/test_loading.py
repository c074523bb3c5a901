import pytest
import torch
import transformers

import tiny
from litmine.errors import LitmineError
from litmine.encoders.devices import claim_card, claim_device
from litmine.encoders.models import fetch_model, resolve_model


def test_an_unavailable_model_is_named_with_its_setting(tmp_path):
    with pytest.raises(LitmineError, match=r"nobody/nothing is not.*`embeddings.model`"):
        fetch_model("nobody/nothing", "embeddings.model", tmp_path / "record.json")
    assert not list(tmp_path.iterdir())


def test_a_model_without_the_needed_head_is_refused(encoder_folder):
    with pytest.raises(LitmineError, match=r"lacks weights.*qa_outputs"):
        load_model(
            resolve_model(str(encoder_folder)),
            transformers.AutoModelForQuestionAnswering,
            torch.device("cpu"),
            "question answering",
        )


def test_a_cased_vocabulary_is_not_lowercased(tmp_path, caplog):
    folder = tiny.save_bert(tmp_path, "BertModel", lowercase=True)
    assert load_tokenizer(resolve_model(str(folder))).tokenize("IL") == ["I", "##L"]
    assert "corrected" in caplog.text


def test_two_jobs_take_different_cards_and_give_them_back(tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with claim_card(2, tmp_path) as first, claim_card(2, tmp_path) as second:
        assert (first, second) == (0, 1)
    with claim_card(2, tmp_path) as again:
        assert again == 0


def test_no_gpu_means_the_cpu_with_a_notice(caplog):
    with claim_device(gpu=0, threads=1) as device:
        assert device.type == "cpu"
    assert "running on the CPU" in caplog.text
