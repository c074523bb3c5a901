import re
from datetime import date

import pytest
import yaml
from packaging.requirements import Requirement

import tiny
from litmine.errors import LitmineError
from litmine.experiments.setup.catalogue import Catalogue
from litmine.experiments.setup.layers import load_settings, setting_names
from litmine.experiments.setup.settings import Settings
from litmine.files.atomic import read_json


def load(**overrides):
    return load_settings(tiny.ROOT / "workflow/presets", tiny.ROOT / "config.yaml", overrides)


def catalogue(**overrides):
    return Catalogue(load(**overrides), tiny.ROOT / "resources", tiny.ROOT / "unused")


def test_nested_strings_override_only_their_own_setting():
    settings = load(
        preset="small", embeddings={"sizes": ["20", "4"], "pretraining": {"steps": "7"}}
    )
    assert settings.embeddings.sizes == [4, 20]
    assert settings.embeddings.pretraining.steps == 7
    assert settings.embeddings.pretraining.warmup_steps == 2


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"datadir": "x"}, "Unknown setting `datadir`. Did you mean `data_dir`"),
        ({"sizes": 3}, "Did you mean `embeddings.sizes`"),
        ({"preset": "huge"}, "`preset` cannot be 'huge'.*'workstation'"),
        ({"embeddings": {"sizes": [0]}}, "`embeddings.sizes` cannot be 0"),
        ({"sources": {"x": {"url": "y"}}}, "Unknown download `sources.x`"),
    ],
)
def test_bad_settings_are_named(overrides, message):
    with pytest.raises(LitmineError, match=message):
        catalogue(**overrides)


def test_a_read_only_data_dir_is_not_downloaded_into(tmp_path):
    tmp_path.chmod(0o555)
    found = catalogue(preset="paper", data_dir=tmp_path)
    assert "read-only" in found.locate("SH").problem
    assert "no biowordvec" in found.biowordvec_absence()
    tmp_path.chmod(0o755)
    assert found.biowordvec_absence() is None


def test_an_old_pubmed_listing_serves_only_if_its_files_are_here(tmp_path):
    folder, settings = tmp_path / "pubmed-baseline", {"data_dir": tmp_path, "pubmed_files": 1}
    folder.mkdir()
    (folder / "files.txt").write_text("pubmed25n0001.xml.gz\npubmed25n0002.xml.gz\n")
    assert catalogue(**settings).locate("pubmed").paths == [folder / f"files-{date.today()}.txt"]
    (folder / "pubmed25n0002.xml.gz").touch()
    assert catalogue(**settings).locate("pubmed").paths == [folder / "pubmed25n0002.xml.gz"]
    assert catalogue(data_dir=tmp_path).awaits_pubmed_listing("pubmed")


def test_biowordvec_is_checked_against_figshare_unless_a_mirror_is_named(tmp_path):
    target = tmp_path / "biowordvec/bio_embedding_intrinsic"
    assert "figshare" in catalogue(data_dir=tmp_path).download_arguments(target)["md5_url"]
    mirrored = catalogue(data_dir=tmp_path, sources={"BioWordVec": {"url": "mirror"}})
    assert mirrored.download_arguments(target)["md5_url"] is None


@pytest.mark.parametrize("preset", ["workstation", "paper"])
def test_pretraining_starts_from_the_model_that_it_is_compared_with(preset):
    assert load(preset=preset).embeddings.pretraining_start == "dmis-lab/biobert-base-cased-v1.1"
    assert load(preset=preset, embeddings={"model": "mine"}).embeddings.pretraining_start == "mine"


def test_the_schema_matches_the_settings():
    schema = read_json(tiny.ROOT / "workflow/schemas/config.schema.json")
    assert schema == Settings.model_json_schema(), "run `make schema`"


def test_the_manual_lists_every_setting():
    manual = (tiny.ROOT / "docs/configuration.md").read_text()
    names = setting_names(Settings)
    leaves = {name for name in names if not any(other.startswith(f"{name}.") for other in names)}
    assert leaves <= set(re.findall(r"`([\w.]+)`", manual))


def test_the_conda_environment_has_the_pinned_versions():
    pins = set((tiny.ROOT / "envs/constraints.txt").read_text().lower().split())
    environment = yaml.safe_load((tiny.ROOT / "envs/litmine.yaml").read_text())
    wanted = {each.name: each for each in map(Requirement, environment["dependencies"][-1]["pip"])}
    assert {f"{name}{each.specifier}" for name, each in wanted.items()} <= pins
    assert not wanted["pyab3p"].marker.evaluate({"sys_platform": "darwin"})
