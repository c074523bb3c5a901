import pytest
import torch

import tiny
from litmine.encoders.devices import claim_card, claim_device
from litmine.encoders.models import fetch_model, resolve_model
from litmine.errors import LitmineError


def test_an_unavailable_model_is_named_with_its_setting(tmp_path):
    with pytest.raises(LitmineError, match=r"nobody/nothing is not.*`embeddings.model`"):
        fetch_model("nobody/nothing", "embeddings.model", tmp_path / "record.json")
    assert not list(tmp_path.iterdir())


def test_a_model_without_the_needed_head_is_refused(encoder_folder):
    with pytest.raises(LitmineError, match=r"lacks weights.*qa_outputs"):
        resolve_model(str(encoder_folder)).network("AutoModelForQuestionAnswering", "questions")


@pytest.mark.parametrize("name", ["biobert-v1.1", "biobert-base-cased-v1.1"])
def test_biobert_loads_and_stays_cased(tmp_path, name):
    model = resolve_model(str(tiny.save_bioberts(tmp_path) / name))
    assert model.tokenizer().tokenize("IL") == ["I", "##L"]
    assert model.network("AutoModel", "a test").config.model_type == "bert"


def test_a_folder_without_a_vocabulary_is_refused(tmp_path):
    folder = tiny.save_bioberts(tmp_path) / "biobert-v1.1"
    (folder / "vocab.txt").unlink()
    with pytest.raises(LitmineError, match=r"has no vocabulary.*vocab\.txt"):
        resolve_model(str(folder)).tokenizer()


def test_a_cased_vocabulary_is_not_lowercased(tmp_path, caplog):
    folder = tiny.save_bert(tmp_path, "BertModel", lowercase=True)
    assert resolve_model(str(folder)).tokenizer().tokenize("IL") == ["I", "##L"]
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


@pytest.mark.parametrize("is_listed", [False, True], ids=["old driver", "old card"])
def test_a_card_that_torch_cannot_use_is_named_with_the_remedy(
    tmp_path, monkeypatch, caplog, is_listed
):
    def no_kernel(*arguments, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setenv("PATH", tiny.program(tmp_path, "nvidia-smi", "Tesla V100, 535.104"))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: is_listed)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", no_kernel)
    with pytest.raises(LitmineError, match=r"V100 \(driver 535.104\).*driver 580.*gpu=0"):
        claim_device(1, 1, insist=True).__enter__()
    for gpu, insist in ((1, False), (0, True)):
        with claim_device(gpu, 1, insist) as device:
            assert device.type == "cpu"
    assert caplog.text.count("Update the driver") == 1
