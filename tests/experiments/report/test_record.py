import io
import subprocess
import tarfile

import pytest

import tiny
from litmine.errors import LitmineError
from litmine.experiments.report.record import open_record
from litmine.files.atomic import read_json, write_json
from litmine.files.parquet import read_rows

RELEASE_OF_FORMAT_1 = "18fd538"


def every_cosine(folder):
    rows = (row for path in folder.rglob("cosines/*.parquet") for row in read_rows(path))
    return {tuple(row.values())[:5]: row for row in rows}


def test_the_released_record_of_format_1_opens_whole(tmp_path):
    command = ["git", "archive", f"{RELEASE_OF_FORMAT_1}:docs/results/record"]
    done = subprocess.run(command, cwd=tiny.ROOT, capture_output=True, check=False)
    if done.returncode:
        pytest.skip("this copy of the project lacks its history")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(old := tmp_path / "old", filter="data")
    parts = open_record(old, new := tmp_path / "new")
    assert len(parts) == 14
    assert every_cosine(new) == every_cosine(old)
    for path in old.glob("*/**/*.*"):
        copies = list(new.glob(f"*/{path.relative_to(old)}"))
        if path.parent.name == "setup":
            assert read_json(path).items() <= read_json(copies[0]).items()
        elif path.parent.name != "cosines":
            assert [copy.read_bytes() for copy in copies] == [path.read_bytes()]
    setup = read_json(parts["questions-SH"].folder / "abbreviations/setup/rerankers.json")
    assert setup["documents"] == {"pubmed": 57_664, "cord19": 11_995}


def test_a_later_format_is_named_as_such(tmp_path):
    write_json(tmp_path / "part/provenance.json", {"format": 99})
    with pytest.raises(LitmineError, match="A later litmine wrote"):
        open_record(tmp_path, tmp_path / "scratch")
