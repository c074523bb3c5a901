import os

import pytest

from litmine.files.fingerprint import code_fingerprint


@pytest.mark.parametrize(
    ("file", "text", "changes"),
    [
        ("helper.py", "LIMIT = 2\n", True),
        ("helper.py", '"""Now explained."""\n\nLIMIT = (1)  # why\n', False),
        ("other.py", "LIMIT = 2\n", False),
    ],
)
def test_only_code_that_a_module_imports_changes_its_fingerprint(tmp_path, file, text, changes):
    root = tmp_path / "package"
    root.mkdir()
    (root / "main.py").write_text("def run():\n    from package import helper\n")
    (root / "helper.py").write_text("LIMIT = 1\n")
    os.utime(root / "helper.py", (0, 0))
    before = code_fingerprint("package.main", root)
    (root / file).write_text(text)
    assert (code_fingerprint("package.main", root) != before) == changes
