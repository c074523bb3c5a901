import pytest

from litmine.files.atomic import whole_file, whole_folder


def write_then_fail(writer, target, inside):
    with writer(target) as scratch:
        (scratch / inside).write_text("new")
        raise OSError("disk full")


@pytest.mark.parametrize(("writer", "inside"), [(whole_file, ""), (whole_folder, "part")])
def test_a_failed_write_keeps_the_old_output_and_leaves_no_scratch(tmp_path, writer, inside):
    target = tmp_path / "output"
    with writer(target) as scratch:
        (scratch / inside).write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_then_fail(writer, target, inside)
    assert (target / inside).read_text() == "old"
    assert list(tmp_path.iterdir()) == [target]
